"""Leaving marked text in every feature, and looking for it in the whole graph."""

import json
from base64 import b64encode
from pathlib import Path

from tests.gate.story import PAYABLES
from tests.invocations.office import Job, decide, permit, rule

_SAMPLE = Path(__file__).parents[1] / "workflows/samples/expenses.bpmn"
BPMN = b64encode(_SAMPLE.read_bytes()).decode()


def leave_traces(story, mark):
    """Everything that ana can leave behind. Returns what the tests look at afterwards."""
    ana, scope = story.api("ana"), story.path(PAYABLES)
    story.world.grant("ana", "acme/finance", "REVIEWER")
    private = story.remember(f"First {mark}.", actor="ana", key=mark, thread=mark, tags=[mark])
    story.remember(f"Second {mark}.", actor="ana", key=mark, metadata={mark: mark})
    story.remember(f"Trial {mark}.", by="ana@TEST", session=mark)
    story.remember(f"Told {mark}.", by="bot for ana")
    ana.call("ingest", source=f"{mark}.txt", content=f"Read {mark}.", scope=scope, actor="ana")

    copy = story.decide(story.promote(private, PAYABLES, reason=mark), note=mark)
    further = story.decide(story.promote(copy, by="dee"))
    lost = story.remember(f"Lost {mark}.", actor="ana")
    orphan = story.decide(story.promote(lost, PAYABLES))
    ana.call("forget", ids=[lost])
    story.propose(f"Open {mark}.", reviews=[story.review(story.run("ana", input=mark))])

    own = story.run("bot for ana", input=mark, output={"a": mark}, runKey=mark)
    story.review(own, correction={"a": f"Not {mark}"}, note=mark)
    others = story.run(output={"a": 1})
    review = story.review(others, by="ana", correction={mark: mark}, note=mark)
    approved = story.propose("Dates come day first.", by="dee", reviews=[review])
    learning = story.decide(approved, by="ana", note=mark)

    permit(story.world, rule("pay", "ASK"))
    theirs, another = Job(story.world, "bot for ana"), Job(story.world)
    theirs.ask("pay", to=mark)
    theirs.do("Pause", state={"said": mark})
    another.ask("pay")
    decide(story.world, "ana", another.approval, note=mark)
    copies = [copy, further, orphan]
    return {"copies": copies, "run": own, "review": review, "learning": learning}


def holding(graph, text):
    """The labels and types of all that holds the text in any property, even as bytes."""
    found = graph.script(
        "MATCH (n) RETURN labels(n) AS what, n { .*, vectors: null } AS stored UNION ALL "
        "MATCH ()-[r]->() WHERE keys(r) <> [] RETURN [type(r)] AS what, properties(r) AS stored"
    )
    return {row["what"][0] for row in found if text in json.dumps(row["stored"], default=repr)}
