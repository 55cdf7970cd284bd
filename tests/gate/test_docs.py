from tests.gate.story import DAY_FIRST, PAYABLES
from tests.support.manual import examples


def test_the_gates_examples_run(story):
    propose, decide = examples("docs/gate.md", "graphql")
    made = story.api("bot").query(propose, scope=story.path(PAYABLES), review=story.review())
    story.api("rev").query(decide, proposal=made["learningPropose"]["proposal"]["id"])
    assert story.recall("bot") == ["Read dates day first."]


def test_the_analysts_examples_run(story, graph):
    learning = story.learn(by="bot", reviews=[story.review(story.run(runKey="invoice-417"))])
    copy = story.decide(story.promote(learning, "acme", "rev"), "acme")
    story.review(story.run(runKey="invoice-418", using=[copy]), "CONFIRMED")
    story.api("rev").call("revise", id=learning, tags=["dates"])
    story.propose("Totals include tax.")
    why, lineage, attention = examples("docs/analysts.md", "graphql")
    analyst = story.api("aud")

    source = analyst.query(why, item=copy)["node"]["promotedFrom"]["proposal"]
    assert source["reviews"][0]["run"]["runKey"] == "invoice-417"
    found = analyst.query(lineage, item=copy)
    assert "invoice-417" in [node["summary"] for node in found["back"]["nodes"]]
    assert found["forward"]["nodes"][-1]["node"] == {
        "runKey": "invoice-418",
        "verdict": "CONFIRMED",
    }
    found = analyst.query(attention)
    assert (found["inbox"]["totalCount"], found["flagged"]["nodes"][0]["text"]) == (1, DAY_FIRST)

    approvals, uses, deciders = examples("docs/analysts.md", "cypher")
    assert [(row["decider"], row["runs"]) for row in graph.script(approvals, item=copy)] == [
        ("admin", ["invoice-417"]),
        ("rev", ["invoice-417"]),
    ]
    assert graph.script(uses, item=learning) == [
        {"item": copy, "version": 1, "runs": 1, "confirmed": 1}
    ]
    rows = graph.script(deciders, scope=story.path("acme"))
    assert [(row["decider"], row["decisions"]) for row in rows] == [("admin", 1), ("rev", 1)]
