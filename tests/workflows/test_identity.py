from tests.workflows.builders import edited, expenses, flow, keys, part
from worklore.workflows import carry_identity, diff, map_text


def test_a_recreated_step_keeps_its_key_through_later_renaming_and_rewiring():
    first = flow("a>b>c")
    second = carry_identity(first, flow("a>new>c", new="b"))
    assert diff(first, second).is_empty

    third = carry_identity(second, flow("a>c>new", new="Renamed"))
    assert part(third, "b").name == "Renamed"
    changes = diff(second, third).steps
    assert (changes.added, changes.removed) == ((), ())

    on_canvas = edited(third, "b", name="Again", file_id=None)
    assert keys(carry_identity(on_canvas, flow("new")).steps) == ["b"]
    assert part(carry_identity(third, first), "b").file_id is None


def test_another_name_kind_or_neighbour_is_another_step():
    first = flow("a>b>c")
    for other in (
        flow("a>new>c"),
        flow("a>new c", new="b"),
        edited(flow("a>new>c", new="b"), "new", kind=part(expenses(), "check").kind),
    ):
        changes = diff(first, carry_identity(first, other)).steps
        assert (keys(changes.added), keys(changes.removed)) == (["new"], ["b"])


def test_an_ambiguous_match_is_not_guessed():
    twins = flow("a>b>z a>c>z", b="Check", c="Check")
    assert keys(carry_identity(twins, flow("a>n>z", n="Check")).steps) == ["a", "n", "z"]
    single = flow("a>b>z", b="Check")
    assert "b" not in keys(carry_identity(single, flow("a>m>z a>n>z", m="Check", n="Check")).steps)


def test_a_new_step_that_reuses_an_abandoned_id_gets_a_key_of_its_own():
    second = carry_identity(flow("a>b"), flow("a>new", new="b"))
    third = carry_identity(second, flow("a>new>b", new="b", b="Stranger"))
    assert [(step.key, step.name) for step in third.steps[1:]] == [("b", "b"), ("b_2", "Stranger")]
    assert keys(carry_identity(third, flow("a>new>b")).steps) == ["a", "b", "b_2"]


def test_a_tool_that_makes_up_every_id_anew_changes_only_the_process_id():
    first = expenses()
    ids = set(keys(first.parts)) - {"yes"}  # which is a label too
    renumbered = map_text(first, lambda text: f"id_{text}" if text in ids else text)
    changes = diff(first, carry_identity(first, renumbered))
    assert not changes.steps
    assert not changes.edges
    assert (changes.elements.added, changes.elements.removed) == ((), ())
    assert [f.field for change in changes.elements.changed for f in change.fields] == ["fileId"]


def test_rewiring_changes_edges_and_no_step():
    changes = diff(expenses(), expenses(('targetRef="end"', 'targetRef="check"')))
    assert not changes.steps
    assert [(c.after.key, c.fields[0].field) for c in changes.edges.changed] == [("f3", "target")]


def test_settings_are_compared_as_json():
    def differ(one, other):
        versions = (edited(flow("a"), "a", settings=settings) for settings in (one, other))
        return not diff(*versions).is_empty

    assert differ({"n": [1]}, {"n": [True]})
    assert differ({"n": None}, {})
    assert not differ({"n": 1}, {"n": 1.0})
