"""How soon each view of the explorer is usable. `python -m benchmarks.operations` runs this."""

import shutil
import statistics
from urllib.parse import urlencode

from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import Report
from benchmarks.operations.world import World

VISITS = 3
# Resolves in the frame after the view is drawn, with the time since the address changed.
_SHOW = """(hash) => new Promise((resolve, reject) => {
  const started = hash ? performance.now() : 0;
  const check = () => {
    const main = document.querySelector(".shell > main:has(> :not(.skeleton))");
    if (!main) return requestAnimationFrame(check);
    if (main.querySelector(".failed")) return reject(new Error(main.textContent));
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  };
  if (!hash) return check();
  addEventListener("hashchange", check, { once: true });
  location.hash = hash;
})"""


def _addresses(world: World) -> dict[str, str]:
    workspace, workflow = world.workspace, world.workflow
    views = {
        "Organization, a workspace": ("organization", {"scope": workspace}),
        "Organization, an item": ("organization", {"item": world.item}),
        "Organization, a search": ("organization", {"q": "case 12"}),
        "Composed view": ("composed", {"scope": workspace, "agent": "bot", "q": "paying"}),
        "Composed view, two": ("composed", {"scope": workspace, "scope2": f"{world.root}/d0/w2"}),
        "Inbox": ("inbox", {}),
        "Approvals": ("inbox", {"tab": "approvals"}),
        "Recommendations": ("inbox", {"tab": "recommendations"}),
        "Recommendations, a department": (
            "inbox",
            {"tab": "recommendations", "scope": world.department},
        ),
        "Conflicts": ("inbox", {"tab": "conflicts"}),
        "Due for review": ("inbox", {"tab": "due"}),
        "Lineage": ("lineage", {"item": world.learning}),
        "Workflows": ("workflows", {}),
        "A long workflow": ("workflows", {"workflow": workflow}),
        "Its changes": ("workflows", {"workflow": workflow, "tab": "changes"}),
        "Its ancestry": ("workflows", {"workflow": workflow, "tab": "ancestry"}),
        "Runs": ("runs", {}),
        "Agents": ("agents", {}),
        "Members": ("admin", {}),
        "Keys": ("admin", {"tab": "keys"}),
        "Policy": ("admin", {"tab": "policy"}),
        "Audit log": ("admin", {"tab": "audit"}),
    }
    return {title: f"#/{view}?{urlencode(params)}" for title, (view, params) in views.items()}


def measure(url: str, world: World, report: Report) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(url)
        page.locator("#key").fill(world.key)
        report.add("Signing in, to the whole tree", _sign_in(page), "ms", at_most=1000)
        typical = statistics.median(_reload(page) for _ in range(VISITS))
        report.add("  loading the page again", typical, "ms", at_most=1000)
        for title, address in _addresses(world).items():
            first, *later = (_show(page, address) for _ in range(1 + VISITS))
            report.add(f"{title}, first visit", first, "ms", at_most=1000)
            report.add("  later visits", statistics.median(later), "ms", at_most=1000)
            if title == "Lineage":
                report.add("  nodes drawn", page.locator("a.node").count())


def _sign_in(page: Page) -> float:
    started = page.evaluate("performance.now()")
    page.keyboard.press("Enter")
    return float(page.evaluate(_SHOW, "") - started)


def _reload(page: Page) -> float:
    page.reload(wait_until="commit")
    return float(page.evaluate(_SHOW, ""))


def _show(page: Page, address: str) -> float:
    page.wait_for_selector("main[aria-busy=false]")  # a live view reads again once it is drawn
    page.evaluate(_SHOW, "#/console")  # so that nothing of the view is left
    return float(page.evaluate(_SHOW, address))
