import secrets
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from tests.gate.story import CLAIMS, PAYABLES, ids
from tests.privacy.traces import holding, leave_traces
from tests.support.api import Refused, refused
from worklore import access, privacy, runs
from worklore.core.values import parse
from worklore.knowledge import erasure, open_catalog
from worklore.server.forgetting import Forgetter

RECEIPT = "actorId finishedAt job { state receipt } mentions { totalCount nodes { id } }"


class Killed(BaseException):
    """Nothing handles it, so nothing is recorded, as when a process dies."""


@pytest.fixture
def mark():
    return f"wombat{secrets.token_hex(2)}x"


def erase(story, user="ana"):
    return story.api("acme").call("userDelete", "id", user=user)["id"]


def test_nothing_is_served_from_the_request_on_and_nothing_is_left(story, server, graph, mark):
    story.api("acme").call("userUpdate", user="ana", name=f"Zed {mark}")
    left = leave_traces(story, mark)
    rev, bot = story.api("rev"), story.api("bot")
    assert {"Trace", "Review", "Proposal", "Decision", "SavedState"} <= holding(graph, mark)

    with server.upkeep.paused():
        id = erase(story)

        for caller in ("ana", "ana@TEST"):
            with refused("UNAUTHENTICATED"):
                story.api(caller).call("viewer")
        for name in ("ana", id):
            with refused("FORBIDDEN", "being erased"):
                bot.acting_for(name).remember(text="More.")
        with refused("CONFLICT", "being erased"):
            story.api("acme").call("userCreate", handle="ana")
        assert rev.call("node", id=left["run"]) is rev.call("actor", handle="ana") is None
        assert rev.call("agentEvaluation", "runs")["runs"] == 1
        seen = rev.query("""{ runs { nodes { input output } } reviews { nodes { note correction } }
          inbox(filter: {states: [OPEN, STALE, APPROVED, WITHDRAWN]}) { nodes { text reason } }
          approvals { nodes { arguments note } } }""")
        assert mark not in str([seen, story.recall("rev")])
    server.upkeep.run_due()

    assert holding(graph, mark) == set()
    assert holding(graph, id) <= {
        "AuditEntry",
        "Erasure",
        "Job",
        "Review",
        "Proposal",
        "Decision",
        "Knowledge",
        "Learning",
        "KnowledgeVersion",
        "Evaluation",
    }
    assert [story.item("rev", copy, "id") for copy in left["copies"]] == [None] * 3
    assert rev.node(left["review"], "Review", "verdict note reviewer { id }") == {
        "verdict": "CORRECTED",
        "note": None,
        "reviewer": None,
    }
    assert "DECIDES" in {type for _, type, _ in story.lineage("rev", left["learning"])[0]}
    receipt = story.api("aud").call("erasure", RECEIPT, actor="ana")["job"]["receipt"]
    assert {"items": 4, "copies": 3, "runs": 2, "reviews": 1}.items() <= receipt[
        "destroyed"
    ].items()
    assert story.api("acme").call("auditVerification", "intact")["intact"]


def test_a_job_killed_half_way_through_2500_items_resumes(
    story, server, graph, clock, mark, monkeypatch
):
    for batch in range(5):  # one text, so that the model runs once
        items = [{"text": mark, "key": f"{batch}.{n}"} for n in range(500)]
        story.api("bot for ana").call("remember", items=items)
    destroy = erasure.destroy

    def dying(tx, caller, ids):
        if destroy(tx, caller, ids) and next(steps) == 2:
            raise Killed
        return len(ids)

    with server.upkeep.paused():
        id, steps = erase(story), iter(range(5))
        with monkeypatch.context() as patch, pytest.raises(Killed):
            patch.setattr(erasure, "destroy", dying)
            server.upkeep.run_due()
        half = story.api("acme").call("erasure", "finishedAt job { progress }", actor=id)
        assert half == {"finishedAt": None, "job": {"progress": {"items": 1000}}}
        clock.skip(minutes=3)
        server.upkeep.run_due()

    job = story.api("acme").call("erasure", RECEIPT, actor=id)["job"]
    assert (job["state"], job["receipt"]["destroyed"]["items"]) == ("DONE", 2500)
    assert holding(graph, mark) == set()


def test_writes_that_race_the_erasure_do_not_outlive_it(story, server, graph, clock, mark):
    bot = story.api("bot").acting_for(
        story.api("ana").call("viewer", "actor { id }")["actor"]["id"]
    )
    late = graph.read(lambda tx: access.identify(tx, access.Credentials.of(bot.secret, "ana")))

    def write(n):
        with suppress(Refused):
            bot.remember(text=f"{mark} {n}", session="s")

    with ThreadPoolExecutor(3) as pool:
        pool.map(write, range(12))
        erase(story)
    server.upkeep.run_due()
    run = parse(runs.NewRun, {"scope": story.path(PAYABLES), "input": mark})
    graph.write(lambda tx: runs.record(tx, late, run))
    assert "Trace" in holding(graph, mark)

    clock.skip(minutes=7)
    server.upkeep.run_due()
    assert holding(graph, mark) == set()


def test_every_process_lets_go_of_the_text_unasked(story, server, graph, mark):
    private = story.remember(mark, actor="ana")
    story.decide(story.promote(private, PAYABLES))
    story.remember("Kept.")
    ana = access.Credentials.of(story.api("ana").secret)
    here = graph.read(lambda tx: access.stand(tx, ana, story.path(PAYABLES), None))
    other = open_catalog(graph, 2**24)
    for catalog in (other, server.services.catalog):
        catalog.shelves(here.caller.epoch, here.revisions)

    def held(catalog):
        return [item.text for shelf in list(catalog._cache.values()) for item in shelf]

    assert sorted(held(other)) == ["Kept.", mark, mark]
    erase(story)
    server.upkeep.run_due()
    other.sweep()
    Forgetter(server.services).sweep()

    assert held(other) == ["Kept."]
    assert mark not in held(server.services.catalog)


