"""Workflows, runs and the gate, from the command line."""

import re
from pathlib import Path

from worklore.client.calls import lineage

SAMPLE = Path(__file__).parents[1] / "workflows/samples/helpdesk.json"
STORY = """
scopes: [acme/payables, acme/legal]
users: {rev: {acme: REVIEWER}}
agents: {bot: {home: acme/payables}}
"""


def test_a_workflow_is_imported_forked_edited_and_merged(shell):
    worklore = shell(STORY)
    original = worklore.json("workflow import - -s acme/payables", input=SAMPLE.read_bytes())
    id, first = original["id"], original["head"]["id"]
    fork = worklore.json(f"workflow fork {id} -s acme/legal --name Copy")["id"]
    assert "Répondre" in worklore(f"workflow show {id}")
    assert worklore(f"workflow export {id} --format mermaid").count("Répondre") == 1

    edited = worklore(f"workflow export {id}").replace("Répondre", "Answer")
    assert "at version 2" in worklore(f"workflow import - --into {id} -m Translate", input=edited)
    assert "name: 'Répondre' -> 'Answer'" in worklore(f"workflow diff {first} {id}")
    worklore(f"workflow merge {fork}")
    assert "Answer" in worklore(f"workflow show {fork}")
    assert "2 of Help desk in acme/payables: Translate" in worklore(f"workflow log {fork}")
    assert "of Copy in acme/legal" in worklore(f"workflow log {first} --descendants")
    worklore(f"workflow revert {first}")
    assert worklore(f"workflow diff {first} {id}") == "Nothing changed.\n"

    worklore(f"workflow rename {fork} Spare")
    worklore(f"workflow archive {fork}")
    assert [found["name"] for found in worklore.json("workflow list")] == ["Help desk"]
    worklore(f"workflow restore {fork}")
    assert "Spare in acme/legal" in worklore("workflow list")
    assert "No such version" in worklore("workflow show nothing", status=5)


def test_from_a_run_to_a_promoted_learning(shell, monkeypatch):
    worklore = shell(STORY)
    note = worklore.json("remember 'Totals use dots.' -s acme/payables")["id"]
    (used,) = worklore.json("recall", by="bot")["used"]
    record = f"run record -s acme/payables --key r1 --used {used} --output '{{\"total\": 1}}'"
    run = worklore.json(record, by="bot")["id"]
    assert "bot, succeeded" in worklore("run list --unreviewed", by="rev")
    review = worklore.json(f"run review {run} corrected --correction '{{\"total\": 2}}'", by="rev")
    assert "Totals use dots." in worklore(f"run show {run}", by="rev")
    assert review["id"] in worklore("run reviews", by="rev")
    assert re.search(r"Corrected +100% \(1 of 1", worklore("run stats", by="rev"))

    propose = f"propose learning 'Check totals.' -s acme/payables --review {review['id']}"
    proposal = worklore.json(propose, by="rev")["id"]
    assert "(open learning for acme/payables, by rev) Check totals." in worklore("inbox")
    assert "1 review by 1 reviewer" in worklore(f"inbox show {proposal}")
    assert "selfApproval" in worklore(f"inbox approve {proposal} --json", by="rev", status=4)
    learning = worklore.json(f"inbox approve {proposal} --text 'Add totals up.'")[0]["result"]["id"]
    promotion = worklore.json(f"propose promotion {learning} acme", by="rev")["id"]
    copy = worklore.json(f"inbox approve {promotion}")[0]["result"]["id"]

    whole = worklore(f"lineage {copy}")
    assert f"  promoted from item 'Add totals up.'  {learning}\n" in whole
    assert re.search(rf"cites review 'CORRECTED'  {review['id']}\n +of run 'r1'  {run}", whole)
    assert f"used by run 'r1'  {run}" in worklore(f"lineage {note} --forward")
    monkeypatch.setattr(lineage, "PAGE_SIZE", 2)
    assert worklore(f"lineage {copy}") == whole
    assert worklore(f"lineage {copy} --limit 3").endswith("These are the first 3 links.\n")

    first, second = (worklore.json(f"propose change {note} {t}", by="rev")["id"] for t in "AB")
    assert "is rejected" in worklore(f"inbox reject {first} --note No.")
    assert "is withdrawn" in worklore(f"inbox withdraw {second}", by="rev")
    assert worklore.json("inbox") == []
    assert "intact" in worklore("audit verify")
