import base64
from collections import Counter
from pathlib import Path

from tests.gate.story import CLAIMS, DAY_FIRST, PAYABLES
from tests.support.api import refused

BPMN = Path(__file__).parents[1] / "workflows/samples/expenses.bpmn"


def kinds(lineage):
    return Counter(node["kind"] for node in lineage[1].values())


def test_lineage_leads_back_to_runs_and_deciders_and_ends_at_what_is_hidden(story, statements):
    run = story.run("bot")
    reviews = [story.review(run), story.review(run, by="dee")]
    first = story.propose(by="bot", reviews=reviews)
    learning = story.decide(first)
    second = story.promote(learning, "acme", "rev")
    copy = story.decide(second, "acme")

    statements.clear()
    edges, nodes = story.lineage("acme", copy)
    assert statements == ["access/identify", "gate/lineage"]
    assert {
        (copy, "PROMOTED_FROM", learning),
        (second, "PRODUCED", copy),
        (first, "PRODUCED", learning),
        (first, "CITES", reviews[0]),
        (reviews[1], "OF", run),
    } <= set(edges)
    deciders = [nodes[target]["summary"] for _, type, target in edges if type == "DECIDED_BY"]
    assert deciders == ["admin", "rev"]
    assert kinds((edges, nodes))["EVALUATION"] == 4
    assert len(set(edges)) == len(edges)
    for size in (1, 4):
        assert story.lineage("acme", copy, first=size) == (edges, nodes)

    assert kinds(story.lineage("lee", copy)) == {"KNOWLEDGE": 1}
    assert kinds(story.lineage("rea", copy)) == {"KNOWLEDGE": 2}
    assert second not in story.lineage("bot", copy)[1]
    assert run in story.lineage("bot", copy)[1]
    assert story.lineage("gus", copy) is story.lineage("acme", "item_" + "0" * 32) is None
    with refused("INVALID_INPUT", "after"):
        story.api("acme").call("lineage", knowledge=copy, after=copy)
    whole = story.api("rea").call(
        "lineage", "nodes { node { ... on Knowledge { text } } }", knowledge=copy
    )
    assert whole["nodes"] == [{"node": {"text": DAY_FIRST}}] * 2


def test_lineage_leads_forward_to_copies_workflows_and_the_runs_of_each_version(story, clock):
    file = {
        "scope": story.path(PAYABLES),
        "contentBase64": base64.b64encode(BPMN.read_bytes()).decode(),
    }
    workflow = story.api("ana").call("workflowImport", "workflow { id }", **file)["workflow"]["id"]
    source = story.remember("Pay on Fridays.", workflow=workflow)
    early = story.run("bot", using=[source])
    story.api("ana").call("revise", id=source, text="Pay on Mondays.")
    copy = story.decide(story.promote(source))
    others = [story.run("bot for rev", using=[source, copy]) for _ in range(5)]
    sibling = story.run("roamer", CLAIMS, using=[copy])

    edges, nodes = story.lineage("rev", source, "FORWARD")
    used = [(run, nodes[version]["summary"]) for run, type, version in edges if type == "USED"]
    assert used == [
        (sibling, "1"),
        *((run, number) for run in reversed(others) for number in "21"),
        (early, "1"),
    ]
    assert {(copy, "PROMOTED_FROM", source), (copy, "APPLIES_TO", workflow)} <= set(edges)
    for size in (1, 3):
        assert story.lineage("rev", source, "FORWARD", size) == (edges, nodes)

    def runs(caller):
        found = story.lineage(caller, source, "FORWARD", first=2)[1]
        return [id for id, node in found.items() if node["kind"] == "RUN"]

    assert runs("bot for ana") == [early]  # found behind the five that were for another user
    assert runs("rea") == []
    story.world.add_user("cleo", {CLAIMS: "REVIEWER"})
    assert kinds(story.lineage("cleo", copy, "FORWARD")) == {"KNOWLEDGE": 1, "VERSION": 1, "RUN": 1}
    story.policy(runRetentionDays=1)
    clock.skip(days=2)
    assert runs("rev") == []
