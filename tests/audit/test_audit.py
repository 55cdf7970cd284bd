import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.api import refused
from worklore import access, audit
from worklore.audit import chain, log, verifying
from worklore.audit.statements import LOCK_CHAIN
from worklore.graph import ById

PAYABLES = "acme/finance/ap/payables"


def entries(api, selection="action", scope=None, **filter):
    page = api.call("auditLog", f"nodes {{ {selection} }}", scope=scope, filter=filter, first=200)
    return page["nodes"]


def actions(api, **filter):
    return [entry["action"] for entry in entries(api, **filter)]


def verify(api, **arguments):
    return api.call("auditVerification", "intact problem head lastSound { action }", **arguments)


def organization(world):
    return world.api("acme").call("scope", "id", path=world.path("acme"))["id"]


def test_filters_and_pages(load_world, clock):
    world = load_world("company")
    aud = world.api("aud")
    note = world.remember("note", by="ana", scope=PAYABLES)
    world.remember("other", by="lee", scope="acme/legal")
    noon = clock.after(minutes=30)
    clock.skip(hours=1)
    world.retire("rev", "note")

    assert actions(aud, actor="ana") == ["knowledge.create"]
    assert actions(aud, target=note) == ["knowledge.retire", "knowledge.create"]
    assert actions(aud, action="knowledge", since=noon) == ["knowledge.retire"]
    assert actions(aud, action="knowledge", before=noon) == ["knowledge.create"] * 2
    assert actions(aud, action="role.grant.auditor") == ["role.grant.auditor"]
    assert actions(aud, action="know") == []
    with refused("NOT_FOUND"):
        actions(aud, actor="gus")

    paged, after = [], None
    while not paged or after:
        selection = "nodes { id } pageInfo { hasNextPage endCursor }"
        page = aud.call("auditLog", selection, filter={"action": "role"}, first=2, after=after)
        paged += page["nodes"]
        after = page["pageInfo"]["hasNextPage"] and page["pageInfo"]["endCursor"]
    assert paged == entries(aud, "id", action="role")
    assert len(paged) > 4


def test_what_is_hidden_shows_neither_in_the_log_nor_in_the_head(load_world):
    world = load_world("company")
    aud, dee = world.api("aud"), world.api("dee")
    for caller in ("bot", "ana@TEST", "lee"):
        world.api(caller)
    before = verify(aud)
    private = world.remember("private", by="bot for ana")
    world.remember("trial", by="ana@TEST", scope=PAYABLES)

    assert verify(aud) == before
    assert actions(aud, action="knowledge") == actions(aud, target=private) == []

    world.remember("legal", by="lee", scope="acme/legal")
    assert verify(aud, kept=before["head"])["intact"]
    assert verify(aud)["head"] != before["head"]
    assert actions(dee, scope=world.path("acme/finance"), action="knowledge") == []
    with refused("FORBIDDEN"):
        verify(dee)


@pytest.mark.parametrize(
    ("problem", "tampering"),
    [
        ("ALTERED", "SET third.actor = 'user_other'"),
        ("ALTERED", "SET third.at = date()"),
        ("ALTERED", "SET third.owner = 'user_other'"),
        ("ALTERED", "SET third.position = 4, fourth.position = 3"),
        ("MISSING", "DELETE third"),
        ("MISSING", "DELETE last"),
        ("MISSING", "SET third.unsealed = chain.id"),
        ("INSERTED", "CREATE (e:AuditEntry) SET e = properties(third) REMOVE e.position"),
        (
            "REWRITTEN",
            "SET chain.position = 3, chain.hash = third.hash "
            "WITH chain MATCH (e:AuditEntry {organization: $id}) WHERE e.position > 3 DELETE e",
        ),
    ],
)
def test_tampering_shows(load_world, graph, monkeypatch, problem, tampering):
    monkeypatch.setattr(chain, "BATCH", 2)
    monkeypatch.setattr(verifying, "BATCH", 2)
    world = load_world({"scopes": ["acme/a", "acme/b", "acme/c", "acme/d"]})
    sound = verify(world.api("acme"))
    assert (sound["intact"], sound["lastSound"]) == (True, {"action": "scope.create"})

    graph.script(
        f"""MATCH (chain:AuditChain {{id: $id}})
        MATCH (third:AuditEntry {{organization: $id, position: 3}})
        MATCH (fourth:AuditEntry {{organization: $id, position: 4}})
        MATCH (last:AuditEntry {{organization: $id, position: chain.position}})
        {tampering}""",
        id=organization(world),
    )

    found = verify(world.api("acme"), kept=sound["head"])
    assert (found["intact"], found["problem"]) == (False, problem)


