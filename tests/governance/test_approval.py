import pytest

from tests.support.api import refused

STORY = """
scopes: [acme/finance/payables, acme/legal]
users:
  ana: {acme/finance/payables: WRITER}
  rev: {acme/finance: REVIEWER}
agents:
  bot: {home: acme/finance/payables, writeScopes: [WORKSPACE, DEPARTMENT, AGENT]}
"""
WAITS = "id status text proposal { id kind state }"
HERE = "acme/finance"


@pytest.fixture
def world(load_world):
    return load_world(STORY)


def share(world, text, **more):
    return world.api("bot").remember(WAITS, scope=world.path(HERE), about="ALL", text=text, **more)


def decide(world, item, approve=True, **more):
    return world.api("rev").call(
        "proposalDecide", proposal=item["proposal"]["id"], approve=approve, **more
    )


def served(world, **input):
    view = world.view("ana", "items { knowledge { text } }", HERE, **input)
    return [item["knowledge"]["text"] for item in view["items"]]


def listed(world, caller, status):
    query = """query($path: String!, $status: KnowledgeStatus!) {
      scope(path: $path) { knowledge(filter: {statuses: [$status]}) { totalCount } } }"""
    found = world.api(caller).query(query, path=world.path(HERE), status=status)
    return found["scope"]["knowledge"]["totalCount"]


def test_an_agents_wide_write_waits_and_keeps_its_id(world, clock):
    item = share(world, "Close on Fridays.")
    assert (item["status"], item["proposal"]["state"]) == ("PENDING", "OPEN")
    assert share(world, "Close on Fridays.") == item
    assert served(world) == []
    assert world.api("ana").node(item["id"], "Knowledge", "id") is None
    assert [listed(world, who, "PENDING") for who in ("ana", "bot", "rev")] == [0, 1, 1]
    for change in ("retire", "restore", "revise"):
        with refused("CONFLICT", "pending"):
            world.api("rev").call(change, id=item["id"])
    seen = world.api("rev").node(
        item["proposal"]["id"], "Proposal", "evaluation { newScopes { id } }"
    )
    assert len(seen["evaluation"]["newScopes"]) == 2

    waiting = clock().isoformat()
    decide(world, item)

    assert world.api("ana").node(item["id"], "Knowledge", "status version unreviewed") == {
        "status": "ACTIVE",
        "version": 1,
        "unreviewed": False,
    }
    assert served(world) == ["Close on Fridays."]
    assert served(world, asOf=waiting) == []
    assert share(world, "Close on Fridays.")["status"] == "ACTIVE"


def test_writing_a_key_again_replaces_the_write_that_waits(world):
    first = share(world, "Monday.", key="day")
    assert share(world, "Monday.", key="day") == first
    items = [
        {"scope": world.path(HERE), "about": "ALL", "key": "day", "text": text}
        for text in ("Tuesday.", "Friday.")
    ]
    overtaken, last = world.api("bot").call("remember", f"items {{ {WAITS} }}", items=items)[
        "items"
    ]

    assert (overtaken, last["text"], listed(world, "rev", "PENDING")) == (last, "Friday.", 1)
    with refused("CONFLICT", "withdrawn"):
        decide(world, first)
    decide(world, last)
    assert served(world) == ["Friday."]

    revision = share(world, "Saturday.", key="day")
    decide(world, share(world, "Sunday.", key="day"))
    state = world.api("rev").node(revision["proposal"]["id"], "Proposal", "state")
    assert (state, served(world)) == ({"state": "WITHDRAWN"}, ["Sunday."])


def test_a_rejected_item_is_never_served_and_can_be_forgotten(world):
    item = share(world, "Skip the checks.")
    decide(world, item, approve=False)
    assert [listed(world, who, "REJECTED") for who in ("ana", "bot")] == [0, 1]
    assert served(world) == []

    world.api("bot").call("forget", ids=[item["id"]])
    assert world.api("rev").node(item["proposal"]["id"], "Proposal", "text") == {"text": None}


def test_every_change_to_a_live_item_waits(world):
    id = world.remember("day", "rev", scope=HERE, key="day", text="Monday.")
    bot = world.api("bot")

    revision = share(world, "Friday.", key="day")
    assert (revision["id"], revision["status"], served(world)) == (id, "PENDING", ["Monday."])
    decide(world, revision)
    for change, given, after in (
        ("revise", {"text": "Sunday."}, ["Sunday."]),
        ("retire", {}, []),
        ("restore", {}, ["Sunday."]),
    ):
        before = served(world)
        asked = bot.call(change, f"knowledge {{ {WAITS} }}", id=id, **given)["knowledge"]
        assert (asked["status"], served(world)) == ("PENDING", before)
        decide(world, asked)
        assert served(world) == after
    with refused("POLICY_VIOLATION", "cannot be undone"):
        bot.call("forget", ids=[id])


def test_rules_choose_by_level_kind_and_writer(world):
    def set_rules(scope, rules):
        settings = {"approvalRules": rules}
        world.api("acme").call("policySet", scope=world.path(scope), settings=settings)

    set_rules("acme", [])
    assert share(world, "At once.")["status"] == "ACTIVE"
    set_rules(HERE, [{"kinds": ["SKILL"], "writers": ["USER"]}])
    for kind, status in (("MEMORY", "ACTIVE"), ("SKILL", "PENDING")):
        written = world.api("rev").remember("status", scope=world.path(HERE), kind=kind, text="So.")
        assert written["status"] == status


def test_a_given_item_can_be_proposed_by_one_who_could_not_write_it(world):
    given = {"scope": world.path(HERE), "kind": "SKILL", "text": "Match.", "metadata": {"a": 1}}
    selection = "items { status proposal { id reason details { metadata } } }"
    (item,) = world.api("ana").call("knowledgePropose", selection, items=[given], reason="Works.")[
        "items"
    ]
    assert (item["status"], item["proposal"]["details"]) == ("PENDING", {"metadata": {"a": 1}})
    decide(world, item, text="Match the order.")
    assert served(world) == ["Match the order."]
