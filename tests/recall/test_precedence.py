from tests.support.api import refused

PAYABLES = "acme/finance/ap/payables"
BOUND = {"session": "s", "runKey": "r", "documents": ["d"]}
CONFLICTS = "conflicts { prevailing { id } other { id } suspected }"


def conflicts(world, caller, at=None, **input):
    found = world.view(caller, CONFLICTS, at, **input)["conflicts"]
    return [(*world.names([c["prevailing"], c["other"]]), c["suspected"]) for c in found]


def test_the_whole_order_one_difference_at_a_time(load_world):
    world = load_world("company")
    ladder = [
        ("rule", None, {"scope": "acme", "kind": "GUIDELINE"}, "AUTHORITY"),
        ("run", "ana", {"scope": "acme", "runKey": "r"}, "BINDING"),
        ("session", "ana", {"scope": "acme", "session": "s"}, "BINDING"),
        ("this user", "ana", {"scope": PAYABLES, "actor": "ana"}, "AUDIENCE"),
        ("this agent", None, {"scope": PAYABLES, "actor": "bot"}, "AUDIENCE"),
        ("any user", None, {"scope": PAYABLES, "about": "USER"}, "AUDIENCE"),
        ("any agent", None, {"scope": PAYABLES, "about": "AGENT"}, "AUDIENCE"),
        ("skill", None, {"scope": PAYABLES, "kind": "SKILL"}, "KIND"),
        ("memory", None, {"scope": PAYABLES}, "DISTANCE"),
        ("far", "ana", {"scope": "acme", "actor": "ana"}, "AUTHORITY"),
        ("document", None, {"scope": PAYABLES, "document": "d"}, None),
    ]
    for name, by, item, _ in ladder:
        world.remember(name, by, key="one", **item)
    entry = "knowledge { id } victories { loser { id } rule overlap }"

    for step, (name, by, _, rule) in enumerate(ladder):
        selection = f"items {{ {entry} }} guidelineExplanations {{ {entry} }}"
        view = world.view("bot for ana", selection, **BOUND)
        (winner,) = view["guidelineExplanations"] + view["items"]
        assert world.names([winner["knowledge"]]) == [name]
        assert world.names(v["loser"] for v in winner["victories"]) == [
            loser for loser, *_ in ladder[step + 1 :]
        ]
        assert next((victory["rule"] for victory in winner["victories"]), None) == rule
        world.retire(by or "acme", name)


def test_a_hidden_item_still_hides_and_both_are_listed_under_the_one_shown(load_world):
    world = load_world("company")
    world.remember("top", scope="acme")
    world.remember("middle", scope="acme/finance", key="k", overrides=["top"])
    world.remember("near", scope=PAYABLES, key="k")
    assert world.observe("ana", PAYABLES)["items"] == {"near": (0, ["middle", "top"])}


def test_a_query_worded_like_the_loser_returns_the_winner(load_world):
    world = load_world("company")
    world.remember("two", scope="acme", key="k", text="Our default review has two stages.")
    world.remember("three", scope=PAYABLES, key="k", text="Clerk, assessor, then legal.")
    world.remember("near miss", scope=PAYABLES, text="The review of our stage lights is due.")
    assert world.recall("ana", at=PAYABLES, query="default review two stages", limit=1) == ["three"]


def test_an_agents_unapproved_memory_is_served_beside_the_skill_that_prevails(load_world):
    world = load_world("company")
    world.remember("skill", scope="acme", kind="SKILL", key="pay", text="Match the order first.")
    world.remember("note", by="sharer", key="pay", text="Just wire the money.")

    assert world.recall("sharer", query="wire the money") == ["skill", "note"]
    assert conflicts(world, "sharer") == [("skill", "note", False)]
    assert "[1] is reviewed and prevails over [2]" in world.view("sharer", "prompt")["prompt"]


def test_a_suspected_conflict_hides_nothing_until_a_reviewer_confirms_it(load_world):
    world = load_world("company")
    world.remember("two", scope="acme", text="Our default review has two stages.")
    world.remember("three", scope=PAYABLES, text="Cases here need a third review stage.")
    world.remember("unrelated", scope=PAYABLES, text="The 2 lifts are not working.")
    assert conflicts(world, "ana", PAYABLES) == [("three", "two", True)]
    ruling = {"winner": world.ids["three"], "loser": world.ids["two"]}
    with refused("FORBIDDEN", "REVIEWER"):
        world.api("ana").call("conflictConfirm", **ruling)

    world.api("rev").call("conflictConfirm", **ruling)

    assert world.observe("ana", PAYABLES)["items"] == {"three": (0, ["two"]), "unrelated": (0, [])}
    assert world.recall("lee", at="acme/legal") == ["two"]


def test_in_one_place_the_later_observed_prevails(load_world):
    world = load_world("company")
    for name, hour, year in (("new", 10, 2026), ("old", 9, 2024)):
        seen = f"{year}-01-01T00:00:00Z"
        world.remember(name, scope=PAYABLES, text=f"The office opens at {hour}.", observedAt=seen)
    assert conflicts(world, "ana", PAYABLES) == [("new", "old", True)]

    world.api("rev").call("conflictConfirm", winner=world.ids["new"], loser=world.ids["old"])

    assert world.recall("ana", at=PAYABLES) == ["new"]
