import pytest

from tests.support.api import refused


def create(world, caller, parent, level, slug):
    made = world.api(caller).call(
        "scopeCreate", "scope { path }", parent=world.path(parent), level=level, slug=slug
    )
    return world.plain(made["scope"]["path"])


def visible(world, caller):
    found = world.api(caller).call("scopes", "nodes { path }")
    return [world.plain(scope["path"]) for scope in found["nodes"]]


def test_a_role_shows_its_subtree_and_what_lies_above_but_nothing_beside(load_world):
    world = load_world("company")
    assert visible(world, "lee") == ["acme", "acme/legal"]
    assert visible(world, "rea") == [
        "acme",
        "acme/finance",
        "acme/finance/ap",
        "acme/finance/ap/payables",
    ]
    children = world.api("lee").call("scope", "children { totalCount }", path=world.path("acme"))
    assert children == {"children": {"totalCount": 1}}
    assert world.api("lee").call("scope", "id", path=world.path("acme/finance")) is None


def test_the_operator_sees_that_a_tenant_exists_and_nothing_in_it(load_world, operator):
    world = load_world("invoice_checks")
    selection = "nodes { path knowledge { totalCount } children { totalCount } }"
    tenants = operator.call("organizations", selection, first=1000)["nodes"]
    (acme,) = [tenant for tenant in tenants if tenant["path"] == world.path("acme")]
    assert acme["knowledge"] == acme["children"] == {"totalCount": 0}
    with refused("NOT_FOUND"):
        world.recall("operator", at="acme")
    with refused("FORBIDDEN"):
        world.api("acme").call("organizationCreate", slug="mine")


@pytest.mark.parametrize(
    ("parent", "level", "slug", "code"),
    [
        ("acme/legal", "WORKSPACE", "deeper", "INVALID_INPUT"),
        ("acme/finance/ap", "DEPARTMENT", "wider", "INVALID_INPUT"),
        ("acme", "ORGANIZATION", "another", "INVALID_INPUT"),
        ("acme", "WORKSPACE", "a/b", "INVALID_INPUT"),
        ("acme", "WORKSPACE", "..", "INVALID_INPUT"),
        ("acme", "WORKSPACE", f"scope_{0:032}", "INVALID_INPUT"),
        ("acme", "WORKSPACE", "legal", "CONFLICT"),
        ("platform", "WORKSPACE", "up", "FORBIDDEN"),
        ("globex", "WORKSPACE", "theirs", "NOT_FOUND"),
    ],
)
def test_the_tree_stays_strict(load_world, parent, level, slug, code):
    world = load_world(
        "{scopes: [acme/finance/ap/a, acme/legal, globex/a], groups: [acme/finance/ap]}"
    )
    with refused(code):
        create(world, "acme", parent, level, slug)


def test_scopes_with_like_names_do_not_see_each_other(load_world):
    slugs = ["ops", "ops-eu", "o_s", "op%", "op."]
    world = load_world(
        {
            "scopes": [f"acme/{slug}" for slug in slugs],
            "knowledge": {slug: {"scope": f"acme/{slug}"} for slug in slugs},
        }
    )
    for slug in slugs:
        assert world.recall("acme", at=f"acme/{slug}") == [slug]


def test_a_new_slug_moves_the_paths_beneath_and_keeps_knowledge_and_roles(load_world):
    world = load_world("company")
    world.remember("note", scope="acme/finance")
    with refused("FORBIDDEN"):
        world.api("dee").call("scopeUpdate", scope=world.path("acme/finance"), slug="money")

    world.api("acme").call("scopeUpdate", scope=world.path("acme/finance"), slug="money")

    assert world.recall("rea", at="acme/money/ap/payables") == ["note"]
    assert world.observe("rea", "acme/finance/ap/payables") == "NOT_FOUND"


def test_only_an_empty_scope_is_deleted(load_world):
    world = load_world("invoice_checks")
    world.remember("trial", by="acme@TEST", scope="acme/legal")
    with refused("CONFLICT", "not empty"):
        world.api("acme").call("scopeDelete", scope=world.path("acme/legal"))

    world.forget("acme@TEST", "trial")
    world.api("acme").call("scopeDelete", scope=world.path("acme/legal"))

    assert visible(world, "acme") == ["acme", "acme/payables"]


def test_only_a_production_key_changes_what_environments_share(load_world):
    world = load_world("invoice_checks")
    tester, legal = world.api("acme@TEST"), world.path("acme/legal")
    changes = {
        "scopeCreate": {"parent": world.path("acme"), "level": "WORKSPACE", "slug": "new"},
        "scopeDelete": {"scope": legal},
        "userCreate": {"handle": "new"},
        "userDelete": {"user": "lee"},
        "agentCreate": {"handle": "new", "home": legal},
        "roleGrant": {"actor": "ana", "scope": legal, "role": "READER"},
        "keyCreate": {"actor": "ana", "environment": "TEST"},
    }
    for mutation, input in changes.items():
        with refused("FORBIDDEN", "production key"):
            tester.call(mutation, **input)