def test_the_record_lists_mentions_to_those_who_may_read_them(story, server, graph):
    story.api("acme").call("userUpdate", user="ana", name="Zoë Quill (AP)")
    named = [story.remember(text) for text in ("Ask ANA.", "a\nZOË's desk", "请问Quill先生")]
    story.remember("Bananas need analysis.")
    story.remember("Ana is slow.", by="rea", actor="rea")
    trial = story.remember("Ana tests.", by="ana@TEST")
    id = erase(story)
    server.upkeep.run_due()

    def mentions(caller, actor=id):
        found = story.api(caller).call("erasure", RECEIPT, actor=actor)
        return found and ids(found["mentions"]["nodes"])

    assert mentions("acme") == mentions("aud", "ana") == named
    assert mentions("acme@TEST") == [trial]
    assert mentions("dee") is mentions("globex") is mentions("acme", "rea") is None
    (record,) = graph.script("MATCH (n:Erasure {id: $id}) RETURN n", id=id)
    assert not {"handle", "name"} & record["n"].keys()
    tenant = record["n"]["organization"]
    assert set(graph.read(lambda tx: privacy.erased(tx, tenant, ["ana", id, "rea"]))) == {"ana", id}
    story.api("acme").call("userCreate", handle="ana")


def test_a_legal_hold_stops_erasure_and_deletion(story, server, graph, mark):
    story.remember(mark, actor="ana")
    story.policy(PAYABLES, legalHold=True)
    acme = story.path("acme")
    with refused("POLICY_VIOLATION", f"legal hold on {story.path(PAYABLES)}"):
        erase(story)
    with refused("POLICY_VIOLATION", "legal hold on a scope"):
        story.api("operator").call("organizationDelete", organization=acme, confirm=acme)
    erase(story, "lee")
    story.policy(PAYABLES, legalHold=False)

    with server.upkeep.paused():
        erase(story)
        story.policy(PAYABLES, legalHold=True)
    server.upkeep.run_due()
    job = story.api("acme").call("erasure", "job { state error }", actor="ana")["job"]
    assert job["state"] == "FAILED"
    assert "legal hold" in job["error"]
    assert holding(graph, mark)

    story.policy(PAYABLES, legalHold=False)
    erase(story)
    server.upkeep.run_due()
    assert not holding(graph, mark)


def test_an_agent_goes_and_its_runs_stay(story, server):
    about, run = story.remember("I am slow.", by="bot"), story.run()
    with refused("FORBIDDEN"):
        story.api("dee").call("userDelete", user="ana")
    with server.upkeep.paused():
        story.api("acme").call("agentDelete", agent="bot")
        assert story.item("rev", about, "id") is None
        assert story.api("rev").call("node", id=run)
    server.upkeep.run_due()
    assert story.api("rev").call("node", id=run)


def test_deactivation_holds_on_the_next_request_and_keeps_everything(story, statements):
    story.remember("Mine.", actor="ana")
    admin, bot = story.api("acme"), story.api("bot for ana")
    with refused("FORBIDDEN"):
        story.api("dee").call("actorDeactivate", actor="lee")
    done = story.api("dee").call("actorDeactivate", "actor { deactivatedAt }", actor="ana")
    assert done["actor"]["deactivatedAt"]
    with refused("UNAUTHENTICATED", "deactivated"):
        story.recall("ana")
    with refused("FORBIDDEN", "deactivated"):
        bot.call("viewer")

    admin.call("actorReactivate", actor="ana")
    assert story.recall("ana") == story.recall("bot for ana") == ["Mine."]
    statements.clear()
    assert story.recall("bot for ana") == ["Mine."]
    assert statements == ["access/identify"]

    story.world.grant("lee", "acme", "ADMIN")
    admin.call("actorDeactivate", actor="lee")
    with refused("CONFLICT", "last admin"):
        admin.call("actorDeactivate", actor="admin")


def test_a_user_or_an_admin_exports_it_all_a_page_at_a_time(story, mark, monkeypatch):
    leave_traces(story, mark)
    story.remember("Not hers.", by="rea", actor="rea")
    story.run("dee", CLAIMS, input="Not hers.")

    def export(caller, **input):
        selection = "records pageInfo { hasNextPage endCursor }"
        page = story.api(caller).call("userExport", selection, user="ana", **input)
        more = input | {"after": page["pageInfo"]["endCursor"]}
        return page["records"] + (export(caller, **more) if page["pageInfo"]["hasNextPage"] else [])

    records = export("ana")
    assert {record["type"] for record in records} == {
        "user",
        "key",
        "item",
        "version",
        "run",
        "review",
        "proposal",
        "decision",
        "invocation",
        "approval",
    }
    assert {f"{said} {mark}." for said in ("First", "Second", "Trial", "Told", "Read", "Open")} <= {
        record.get("text") for record in records
    }
    assert {"a": mark} in [record.get("output") for record in records]
    assert "Not hers" not in str(records)
    log = story.api("aud").call("auditLog", "nodes { id }", filter={"action": "user.export"})
    assert len(log["nodes"]) == 1

    assert export("acme", first=7) == records
    monkeypatch.setattr(privacy.exporting, "PAGE_BYTES", 2000)
    assert export("acme") == records
    for caller in ("dee", "aud", "bot for ana", "ana@TEST"):
        with refused("FORBIDDEN"):
            export(caller)
    with refused("NOT_FOUND"):
        export("globex")
