import re
from functools import partial
from pathlib import Path

import pytest

from tests.backup.storing import add_sign_on
from tests.gate.story import PAYABLES
from tests.privacy.traces import BPMN, leave_traces
from tests.support.api import refused
from worklore.access import PLATFORM
from worklore.graph.statement import CYPHER
from worklore.privacy import closing

NOT_KEPT = {"Store", "Migration", "Pause", "Import"}
"""No tenant's, or there only for the length of a transfer."""


def nodes(graph):
    rows = graph.script("""MATCH (n) RETURN elementId(n) AS element, labels(n) AS labels,
      n { .id, .organization, .partition } AS stored""")
    return {(row["element"], row["stored"]["id"]): row for row in rows}


def labels_made():
    """Every label that a statement creates."""
    text = "\n".join(file.read_text() for file in Path(str(CYPHER)).glob("*/*.cypher"))
    patterns = re.findall(r"(?:CREATE|MERGE) (\(.*)", text)
    return {label for pattern in patterns for label in re.findall(r"\(\w*:(\w+)", pattern)}


@pytest.fixture
def before(server, graph, operator):
    server.upkeep.run_due()
    return nodes(graph)


def use_every_feature(story, server):
    """A feature that stores a new sort of node must be used here."""
    admin = story.api("acme")
    leave_traces(story, "wombat")
    story.api("ana").call("workflowImport", scope=story.path(PAYABLES), contentBase64=BPMN)
    admin.call("scopeUpdate", scope=story.path(PAYABLES), description="Pays.")
    admin.call("agentUpdate", agent="bot", definition="Pays.")
    admin.call("forget", ids=[story.remember("Gone.", "acme", "acme/legal", thread="t")])
    admin.call("scopeDelete", scope=story.path("acme/legal"))
    admin.call("userDelete", user="lee")
    with refused("FORBIDDEN"):
        story.api("rea").call("userCreate", handle="x")
    story.policy(platformContribution=True)
    source = story.remember("Check twice.", by="rev")
    gift = story.promote(source, "platform", by="rev", text="A second look finds slips.")
    story.decide(gift, "acme")
    story.contributed.append(story.decide(gift, "operator"))
    admin.call("retire", id=source)
    server.services.graph.write(partial(add_sign_on, admin.secret, audience=story.path("acme")))
    server.upkeep.run_due()
    server.upkeep.run_schedule("seal")


def test_nothing_of_a_deleted_organization_is_left(before, story, server, graph, monkeypatch):
    use_every_feature(story, server)
    made = {
        label for key, row in nodes(graph).items() if key not in before for label in row["labels"]
    }
    assert labels_made() - NOT_KEPT - made == set(), "Add these to use_every_feature."
    acme, globex, operator = story.path("acme"), story.path("globex"), story.api("operator")
    for caller, code in (("dee", "FORBIDDEN"), ("acme@TEST", "FORBIDDEN"), ("globex", "NOT_FOUND")):
        with refused(code):
            story.api(caller).call("organizationDelete", organization=acme, confirm=acme)
    with refused("INVALID_INPUT", "repeat its slug"):
        story.api("acme").call("organizationDelete", organization=acme, confirm="yes")

    monkeypatch.setattr(closing, "BATCH", 25)
    with server.upkeep.paused():
        begun = story.api("acme").call(
            "organizationDelete", "jobId", organization=acme, confirm=acme
        )
        with refused("UNAUTHENTICATED"):
            story.api("ana").call("viewer")
    server.upkeep.run_due()
    assert operator.node(begun["jobId"], "Job", "state") == {"state": "DONE"}
    assert story.recall("gus", "globex/payables") == ["A second look finds slips."]
    assert (
        story.item("operator", story.contributed[0], "reassessment { flag }")["reassessment"]
        is None
    )
    operator.call("organizationDelete", organization=globex, confirm=globex)
    server.upkeep.run_due()

    after = nodes(graph)
    # An earlier test's organization may have had its log sealed for the first time meanwhile.
    earlier = {id for _, id in before if id}
    left = [row for key, row in after.items() if key not in before and key[1] not in earlier]
    others = [row["labels"] for row in left if PLATFORM not in str(row["stored"])]
    assert others == [["KnowledgeVersion"]]  # the gift's
    assert before.keys() <= after.keys()
