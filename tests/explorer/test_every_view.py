"""What must hold wherever a person goes."""

import pytest
from playwright.sync_api import expect

from tests.explorer.story import WORLD, Story
from tests.explorer.visit import address
from tests.support.api import Api
from tests.support.world import World

MARKUP = '"><img src=x onerror=alert(1)><b id=stored>'
_SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll(".panes, .pane, .bar")]
  .filter((area) => area.scrollWidth > area.clientWidth + 1).map((area) => area.className)"""


@pytest.fixture(scope="module")
def story(browser, operator):
    """These tests change nothing, so they share one story. All of its texts hold markup."""
    story = Story(World(operator).load(WORLD), MARKUP)
    story.propose(f"Credit notes are negative.{MARKUP}")
    story.admin.call("scopeUpdate", scope=story.payables, name=MARKUP)
    story.admin.call("userUpdate", user="rita", name=MARKUP)
    return story


def tour(story, visitor):
    visitor.sign_in()
    for view in story.every_view():
        visitor.go(view)
        assert visitor.page.locator(".failed").all_inner_texts() == [], view
        yield view


def test_it_is_accessible_in_light_and_dark(story, visit):
    admin = visit(story.admin, reduced_motion="reduce")
    admin.page.goto(story.admin.url)
    admin.page.wait_for_selector("form")
    found = {"sign-in": admin.violations()}
    found |= {view: admin.violations() for view in tour(story, admin)}
    for key in ("n", "Control+k"):
        admin.go(address("organization")).press(key)
        admin.page.wait_for_selector("dialog")
        found[key] = admin.violations()
        admin.page.keyboard.press("Escape")
    assert not [f"{view} {fault}" for view, faults in found.items() for fault in faults]


def test_it_fits_a_phone_and_shows_stored_text_as_text(story, visit):
    admin = visit(story.admin, viewport={"width": 360, "height": 740})
    showing = 0
    for view in tour(story, admin):
        assert admin.page.evaluate(_SIDEWAYS) == [], view
        expect(admin.page.locator("header .badge")).to_be_in_viewport()
        assert admin.page.locator("main img, #stored").count() == 0, view
        showing += MARKUP in admin.page.locator("main").text_content()
    assert showing >= 12
    with pytest.raises(Exception, match="TrustedHTML"):
        admin.page.evaluate("document.body.innerHTML = '<b>'")
    admin.errors.clear()


def test_a_very_large_organization_compares_siblings_when_asked(browser, load_world, visit):
    world = load_world({"scopes": [f"acme/d{n % 2}/w{n}" for n in range(98)]})
    for workspace in ("w0", "w2"):
        world.remember(workspace, scope=f"acme/d0/{workspace}", text="Dates put the day first.")
    admin = visit(world.api("acme")).sign_in(address("inbox", tab="due"))
    admin.sees("Nothing is due")
    admin.role("link", "Recommendations").click()
    admin.sees("Nothing to recommend")
    admin.role("link", "Compare sibling workspaces too").click()
    admin.sees("2 sibling workspaces say much the same.")


def test_signing_in_and_out(story, visit):
    stranger = visit(Api(story.admin.url, "wl_unknown"))
    stranger.page.goto(story.admin.url)
    stranger.page.get_by_label("API key").fill(stranger.api.secret)
    stranger.page.keyboard.press("Enter")
    expect(stranger.page.get_by_role("alert")).to_contain_text("key")

    lee = visit(story.world.api("lee")).sign_in()
    lee.page.reload()
    lee.sees("Reader", within="header")
    lee.role("button", "Sign out").click()
    expect(lee.page.get_by_label("API key")).to_be_visible()
    assert lee.page.evaluate("sessionStorage.length + localStorage.length + document.cookie") == "0"


def test_the_tree_by_keyboard_and_the_states_of_a_view(story, visit):
    lee = visit(story.world.api("lee")).sign_in()
    lee.sees("Nothing is kept here yet")
    lee.role("treeitem", "claims").focus()
    for key in ("ArrowLeft", "ArrowLeft"):
        lee.press(key)
    expect(lee.role("treeitem", "claims")).to_be_hidden()
    for key in ("ArrowUp", "Enter"):
        lee.press(key)
    lee.sees("Invoices pass two checks.")
    expect(lee.page.locator("[aria-selected]")).to_be_focused()

    hidden = lee.go(address("organization", scope=story.payables)).page.inner_text("main")
    missing = lee.go(address("organization", scope="nowhere")).page.inner_text("main")
    assert hidden == missing
    assert "Not found" in hidden
    lee.go(address("nonsense")).sees("There is no such page")

    held = []
    lee.page.route("**/graphql", lambda route: held.append(route))
    with lee.page.expect_request("**/graphql"):
        lee.role("link", "Lineage").click()
    expect(lee.role("status", "Loading")).to_be_attached()
    held.pop().abort()
    lee.sees("Worklore is not answering")
    lee.page.unroute("**/graphql")
    lee.role("button", "Try again").click()
    lee.sees("Nothing has been approved yet")
