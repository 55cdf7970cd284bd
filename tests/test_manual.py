import re

import pytest
from typer.main import get_command

from tests.support.manual import ROOT, examples, text_of
from worklore.cli import app
from worklore.providers.settings import ModelSettings
from worklore.server.settings import Settings
from worklore.sso.settings import SsoSettings

PAGES = sorted(
    page.relative_to(ROOT).as_posix() for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
)


def test_the_examples_of_the_core_pages_run(load_world):
    world = load_world("scopes: [acme/finance/payables, acme/finance/claims, acme/operations/desk]")
    remembered, listed, issued, moved, recalled, changed = (
        world.api("acme").query(example.replace('"acme', f'"{world.path("acme")}'))
        for page in ("concepts", "access", "recall")
        for example in examples(f"docs/{page}.md", "graphql")
    )
    assert [item["version"] for item in remembered["remember"]["items"]] == [1, 1]
    assert listed["scope"]["knowledge"]["totalCount"] == 1
    assert issued["keyCreate"]["secret"]
    assert moved["scopeMovePreview"]["path"] == world.path("acme/operations/payables")
    assert "within 30 days" in recalled["recall"]["prompt"]
    assert [change["kind"] for change in changed["viewChanges"]["nodes"]] == ["ADDED"]


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    for target, anchor in re.findall(r"\]\((?!\w+:)([^)#\s]*)#?([^)\s]*)\)", text):
        file = (ROOT / page).parent / target if target else ROOT / page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page for page in PAGES if page != "README.md" and f"({page})" not in readme] == []


def test_every_setting_is_explained():
    for page, prefix, names in [
        ("docs/configuration.md", "WORKLORE_", [*Settings.model_fields, *SsoSettings.model_fields]),
        ("docs/models.md", "", ModelSettings.model_fields),
    ]:
        assert [name for name in names if f"`{prefix}{name.upper()}`" not in text_of(page)] == []


def test_every_command_is_listed():
    rows = [re.findall(r"`([a-z -]+)`", row) for row in text_of("docs/cli.md").splitlines()]
    for name, command in get_command(app).commands.items():
        listed = {word for row in rows if name in " ".join(row).split() for word in row}
        assert {name, *getattr(command, "commands", ())} <= set(" ".join(listed).split())
