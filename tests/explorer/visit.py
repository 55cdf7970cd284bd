"""A person at a browser, with everything that went wrong there noted."""

import re
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

AXE = Path(__file__).parents[1] / "node_modules" / "axe-core" / "axe.min.js"

_AUDIT = """async (only) => {
  const { violations } = await axe.run({ preload: false, resultTypes: ["violations"], ...only });
  return violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}`));
}"""
_GO = """(hash) => new Promise((arrived) => {
  if (location.hash === hash) return arrived();
  addEventListener("hashchange", () => arrived(), { once: true });
  location.hash = hash;
})"""


def address(view, **params):
    return f"#/{view}?{urlencode(params)}"


class Visit:
    def __init__(self, page, api):
        self.page, self.api = page, api
        self.errors, self.urls = [], []
        page.on("pageerror", lambda error: self.errors.append(error.message))
        page.on("console", self._note)
        page.on("request", lambda request: self.urls.append(request.url))
        page.on("framenavigated", lambda frame: self.urls.append(frame.url))

    def _note(self, message):
        # A failed request is the page's to report. A breach of its policy is ours.
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            self.errors.append(message.text)

    def sign_in(self, at=""):
        self.page.goto(f"{self.api.url}/{at}")
        self.page.locator("input[type=password]").fill(self.api.secret)
        self.page.keyboard.press("Enter")
        return self.settled()

    def settled(self):
        self.page.wait_for_selector("main[aria-busy=false]")
        return self

    def go(self, hash):
        self.page.evaluate(_GO, hash)
        return self.settled()

    def role(self, role, name):
        exact = isinstance(name, str)
        return self.page.get_by_role(role, name=name, exact=exact)

    def follow(self, text):
        """Click the first link in the view that holds this text."""
        links = self.page.locator("main").get_by_role("link", name=re.compile(re.escape(text)))
        links.first.click()

    def region(self, name):
        return self.role("region", name)

    def press(self, key):
        self.settled().page.keyboard.press(key)

    def submit(self, verb, **fields):
        """Fill in the open dialog by its fields' names, and send it."""
        dialog = self.page.get_by_role("dialog")
        for name, value in fields.items():
            control = dialog.locator(f"[name={name}]")
            is_select = control.evaluate("(control) => control.tagName") == "SELECT"
            control.select_option(value) if is_select else control.fill(value)
        dialog.get_by_role("button", name=verb, exact=True).click()

    def sees(self, *texts, within="main"):
        area = self.page.locator(within) if isinstance(within, str) else within
        for text in texts:
            expect(area).to_contain_text(text)

    def violations(self):
        """Every rule in light, and in dark the one that colours can break."""
        if not AXE.exists():
            pytest.skip("axe-core is not installed: run `npm install` in tests/")
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text(encoding="utf-8"))
        found = []
        for scheme, only in (("dark", {"runOnly": ["color-contrast"]}), ("light", {})):
            self.page.emulate_media(color_scheme=scheme)
            found += [f"{scheme} {fault}" for fault in self.page.evaluate(_AUDIT, only)]
        return found

    def check(self):
        """What holds for every visit."""
        assert self.errors == []
        assert [url for url in self.urls if not url.startswith(f"{self.api.url}/")] == []
        assert [url for url in self.urls if self.api.secret in url] == []
