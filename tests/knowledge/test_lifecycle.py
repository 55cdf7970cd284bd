from concurrent.futures import ThreadPoolExecutor

from tests.support.api import Refused, refused


def test_retiring_a_winner_brings_back_the_loser(load_world):
    world = load_world("invoice_checks")
    assert world.recall("ana", at="acme/payables") == ["three"]

    world.retire("ana", "three")
    assert world.recall("ana", at="acme/payables") == ["two"]
    world.check()

    world.restore("ana", "three")
    assert world.recall("ana", at="acme/payables") == ["three"]


def test_an_item_is_not_restored_over_one_that_took_its_key(load_world):
    world = load_world("invoice_checks")
    world.retire("ana", "three")
    four = world.remember("four", by="ana", scope="acme/payables", key="checks")
    with refused("CONFLICT", four):
        world.restore("ana", "three")


def test_an_expired_item_is_gone_at_once_and_its_loser_is_back(load_world, clock):
    world = load_world("invoice_checks")
    world.api("ana").call("revise", id=world.ids["three"], expiresAt=clock.after(minutes=1))
    assert world.recall("ana", at="acme/payables") == ["three"]

    clock.skip(seconds=61)

    assert world.recall("ana", at="acme/payables") == ["two"]
    assert world.listed("ana", "acme/payables") == []
    assert world.listed("ana", "acme/payables", {"statuses": ["EXPIRED"]}) == ["three"]
    world.api("ana").call("revise", id=world.ids["three"], expiresAt=None)
    assert world.recall("ana", at="acme/payables") == ["three"]


def test_session_and_run_items_expire_by_default(load_world, clock):
    world = load_world("invoice_checks")
    for name, binding in (("s", "session"), ("r", "runKey"), ("d", "document")):
        world.remember(name, by="ana", scope="acme/payables", **{binding: "x"})
    bound = {"session": "x", "runKey": "x", "documents": ["x"]}
    assert set(world.recall("ana", at="acme/payables", **bound)) == {"s", "r", "d", "three"}

    clock.skip(days=1, seconds=1)

    assert set(world.recall("ana", at="acme/payables", **bound)) == {"d", "three"}


def test_revising_changes_only_what_is_given_and_recall_follows(load_world):
    world = load_world("invoice_checks")
    id = world.remember(
        "note", scope="acme", text="Lunch is at noon.", tags=["a"], metadata={"n": 1}
    )
    revise, fields = world.api("acme").call, "knowledge { version text tags metadata }"

    assert revise("revise", fields, id=id, tags=["b"], text=None)["knowledge"] == {
        "version": 2,
        "text": "Lunch is at noon.",
        "tags": ["b"],
        "metadata": {"n": 1},
    }
    assert world.recall("ana", at="acme", query="midday meal")[0] == "note"
    assert revise("revise", fields, id=id, text="Dogs are welcome.", metadata=None)[
        "knowledge"
    ] == {
        "version": 3,
        "text": "Dogs are welcome.",
        "tags": ["b"],
        "metadata": None,
    }
    assert world.recall("ana", at="acme", query="pets")[0] == "note"


def test_of_concurrent_revisions_from_one_version_one_wins(load_world):
    world = load_world("invoice_checks")
    ana = world.api("ana")

    def revise(n):
        try:
            ana.call("revise", id=world.ids["three"], expectedVersion=1, text=f"Take {n}.")
        except Refused as refusal:
            return refusal.code
        return "OK"

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(revise, range(6))) == ["CONFLICT"] * 5 + ["OK"]


def test_history_is_paged(load_world):
    world = load_world("invoice_checks")
    for n in range(4):
        world.api("ana").call("revise", id=world.ids["three"], text=f"Take {n}.")
    pages, after, fields = [], "null", "nodes { number } pageInfo { hasNextPage endCursor }"
    for _ in range(3):
        selection = f"versions(first: 2, after: {after}) {{ {fields} }}"
        page = world.api("ana").node(world.ids["three"], "Knowledge", selection)["versions"]
        pages.append(([node["number"] for node in page["nodes"]], page["pageInfo"]["hasNextPage"]))
        after = f'"{page["pageInfo"]["endCursor"]}"'
    assert pages == [([5, 4], True), ([3, 2], True), ([1], False)]


def test_forgetting_leaves_no_text_in_the_graph_or_the_index(load_world, graph, server):
    world = load_world("invoice_checks")
    details = {"key": "zebra!key", "thread": "zebra!thread", "metadata": {"zebra!": 1}}
    id = world.remember("x", scope="acme", text="zebra! one", **details)
    world.api("acme").call("revise", id=id, text="zebra! two")
    assert "x" in world.recall("ana", at="acme")

    world.forget("acme", "x")

    assert world.recall("ana", at="acme") == ["two"]
    anywhere = """MATCH (n)
        WHERE any(name IN keys(n) WHERE toStringOrNull(n[name]) CONTAINS 'zebra!') RETURN n.id"""
    assert graph.script(anywhere) == []
    shelves = list(server.services.catalog._cache.values())
    assert id not in {item.id for shelf in shelves for item in shelf}
    world.check()


def test_forgetting_is_all_or_nothing(load_world):
    world = load_world("invoice_checks")
    with refused("FORBIDDEN"):
        world.api("ana").call("forget", ids=[world.ids["three"], world.ids["two"]])
    with refused("NOT_FOUND", "ids[1]"):
        world.api("ana").call("forget", ids=[world.ids["three"], "nonsense"])
    assert world.recall("ana", at="acme/payables") == ["three"]


def test_one_sentence_from_two_documents_is_two_items(load_world):
    world = load_world("invoice_checks")
    for name in ("a", "b"):
        world.remember(name, scope="acme/legal", text="Net 30.", source=f"{name}.pdf")
    world.forget("acme", "a")
    assert world.listed("lee", "acme/legal") == ["b"]
