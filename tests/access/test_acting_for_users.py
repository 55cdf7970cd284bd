from concurrent.futures import ThreadPoolExecutor

from tests.support.api import refused

PAYABLES = "acme/finance/ap/payables"


def guests(world):
    return [
        user["handle"] for user in world.api("acme").call("guests", "nodes { handle }")["nodes"]
    ]


def test_an_agent_that_names_no_user_gets_nobodys_memory(load_world):
    world = load_world("company")
    world.remember("hers", by="bot for ana")
    world.remember("for users", scope="acme", about="USER")
    world.remember("for agents", scope="acme", about="AGENT")

    assert world.recall("bot") == ["for agents"]
    assert set(world.recall("bot for ana")) == {"hers", "for users", "for agents"}
    assert set(world.recall("bot for rea")) == {"for users", "for agents"}
    assert set(world.recall("ana", at=PAYABLES)) == {"hers", "for users"}
    world.check()


def test_for_a_member_an_agent_stands_only_where_both_may_read(load_world):
    world = load_world("company")
    assert world.observe("bot for lee", PAYABLES) == "NOT_FOUND"
    assert world.observe("bot for lee", "acme/legal") == "NOT_FOUND"

    world.remember("his", by="bot for lee")
    assert world.recall("bot for lee", at="acme") == ["his"]


def test_a_guest_is_created_by_the_first_write_and_only_once(load_world):
    world = load_world("company")
    bot = world.api("bot for Zoë|42")
    assert world.recall("bot for Zoë|42") == []
    with refused("INVALID_INPUT"):
        bot.remember(text=" ")
    assert guests(world) == []

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: bot.remember(text=f"Preference {n}."), range(8)))

    assert guests(world) == ["Zoë|42"]
    assert len(bot.call("recall", "used")["used"]) == 8
    assert world.api("ana").call("actor", "id", handle="Zoë|42") is None
    with refused("INVALID_INPUT", "guest"):
        world.api("acme").call("keyCreate", actor="Zoë|42")


def test_a_guest_who_becomes_a_member_keeps_their_items(load_world):
    world = load_world("company")
    world.remember("taste", by="bot for zoe")
    world.api("acme").call("userUpdate", user="zoe", guest=False)
    world.facts.add_actor("zoe", "acme")
    world.grant("zoe", "acme/legal", "READER")
    assert world.recall("zoe", at="acme/legal") == ["taste"]


def test_the_header_is_refused_rather_than_ignored(load_world):
    world = load_world("company")
    for caller in ("sharer for ana", "rev for ana"):
        with refused("FORBIDDEN", "Worklore-User"):
            world.api(caller).call("viewer")
    for name in ("sharer", ""):
        with refused("INVALID_INPUT", "Worklore-User"):
            world.api("bot").acting_for(name).call("viewer")


def test_a_reviewer_previews_an_agent_without_its_private_items(load_world):
    world = load_world("company")
    world.remember("own", by="bot")
    world.remember("scratch", by="bot", session="s")
    world.remember("for agents", scope="acme", about="AGENT")
    world.remember("for users", scope="acme", about="USER")

    assert set(world.recall("rev", agent="bot", session="s")) == {"own", "for agents"}
    assert world.recall("rev", at=PAYABLES) == ["for users"]
    with refused("FORBIDDEN", "REVIEWER"):
        world.recall("ana", agent="bot")


def test_deleting_an_actor_destroys_what_was_kept_for_it_and_leaves_what_it_shared(
    load_world, graph, server
):
    world = load_world("company")
    private = [
        world.remember("own", by="ana", scope="acme", actor="ana"),
        world.remember("trial", by="ana@TEST", scope=PAYABLES, session="s"),
        world.remember("self", by="bot"),
    ]
    world.remember("shared", by="ana", scope=PAYABLES)

    world.api("acme").call("userDelete", user="ana")
    world.api("acme").call("agentDelete", agent="bot")
    server.upkeep.run_due()

    assert graph.script("MATCH (n:Knowledge) WHERE n.id IN $ids RETURN n.id", ids=private) == []
    assert world.listed("rev", PAYABLES) == ["shared"]
    with refused("UNAUTHENTICATED"):
        world.api("ana").call("viewer")
