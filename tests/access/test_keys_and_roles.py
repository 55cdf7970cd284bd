from tests.support.api import Api, refused

PAYABLES = "acme/finance/ap/payables"


def issue(world, by, actor, **more):
    made = world.api(by).call("keyCreate", "key { id } secret", actor=actor, **more)
    return made["key"]["id"], Api(world.api(by).url, made["secret"])


def test_a_key_stops_on_the_request_after_it_is_revoked(load_world):
    world = load_world("invoice_checks")
    id, ana = issue(world, "acme", "ana")
    assert ana.call("viewer", "actor { handle }") == {"actor": {"handle": "ana"}}

    world.api("acme").call("keyRevoke", id=id)

    recall = f'{{ recall(input: {{scope: "{world.path("acme")}"}}) {{ prompt }} }}'
    for query in (recall, "{ __typename }", "{ nonsense }"):
        with refused("UNAUTHENTICATED"):
            ana.query(query)


def test_a_key_that_worked_before_gets_no_answer_without_the_graph_either(load_world):
    world = load_world("invoice_checks")
    id, ana = issue(world, "acme", "ana")
    ana.query("{ __typename }")
    world.api("acme").call("keyRevoke", id=id)
    with refused("UNAUTHENTICATED"):
        ana.query("{ __schema { queryType { name } } }")


def test_a_key_expires(load_world, clock):
    world = load_world("invoice_checks")
    _, ana = issue(world, "acme", "ana", expiresAt=clock.after(hours=1))
    ana.call("viewer")
    clock.skip(hours=1)
    with refused("UNAUTHENTICATED"):
        ana.call("viewer")


def test_the_graph_holds_no_secret(load_world, graph):
    world = load_world("invoice_checks")
    id, ana = issue(world, "acme", "ana")
    (stored,) = graph.script("MATCH (key:ApiKey {id: $id}) RETURN properties(key) AS key", id=id)
    assert ana.secret[:-4] not in str(stored)


def test_nobody_hands_out_more_than_they_hold(load_world):
    world = load_world("company")
    dee, home = world.api("dee"), world.path(PAYABLES)
    issue(world, "dee", "ana")
    dee.call("agentCreate", handle="modest", home=home, writeScopes=["DEPARTMENT"])

    for actor in ("lee", "admin", "roamer", "bot"):
        with refused("FORBIDDEN"):
            issue(world, "dee", actor)
    with refused("FORBIDDEN"):
        dee.call("roleGrant", actor="dee", scope=world.path("acme"), role="READER")
    for more in ({"writeScopes": ["ORGANIZATION"]}, {"actsForUsers": True}):
        with refused("FORBIDDEN"):
            dee.call("agentCreate", handle="grand", home=home, **more)
        with refused("FORBIDDEN"):
            dee.call("agentUpdate", agent="modest", **more)
    assert dee.call("actor", "... on Agent { writeScopes actsForUsers }", handle="modest") == {
        "writeScopes": ["DEPARTMENT"],
        "actsForUsers": False,
    }


def test_an_actor_sees_who_issued_keys_in_its_name_and_a_colleague_does_not(load_world):
    world = load_world("company")
    id, ana = issue(world, "dee", "ana", name="laptop")

    keys = "keys { nodes { name createdBy { handle } } }"
    assert ana.call("viewer", f"actor {{ {keys} }}")["actor"]["keys"]["nodes"] == [
        {"name": "laptop", "createdBy": {"handle": "dee"}}
    ]
    assert world.api("rea").call("actor", keys, handle="ana") == {"keys": {"nodes": []}}
    with refused("NOT_FOUND"):
        world.api("rea").call("keyRevoke", id=id)


def test_a_change_of_role_holds_on_the_next_request(load_world):
    world = load_world("invoice_checks")
    ana = {"actor": "ana", "scope": world.path("acme/payables")}

    world.api("acme").call("roleUpdate", role="READER", **ana)
    assert world.recall("ana", at="acme/payables") == ["three"]
    with refused("FORBIDDEN", "WRITER"):
        world.remember("more", by="ana", scope="acme/payables")

    with refused("CONFLICT", "was not granted"):
        world.api("acme").call("roleRevoke", role="WRITER", **ana)
    world.api("acme").call("roleRevoke", role="READER", **ana)
    assert world.observe("ana", "acme/payables") == "NOT_FOUND"


def test_an_organization_keeps_an_admin(load_world):
    world = load_world("invoice_checks")
    admin, own = world.api("acme"), {"actor": "admin", "scope": world.path("acme"), "role": "ADMIN"}
    with refused("CONFLICT", "last admin"):
        admin.call("roleRevoke", **own)
    with refused("CONFLICT", "last admin"):
        admin.call("userDelete", user="admin")

    world.grant("ana", "acme", "ADMIN")
    admin.call("roleRevoke", **own)


def test_every_change_is_audited_with_ids_and_private_ones_only_for_their_owner(load_world):
    world = load_world("{scopes: [acme/ops], users: {ana: {acme/ops: WRITER}}}")
    shared = world.remember("shared", by="ana", scope="acme/ops", text="A secret plan.")
    world.remember("own", by="ana", scope="acme/ops", actor="ana")
    world.api("ana").call("revise", id=shared, text="A more secret plan.")
    world.retire("ana", "shared")
    world.restore("ana", "shared")
    world.forget("ana", "shared")

    log = world.api("acme").call("auditLog", "nodes { action targets actor { handle } }")["nodes"]

    assert [entry["action"] for entry in reversed(log)] == [
        *("organization.create", "scope.create", "user.create", "role.grant.writer", "key.create"),
        *(f"knowledge.{verb}" for verb in ("create", "revise", "retire", "restore", "forget")),
    ]
    assert log[0] == {"action": "knowledge.forget", "targets": [shared], "actor": {"handle": "ana"}}
    with refused("FORBIDDEN"):
        world.api("ana").call("auditLog")
