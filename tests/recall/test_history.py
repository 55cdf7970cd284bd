from copy import deepcopy

from tests.support import oracle
from tests.support.api import refused

PAYABLES = "acme/payables"
CHANGES = "nodes { kind knowledge { id } before { text } after { text } }"


def changes(world, **times):
    found = world.api("ana").call("viewChanges", CHANGES, scope=world.path(PAYABLES), **times)
    return [
        (
            c["kind"],
            *world.names([c["knowledge"]]),
            *(v and v["text"] for v in (c["before"], c["after"])),
        )
        for c in found["nodes"]
    ]


def test_every_earlier_view_can_be_had_again(load_world, clock):
    world = load_world("invoice_checks")
    steps = [
        lambda: world.remember("own", by="ana", scope=PAYABLES, actor="ana", key="checks"),
        lambda: world.retire("ana", "own"),
        lambda: world.remember("three", by="ana", scope=PAYABLES, key="checks", text="Now four."),
        lambda: world.retire("ana", "three"),
        lambda: world.restore("ana", "own"),
        lambda: world.remember("rule", scope="acme", kind="GUIDELINE", key="checks"),
    ]
    past = []
    for step in steps:
        past.append((clock.after(), deepcopy(world.facts.items)))
        step()

    for moment, items in past:
        world.facts.items = items
        for caller, scope in world.standpoints():
            expected = oracle.expect(world.facts, caller, scope)
            assert world.observe(caller, scope, asOf=moment) == expected, (caller, scope)


def test_the_past_is_searched_by_its_own_text_and_listed_with_its_own_status(load_world, clock):
    world = load_world("invoice_checks")
    id = world.remember("note", scope=PAYABLES, text="Dogs are welcome.", tags=["old"])
    world.remember("brief", scope=PAYABLES, expiresAt=clock.after(hours=1))
    then = clock.after()
    world.api("ana").call("revise", id=id, text="Lunch is at noon.", tags=[])
    world.retire("ana", "note")
    world.remember("later", scope=PAYABLES)
    clock.skip(hours=2)

    assert world.recall("ana", at=PAYABLES, query="pets", asOf=then)[0] == "note"
    selection = f'knowledge(asOf: "{then}") {{ nodes {{ id status version tags }} }}'
    nodes = world.api("ana").call("scope", selection, path=world.path(PAYABLES))["knowledge"][
        "nodes"
    ]
    assert world.names(nodes) == ["brief", "note", "three"]
    assert nodes[0]["status"] == "ACTIVE"
    assert nodes[1] == {"id": id, "status": "ACTIVE", "version": 1, "tags": ["old"]}
    assert world.recall("ana", at=PAYABLES) == ["later", "three"]


def test_the_past_holds_nothing_forgotten_and_grants_no_access(load_world, clock):
    world = load_world("invoice_checks")
    then = clock.after()
    world.forget("ana", "three")
    assert world.recall("ana", at=PAYABLES, asOf=then) == ["two"]

    world.api("acme").call("roleRevoke", actor="ana", scope=world.path(PAYABLES), role="WRITER")
    assert world.observe("ana", PAYABLES, asOf=then) == "NOT_FOUND"


def test_an_item_applies_only_in_its_period(load_world, clock):
    world = load_world("invoice_checks")
    period = {"validFrom": clock.after(days=1), "validUntil": clock.after(days=2)}
    world.remember("freeze", scope=PAYABLES, overrides=["three"], **period)
    assert world.recall("ana", at=PAYABLES, asOf=clock.after(hours=30)) == ["freeze"]

    seen = []
    for _ in range(3):
        seen += world.recall("ana", at=PAYABLES)
        assert world.listed("ana", PAYABLES) == ["freeze", "three"]
        clock.skip(hours=25)

    assert seen == ["three", "freeze", "three"]
    with refused("INVALID_INPUT", "validUntil"):
        world.api("ana").call("revise", id=world.ids["freeze"], validFrom=clock.after(days=9))


def test_what_changed_in_a_view(load_world, clock):
    world = load_world("invoice_checks")
    id = world.remember("note", scope="acme", text="Before.")
    world.remember("steady", scope="acme")
    start = clock.after()
    world.api("acme").call("revise", id=id, text="After.")
    middle = clock.after()
    world.retire("ana", "three")
    world.remember("beside", scope="acme/legal")

    assert changes(world, since=start, until=middle) == [("REVISED", "note", "Before.", "After.")]
    assert changes(world, since=middle) == [
        ("REMOVED", "three", "Invoices pass three checks.", None),
        ("ADDED", "two", None, "Invoices pass two checks."),
    ]
    with refused("INVALID_INPUT", "swap"):
        changes(world, since=middle, until=start)
