import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.workflows.builders import (
    configurations,
    definitions,
    edited,
    expenses,
    flow,
    keys,
    part,
    seeded,
    texts,
)
from worklore.core.errors import Conflict, InvalidInput
from worklore.core.values import parse
from worklore.workflows import Edit, StepKind, TaskContract, apply_edits, diff, merge

BASE = flow("a>b>c")


def after(*edits, base=BASE):
    return apply_edits(base, [parse(Edit, edit) for edit in edits])


def edge(key, source, target):
    return {"edge": {"key": key, "source": source, "target": target}}


def move(key, x):
    return {"place": {"key": key, "shape": {"x": x, "y": 0}}}


def conflict(base, ours, theirs):
    with pytest.raises(Conflict) as refusal:
        merge(base, ours, theirs)
    details = refusal.value.details
    return details["steps"], [(c["key"], c["reason"], c["fields"]) for c in details["conflicts"]]


def test_edits_may_come_in_any_order():
    result = after(move("d", 5), edge("e", "c", "d"), {"step": {"key": "d", "kind": "CODE"}})
    assert (part(result, "e").target, result.layout.shapes["d"].x) == ("d", 5)


def test_a_removal_takes_along_what_cannot_exist_without_it():
    removals = [{"remove": key} for key in ("check", "settle")]
    result = after(*removals, base=expenses())
    assert (keys(result.steps), result.edges) == (["start", "ok", "end"], ())
    assert "about" not in keys(result.elements)
    assert result.layout.shapes == result.layout.routes == {}
    assert part(after({"remove": "finance"}, base=expenses()), "check").lane is None


def test_an_edge_rewired_in_the_same_batch_outlives_its_old_step():
    assert keys(after({"remove": "b"}, edge("a>b", "a", "c")).edges) == ["a>b"]


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        ({}, "exactly one"),
        ({"remove": "x"}, r"edits\[0\].remove"),
        (move("x", 1), r"edits\[0\].place.key"),
        (edge("a", "a", "b"), "existing step"),
        (edge("e", "a", "x"), "not a step"),
    ],
)
def test_a_bad_edit_is_refused(edit, cause):
    with pytest.raises(InvalidInput, match=cause):
        after(edit)


def test_different_fields_of_one_step_merge():
    ours = edited(BASE, "b", name="Ours", settings={"p": {"x": 1}})
    merged = part(merge(BASE, ours, edited(BASE, "b", settings={"p": {"y": 2}})), "b")
    assert (merged.name, merged.settings) == ("Ours", {"p": {"x": 1, "y": 2}})


def test_overlapping_edits_name_the_steps_and_fields():
    ours, theirs = (edited(BASE, "b", name=n, settings={"p": n}) for n in ("one", "two"))
    assert conflict(BASE, ours, theirs) == (["b"], [("b", "BOTH_CHANGED", ["name", "settings.p"])])


def test_an_edit_against_a_removal_conflicts():
    found = conflict(BASE, edited(BASE, "b", name="x"), after({"remove": "b"}))
    assert found == (["b"], [("b", "CHANGED_AND_REMOVED", ["name"])])


def test_an_edge_to_a_removed_step_conflicts():
    found = conflict(BASE, after(edge("e", "a", "c")), after({"remove": "c"}))
    assert found == (["c"], [("e", "USES_REMOVED", ["target"])])


def test_two_different_steps_under_one_key_conflict():
    sides = (after({"step": {"key": "d", "kind": kind}}) for kind in ("CODE", "HUMAN"))
    assert conflict(BASE, *sides) == (["d"], [("d", "BOTH_ADDED", ["kind"])])


def test_edits_that_are_sound_only_apart_conflict():
    base = edited(BASE, "a", kind=StepKind.AGENT)
    ours = edited(base, "a", contract=TaskContract(task="Sort it"))
    assert conflict(base, ours, BASE) == (["a"], [("a", "INCOMPATIBLE", ["contract", "kind"])])

    base = edited(edited(BASE, "a", kind=StepKind.SUB_WORKFLOW), "b", kind=StepKind.SUB_WORKFLOW)
    sides = edited(base, "a", container="b"), edited(base, "b", container="a")
    assert conflict(base, *sides)[0] == ["a", "b"]


def test_an_edge_that_both_drew_is_not_doubled():
    merged = merge(BASE, after(edge("mine", "a", "c")), after(edge("yours", "a", "c")))
    assert keys(merged.edges) == ["a>b", "b>c", "mine"]


def test_layout_never_conflicts():
    ours = after(move("a", 1), move("c", 1))
    merged = merge(BASE, ours, after(move("a", 2), move("b", 2), {"remove": "c"}))
    assert {key: shape.x for key, shape in merged.layout.shapes.items()} == {"a": 1, "b": 2}


def changes_to(steps):
    def change(step, name, settings):
        return Edit(step=step.model_copy(update={"name": name, "settings": settings}))

    return st.builds(change, st.sampled_from(steps), texts, configurations)


def any_edits(base):
    some = st.sampled_from(keys(base.steps))
    raw = st.one_of(
        st.builds(edge, st.sampled_from(["new", "newer"]), some, some),
        st.builds(move, some, st.integers(0, 9)),
        st.fixed_dictionaries({"remove": st.sampled_from(keys(base.parts))}),
    )
    return st.lists(changes_to(base.steps) | raw.map(lambda edit: parse(Edit, edit)), max_size=3)


@seeded
@given(definitions(), st.data())
def test_merging_with_no_change_or_the_same_change_gives_that_change(base, data):
    side = apply_edits(base, data.draw(any_edits(base)))
    for ours, theirs in ((side, base), (base, side), (side, side)):
        merged = merge(base, ours, theirs)
        assert diff(side, merged).is_empty
        assert merged.layout == side.layout


@seeded
@given(definitions(), st.data())
def test_edits_to_different_steps_merge_as_if_made_in_turn(base, data):
    ours, theirs = (data.draw(st.lists(changes_to(base.steps[n::2]), max_size=3)) for n in (0, 1))
    merged = merge(base, apply_edits(base, ours), apply_edits(base, theirs))
    assert diff(apply_edits(base, ours + theirs), merged).is_empty


@seeded
@given(definitions(), st.data())
def test_a_merge_conflicts_both_ways_or_loses_no_edit(base, data):
    ours, theirs = (apply_edits(base, data.draw(any_edits(base))) for _ in range(2))
    try:
        merged = merge(base, ours, theirs)
    except Conflict as refusal:
        assert conflict(base, theirs, ours)[0] == refusal.details["steps"]
        return
    assert not diff(merged, merge(base, theirs, ours)).steps

    def effects(version):
        found = diff(base, version)
        return {
            *(("removed", gone.key) for gone in found.steps.removed + found.edges.removed),
            *(("joined", new.source, new.target) for new in found.edges.added),
            *((c.after.key, f.path) for c in found.steps.changed for f in c.fields),
        }

    assert effects(merged) == effects(ours) | effects(theirs)