def test_writes_go_on_while_the_chain_is_locked_and_a_late_commit_is_sealed_later(
    load_world, graph
):
    world = load_world("invoice_checks")
    id, recorded, release = organization(world), threading.Event(), threading.Event()

    def slow(tx):
        caller = access.identify(tx, access.Credentials.of(world.api("acme").secret))
        audit.record(tx, caller, "slow", access.organization_of(tx, caller))
        recorded.set()
        assert release.wait(60)

    def write_meanwhile(tx):
        tx.run(LOCK_CHAIN, ById(id=id))
        world.remember("meanwhile", scope="acme")

    with ThreadPoolExecutor(1) as pool:
        late = pool.submit(graph.write, slow)
        assert recorded.wait(60)
        graph.write(write_meanwhile)
        early = verify(world.api("acme"))
        release.set()
        late.result()

    assert early["lastSound"] == {"action": "knowledge.create"}
    found = verify(world.api("acme"), kept=early["head"])
    assert (found["intact"], found["lastSound"]) == (True, {"action": "slow"})


def test_racing_sealers_and_the_schedule_leave_one_chain_that_outlives_a_user(
    load_world, graph, server
):
    world = load_world("invoice_checks")
    id, ana = organization(world), world.api("ana")

    def work(number):
        ana.remember(scope=world.path("acme/payables"), text=f"Note {number}")
        return audit.seal(graph, id)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(16)))
    ana_id = entries(world.api("acme"), "actorId", actor="ana")[0]["actorId"]
    world.api("acme").call("userDelete", user="ana")
    server.upkeep.run_schedule("seal")

    assert id not in graph.read(audit.waiting)
    assert verify(world.api("acme"))["intact"]
    assert actions(world.api("acme"), actor=ana_id) == ["knowledge.create"] * 16

    while graph.write(lambda tx: audit.purge(tx, id, limit=10)):
        pass
    assert not graph.script(
        "MATCH (n:AuditEntry|AuditChain) WHERE $id IN [n.id, n.organization] RETURN n", id=id
    )


def test_denials_are_recorded_without_the_callers_words(load_world):
    world = load_world("company")
    note = world.remember("note", by="ana", scope=PAYABLES)
    retiring = "mutation($id: ID!) { myWords: retire(input: {id: $id}) { __typename } }"
    with refused("FORBIDDEN"):
        world.api("rea").query(retiring, id=note)
    with refused("NOT_FOUND"):
        world.api("lee").query(retiring, id=note)
    with refused("FORBIDDEN"):
        entries(world.api("bot for stranger"))
    with refused("FORBIDDEN"):
        world.recall("rea", at=PAYABLES, agent="bot")
    with refused("FORBIDDEN"):
        world.recall("rea for ana", at=PAYABLES)

    found = entries(world.api("aud"), "action actor { handle } actingFor { id }", action="denied")
    assert [(e["action"], e["actor"]["handle"], e["actingFor"]) for e in found] == [
        ("denied.forbidden.actFor", "rea", None),
        ("denied.forbidden.recall", "rea", None),
        ("denied.forbidden.auditLog", "bot", None),
        ("denied.forbidden.retire", "rea", None),
    ]


def test_a_flood_of_denials_is_cut_off_until_the_next_hour(load_world, clock, monkeypatch):
    monkeypatch.setattr(log, "DENIALS_AN_HOUR", 3)
    world = load_world("invoice_checks")
    clock.skip(minutes=60 - clock().minute)
    ana = world.api("ana")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(ana.post, ["{ auditLog { __typename } }"] * 12))
    denied = ["denied.forbidden.auditLog"]
    assert actions(world.api("acme"), action="denied") == ["denied.flood", *denied * 3]

    clock.skip(hours=1)
    ana.post("{ auditLog { __typename } }")
    assert actions(world.api("acme"), action="denied") == [*denied, "denied.flood", *denied * 3]
