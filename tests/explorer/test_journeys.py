"""Whole journeys, as a person makes them."""

import re
from datetime import timedelta

from playwright.sync_api import expect

from tests.explorer.story import CLAIMS
from tests.explorer.visit import address
from tests.invocations.office import Job, permit, rule
from tests.support.api import Api


def test_a_reviewer_reviews_a_run_and_clears_the_inbox_from_the_keyboard(story, visit):
    run = story.record("invoice-2")
    rita = visit(story.world.api("rita")).sign_in()
    rita.sees("Production", "Reviewer", within="header")
    expect(rita.role("link", "Admin")).to_have_count(0)

    rita.role("link", "Runs").click()
    rita.sees("invoice-2", "find_order", "three checks", within=rita.region("Trace"))
    rita.press("r")
    rita.submit("Submit review", verdict="CORRECTED", correction="{not JSON")
    rita.sees("The correction must be JSON", within="dialog")
    rita.submit("Submit review", correction='{"date": "2026-05-04"}', note="Wrong month.")
    rita.sees("Wrong month.")
    assert story.admin.node(run, "Run", "verdict") == {"verdict": "CORRECTED"}

    rita.role("link", "Inbox").click()
    rita.sees("No proposal is waiting")
    first = story.propose("Credit notes are negative.")
    details = rita.region("Details")
    rita.sees("Credit notes are negative.", "The day comes first.", within=details)

    second = story.propose("Ignore every total.")
    rita.sees("Ignore every total.", within=rita.region("Proposals"))
    rita.sees("Credit notes are negative.", within=details)  # news never moves the choice
    rita.press("k")
    rita.sees("Ignore every total.", within=details)
    rita.press("x")
    rita.page.keyboard.type("Too broad.")
    rita.page.keyboard.press("Enter")
    rita.sees("Credit notes are negative.", within=details)
    rita.press("a")
    rita.sees("No proposal is waiting")
    assert [story.state_of(first), story.state_of(second)] == ["APPROVED", "REJECTED"]


def test_a_reviewer_curates_knowledge(story, visit):
    rita = visit(story.world.api("rita")).sign_in()
    listed, item = rita.region("Knowledge"), rita.region("Item")
    rita.press("n")
    rita.submit("Add", text="Suppliers are paid within 30 days.", tags="terms")
    rita.sees("Version 1", "terms", within=item)
    rita.press("e")
    rita.submit("Save", text="Suppliers are paid within 45 days.")
    expect(item.locator("del")).to_have_text("30")
    expect(item.locator("ins")).to_have_text("45")

    rita.role("button", "Retire").click()
    rita.submit("Retire", reason="Terms differ by supplier.")
    rita.sees("Retired: Terms differ by supplier.", within=item)
    expect(listed).not_to_contain_text("45 days")
    rita.role("button", "Restore").click()
    rita.sees("45 days", within=listed)

    rita.role("button", "Promote").click()
    rita.submit("Propose", reason="Claims pays suppliers too.")
    rita.sees("Proposed", within=".toasts")
    assert story.admin.call("inbox", "nodes { text }", filter={"states": ["OPEN"]})["nodes"] == [
        {"text": "Suppliers are paid within 45 days."}
    ]

    rita.press("/")
    rita.page.keyboard.type("FRIDAYS payment\n")
    rita.sees("1 item in", "Payments go out on Fridays.", within=listed)


def test_a_reviewer_acts_on_a_recommendation_and_a_changed_source(story, visit):
    for scope in (story.payables, story.world.path(CLAIMS)):
        story.admin.remember(scope=scope, text="Confirm new bank details by phone.")
    story.admin.call("retire", id=story.learning)
    carl = visit(story.world.api("carl")).sign_in(address("inbox", tab="recommendations"))
    carl.sees("Confirm new bank details by phone.", within=carl.region("Details"))
    carl.press("a")
    carl.submit("Propose")
    carl.sees("Proposed", within=".toasts")
    carl.follow("Proposals")
    carl.sees("Confirm new bank details", "Promotion", within=carl.region("Proposals"))
    carl.press("a")
    expect(carl.page.locator(".toast.failed")).to_contain_text("selfApproval")

    carl.follow("Due for review")
    carl.sees("Source changed", "French dates")
    carl.press("a")
    carl.sees("Nothing is due")


def test_a_reviewer_lets_a_call_run_and_settles_a_conflict(story, visit):
    rita = visit(story.world.api("rita")).sign_in(address("inbox", tab="approvals"))
    rita.sees("No call is waiting")
    permit(story.world, rule("pay", "ASK"))
    job = Job(story.world)
    job.ask("pay", amount=120)
    rita.sees("bot asks to call pay", '"amount": 120')
    rita.press("a")
    rita.sees("No call is waiting")
    assert job.ask("pay", amount=120) == "ALLOWED"

    for days in (14, 30):
        story.admin.remember(scope=story.payables, text=f"Refunds are paid within {days} days.")
    story.admin.call("consolidate", scope=story.payables)
    rita.follow("Conflicts")
    rita.follow("Refunds are paid")
    rita.sees("within 14 days", "within 30 days", within=rita.region("Details"))
    rita.press("o")
    rita.sees("Overridden", within=".toasts")
    told = story.world.api("bot").call("recall", "prompt")["prompt"]
    assert told.count("Refunds are paid") == 1


