from concurrent.futures import ThreadPoolExecutor
from itertools import product

import pytest

from tests.support.api import refused

PAYABLES = "acme/finance/ap/payables"
ONE_WORKSPACE = "{scopes: [acme/ops], users: {ana: {acme/ops: WRITER}}}"


def test_all_nine_combinations_reach_whom_they_should(load_world):
    world = load_world("company")
    scopes, audiences = ("platform", "acme", PAYABLES), ("ALL", "USER", "AGENT")
    for scope, about in product(scopes, audiences):
        world.remember(f"{scope} {about}", scope=scope, about=about)

    def reaching(scopes, *audiences):
        return {f"{scope} {about}" for scope, about in product(scopes, audiences)}

    assert set(world.recall("ana", at=PAYABLES)) == reaching(scopes, "ALL", "USER")
    assert set(world.recall("bot")) == reaching(scopes, "ALL", "AGENT")
    assert set(world.recall("bot for ana")) == reaching(scopes, *audiences)
    assert set(world.recall("gus", at="globex/payables")) == reaching(["platform"], "ALL", "USER")
    world.check()


def test_a_second_write_with_a_key_is_the_next_version(load_world):
    world = load_world(ONE_WORKSPACE)
    item = {"scope": world.path("acme/ops"), "key": "desk"}
    first = world.api("ana").remember("id", text="Desk 4.", **item)
    history = "id version versions { totalCount nodes { number text } }"

    second = world.api("ana").remember(history, text="Desk 9.", **item)

    assert (second["id"], second["version"]) == (first["id"], 2)
    assert second["versions"] == {
        "totalCount": 2,
        "nodes": [{"number": 2, "text": "Desk 9."}, {"number": 1, "text": "Desk 4."}],
    }


def test_two_users_with_one_key_each_get_their_own(load_world):
    world = load_world("company")
    for user in ("ana", "rea"):
        world.remember(user, by=user, scope=PAYABLES, actor=user, key="language")
    assert world.recall("ana", at=PAYABLES) == ["ana"]
    assert world.recall("rea", at=PAYABLES) == ["rea"]


@pytest.mark.parametrize("more", [{}, {"key": "k"}, {"session": "s"}, {"metadata": {"a": [1.5]}}])
def test_the_same_write_twenty_times_at_once_is_one_item(load_world, more):
    world = load_world(ONE_WORKSPACE)
    ana, item = world.api("ana"), {"scope": world.path("acme/ops"), "text": "Once.", **more}
    with ThreadPoolExecutor(20) as pool:
        stored = list(pool.map(lambda _: ana.remember("id version", **item), range(20)))
    assert stored == [{"id": stored[0]["id"], "version": 1}] * 20


def test_nothing_is_invalidated_by_a_guess(load_world):
    world = load_world(ONE_WORKSPACE)
    world.remember("employer", scope="acme/ops", text="Ana works at Acme")
    world.remember("topic", scope="acme/ops", text="Ana works on billing")
    assert world.recall("ana", at="acme/ops") == ["topic", "employer"]


@pytest.mark.parametrize(
    ("bad", "code", "saying"),
    [
        ({"text": " \n"}, "INVALID_INPUT", "items[2].text"),
        ({"text": "a\ud800"}, "INVALID_INPUT", "items[2].text"),
        ({"text": "a\0"}, "INVALID_INPUT", "items[2].text"),
        ({"text": "a" * 1_000_001}, "LIMIT_EXCEEDED", "items[2].text"),
        ({"key": "k" * 10_000}, "INVALID_INPUT", "items[2].key"),
        ({"tags": ["ok", ""]}, "INVALID_INPUT", "items[2].tags[1]"),
        ({"metadata": {"a": "\ud800"}}, "INVALID_INPUT", "items[2].metadata"),
        ({"confidence": 1.5}, "INVALID_INPUT", "items[2].confidence"),
        ({"observedAt": "2026-01-01T09:00"}, "INVALID_INPUT", "items[2].observedAt"),
        ({"kind": "LEARNING"}, "INVALID_INPUT", "items[2].kind"),
        ({"kind": "SKILL"}, "FORBIDDEN", "items[2]"),
        ({"session": "s", "runKey": "r"}, "INVALID_INPUT", "items[2]"),
        ({"scope": None}, "INVALID_INPUT", "items[2].scope"),
        ({"scope": "nowhere"}, "NOT_FOUND", "items[2].scope"),
        ({"actor": "admin"}, "FORBIDDEN", "items[2].actor"),
        ({"overrides": [f"item_{0:032}"]}, "NOT_FOUND", "items[2].overrides"),
    ],
    ids=lambda value: ascii(value)[:30],
)
def test_a_batch_with_one_bad_item_stores_nothing_and_names_it(load_world, bad, code, saying):
    world = load_world(ONE_WORKSPACE)
    items = [{"scope": world.path("acme/ops"), "text": f"Fine {n}."} for n in range(3)]
    items[2] |= bad
    with refused(code, saying):
        world.api("ana").call("remember", items=items)
    assert world.listed("ana", "acme/ops") == []


