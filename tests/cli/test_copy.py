import pytest

THREE = "Invoices pass three checks."


@pytest.fixture
def run(shell, monkeypatch):
    run = shell("invoice_checks")
    monkeypatch.setenv("WORKLORE_TO_KEY", run.world.api("ana@TEST").secret)
    return run


def copy(run, options=""):
    return {one["text"]: one["outcome"] for one in run.json(f"copy -s acme/payables {options}")}


def inbox(run):
    return {one["text"]: one["id"] for one in run.json("inbox", by="acme@TEST")}


def decide(run, text, approve):
    run.world.api("acme@TEST").call("proposalDecide", proposal=inbox(run)[text], approve=approve)


def test_copying_opens_each_proposal_once(run):
    run("remember -s acme/payables --actor admin Mine.")
    run("remember -s acme/payables Doubtful.")
    first = {THREE: "proposed", "Doubtful.": "proposed", "Mine.": "skipped"}
    assert copy(run, "--dry-run") == first and inbox(run) == {}
    assert copy(run) == first
    opened = inbox(run)
    assert copy(run) == first | {THREE: "waiting", "Doubtful.": "waiting"}
    assert inbox(run) == opened and "three" not in run("recall -s acme/payables", by="ana@TEST")

    decide(run, THREE, True)
    decide(run, "Doubtful.", False)
    assert copy(run) == first | {THREE: "there", "Doubtful.": "skipped"} and inbox(run) == {}
    assert "three" in run("recall -s acme/payables", by="ana@TEST")


def test_an_override_waits_for_what_it_hides(run):
    hidden = run.json("remember -s acme 'Pay monthly.'")["id"]
    run(f"remember -s acme/payables 'Pay weekly.' --overrides {hidden}")
    assert copy(run)["Pay weekly."] == "skipped"
    run("copy")
    decide(run, "Pay monthly.", True)
    assert copy(run)["Pay weekly."] == "proposed"
    decide(run, "Pay weekly.", True)
    assert "monthly" not in run("recall -s acme/payables", by="ana@TEST")


def test_a_refusal_stops_no_other_item(run):
    run("remember -s acme/payables 'Write to lee@example.com.'")
    run("policy set acme dlp.emails=block")
    run("copy -s acme/payables", status=1)
    assert list(inbox(run)) == [THREE]


def test_it_takes_a_key_for_another_environment(run, monkeypatch):
    assert "Both keys are for test" in run("copy", by="acme@TEST", status=2)
    monkeypatch.delenv("WORKLORE_TO_KEY")
    assert "WORKLORE_TO_KEY" in run("copy", status=2)