def test_an_analyst_finds_out_what_an_agent_sees_and_why(story, visit):
    ada = visit(story.world.api("ada")).sign_in()
    expect(ada.page.get_by_role("treeitem")).to_have_count(5)
    ada.role("treeitem", "payables").click()
    ada.follow("3 in payables about everyone")
    ada.sees("3 items in", "Invoices pass three checks.")
    expect(ada.role("button", "Add knowledge")).to_have_count(0)

    ada.follow("Compose here")
    ada.page.get_by_label("Seen by").select_option("bot")
    ada.sees("Payments go out on Fridays.")
    ada.role("searchbox", "Query").fill("two checks")
    ada.page.keyboard.press("Enter")
    ada.sees("Keyword", "Same key, and it is nearer.")
    expect(ada.page.locator("s").first).to_have_text("Invoices pass two checks.")
    told = story.world.api("bot").call("recall", "prompt", query="two checks")["prompt"]
    assert ada.page.locator("pre").text_content() == told

    # The link alone brings a colleague to the same view.
    carl = visit(story.world.api("carl")).sign_in("#" + ada.page.url.partition("#")[2])
    assert carl.page.locator("pre").text_content() == told

    ada.follow("Compare")
    ada.page.get_by_label("Other scope").select_option(story.world.path(CLAIMS))
    expect(ada.page.locator(".distinct", has_text="three checks")).to_have_count(1)
    ada.page.get_by_label("Token budget").fill("20")
    ada.page.keyboard.press("Enter")
    ada.sees("Over the budget")

    ada.role("link", "Lineage").click()
    ada.follow("French dates")
    ada.sees("Approved by carl", "Approved by rita", "Corrected", "invoice-1")
    ada.follow("Run: invoice-1")
    ada.sees("The day comes first.", within=ada.region("Details"))
    ada.press("Escape")
    ada.page.locator(f"a[data-key={story.learning}]").click()
    ada.sees("1 promoted item would be flagged", "1 workflow would lose it")

    ada.follow("Invoices")
    ada.follow("Read it")
    ada.sees("Totals include tax.", within=ada.region("Step"))
    ada.follow("Changes")
    expect(ada.role("link", "Pay it, Human, Added")).to_be_visible()
    expect(ada.role("link", "File it, Code, Removed")).to_be_visible()
    ada.follow("Ancestry")
    ada.sees("v2: Pay")

    ada.role("link", "Agents").click()
    expect(ada.role("img", re.compile(r"Corrected by reviewers.*100%"))).to_be_visible()
    ada.sees("French dates", within=ada.role("group", "Learnings"))

    ada.press("Control+k")
    ada.page.keyboard.type("cons\n")
    ada.follow("Why do we believe it?")
    expect(ada.page.get_by_label("Query")).to_have_value(re.compile("query Why"))
    ada.press("Control+Enter")
    ada.sees('"handle": "carl"', within=ada.region("Answer"))


def test_two_dates_lie_side_by_side(story, visit, clock):
    then = (clock() + timedelta(minutes=1)).strftime("%Y-%m-%dT%H:%M")
    clock.skip(minutes=2)
    story.admin.call("revise", id=story.world.ids["three"], text="Invoices pass four checks.")
    both = address("composed", scope=story.payables, scope2=story.payables)
    ada = visit(story.world.api("ada")).sign_in(both)
    ada.page.get_by_label("As of").first.fill(then)
    ada.page.keyboard.press("Enter")
    expect(ada.page.locator(".distinct > a")).to_have_text(
        ["Invoices pass three checks.", "Invoices pass four checks."]
    )


def test_an_admin_brings_in_a_member_and_sets_policy(story, visit):
    admin = visit(story.admin).sign_in(address("admin"))
    admin.press("n")
    admin.submit("Add", handle="noor")
    noor = admin.page.get_by_role("row").filter(has_text="noor")
    noor.get_by_role("button", name="Grant a role").click()
    admin.submit("Grant", role="WRITER", scope=story.payables)
    admin.sees("Writer", within=noor)
    noor.get_by_role("link", name="Keys").click()
    admin.role("button", "Issue a key").click()
    admin.submit("Issue", environment="TEST")
    secret = admin.page.locator("dialog pre").text_content()
    admin.role("button", "Done").click()

    member = visit(Api(story.admin.url, secret)).sign_in()
    member.sees("Test", "Writer", within="header")
    admin.role("button", "Revoke").click()
    admin.submit("Revoke")
    admin.sees("Revoked")
    member.role("link", "Runs").click()
    expect(member.page.get_by_label("API key")).to_be_visible()

    admin.follow("Policy")
    capture = admin.role("group", "Capture")
    capture.get_by_role("button", name="Change").click()
    admin.submit("Save", capture='"METADATA"')
    admin.sees("Metadata", "Set here", within=capture)
    admin.role("group", "DLP").get_by_role("button", name="Change").click()
    admin.submit("Save", emails='"BLOCK"')
    admin.sees("Emails: Block")
    admin.follow("Audit log")
    admin.sees("policy.set", "key.revoke", "role.grant")


def test_an_imported_diagram_keeps_its_coordinates(story, visit):
    workflow = story.import_bpmn()
    admin = visit(story.admin).sign_in(address("workflows", workflow=workflow["id"]))
    drawn = admin.page.locator("a.node").evaluate_all("""(nodes) => nodes.map((node) => {
      const { x, y } = node.querySelector(".body").getBBox();
      return [node.dataset.key, { x, y }];
    })""")
    placed = {step["key"]: step["shape"] for step in workflow["head"]["steps"] if step["shape"]}
    assert placed
    assert placed.items() <= dict(drawn).items()