def test_text_comes_back_unchanged(load_world):
    world = load_world(ONE_WORKSPACE)
    texts = ["<|endoftext|>", "'}) DETACH DELETE n //", "🧾👩‍👩‍👧", "مرحبا بالعالم", " a\r\n\tb "]
    items = [{"scope": world.path("acme/ops"), "text": text} for text in texts]
    stored = world.api("ana").call("remember", "items { text }", items=items)["items"]
    assert [item["text"] for item in stored] == texts

    view = world.view("ana", "items { knowledge { text } }", "acme/ops", query=texts[0])
    assert {item["knowledge"]["text"] for item in view["items"]} == set(texts)


def test_an_agents_write_lands_as_the_design_says(load_world):
    world = load_world("company")

    def lands(caller, **item):
        selection = "scope { path } about actor { handle } private"
        found = world.api(caller).remember(selection, text="Noted.", **item)
        actor = found["actor"] and found["actor"]["handle"]
        return world.plain(found["scope"]["path"]), found["about"], actor, found["private"]

    assert lands("bot") == (PAYABLES, "AGENT", "bot", False)
    assert lands("bot", runKey="r") == (PAYABLES, "AGENT", "bot", True)
    assert lands("bot for ana") == ("acme", "USER", "ana", True)
    assert lands("bot for ana", session="s") == (PAYABLES, "USER", "ana", True)
    assert lands("sharer") == (PAYABLES, "ALL", None, False)
    assert lands("sharer", about="AGENT") == (PAYABLES, "AGENT", None, False)
    for caller, item in (("roamer", {}), ("bot", {"about": "ALL"})):
        with refused("INVALID_INPUT", "scope"):
            lands(caller, **item)
    with refused("FORBIDDEN", "write scope WORKSPACE"):
        lands("bot", about="ALL", scope=world.path(PAYABLES))
    with refused("FORBIDDEN", "at its home"):
        lands("roamer", scope=world.path("acme/legal"))
    with refused("INVALID_INPUT", "defaultWriteScope"):
        world.api("acme").call("agentUpdate", agent="bot", defaultWriteScope="ORGANIZATION")


def test_overrides_names_only_what_the_new_item_can_hide(load_world):
    world = load_world("company")
    world.remember("rule", scope="acme", kind="GUIDELINE")
    world.remember("skill", scope="acme", kind="SKILL")
    world.remember("near", scope=PAYABLES)
    world.remember("beside", scope="acme/legal")
    attempts = [
        ("acme", {"scope": PAYABLES}, "rule", "never hidden"),
        ("acme", {"scope": "acme"}, "near", "neither in its scope nor above"),
        ("acme", {"scope": PAYABLES}, "beside", "neither in its scope nor above"),
        ("acme", {"scope": "acme"}, "skill", "comes first, by kind"),
        ("acme", {"scope": PAYABLES, "document": "d"}, "skill", "hides nothing"),
        ("sharer", {}, "skill", "is reviewed"),
    ]
    for by, item, target, why in attempts:
        with refused("INVALID_INPUT", why):
            world.remember("new", by, overrides=[target], **item)
    with refused("NOT_FOUND"):
        world.remember("new", "ana", scope=PAYABLES, overrides=["beside"])


def test_a_scopes_guidelines_are_capped_even_when_written_at_once(load_world):
    world = load_world(ONE_WORKSPACE)
    admin = world.api("acme")

    def write(about):
        rule = {"scope": world.path("acme"), "kind": "GUIDELINE", "about": about}
        query = "mutation($input: RememberInput!) { remember(input: $input) { __typename } }"
        return admin.post(query, input={"items": [rule | {"text": "word " * 900}]})

    with ThreadPoolExecutor(3) as pool:
        answers = list(pool.map(write, ("ALL", "USER", "AGENT")))

    codes = [error["extensions"]["code"] for one in answers for error in one.get("errors", ())]
    assert codes == ["LIMIT_EXCEEDED"]


def test_a_thread_is_linked_in_the_order_written(load_world, graph):
    world = load_world(ONE_WORKSPACE)
    turn = {"scope": world.path("acme/ops"), "thread": "chat"}
    ids = []
    for texts in (["One.", "Two."], ["Three."], ["Four.", "Five."]):
        items = [turn | {"text": text} for text in texts]
        ids += world.api("ana").call("remember", "items { id }", items=items)["items"]

    chain = "MATCH (:Knowledge {id: $id})-[:FOLLOWS*]->(earlier) RETURN earlier.text AS text"
    found = graph.script(chain, id=ids[-1]["id"])
    assert [row["text"] for row in found] == ["Four.", "Three.", "Two.", "One."]


def test_fifty_items_cost_as_many_statements_as_five(load_world, statements):
    world = load_world(ONE_WORKSPACE)
    ana, scope = world.api("ana"), world.path("acme/ops")
    ana.call("viewer")
    fields = "id scope { path } author { handle } versions(first: 2) { nodes { knowledge { id } } }"
    counts = []
    for size in (5, 50):
        statements.clear()
        items = [{"scope": scope, "text": f"{n} of {size}", "thread": "t"} for n in range(size)]
        ana.call("remember", f"items {{ {fields} }}", items=items)
        ana.call("scope", f"knowledge(first: 100) {{ nodes {{ {fields} }} }}", path=scope)
        counts.append(len(statements))
    assert counts[0] == counts[1]
