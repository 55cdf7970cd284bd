import pytest

from benchmarks.operations import fields, timing
from worklore.api.schema import executable


def test_the_benchmark_has_a_recipe_for_every_field_and_command(monkeypatch):
    assert {"recall", "remember", "worklore key create"} < timing.operations(executable).keys()

    monkeypatch.delitem(fields.RECIPES, "recall")
    with pytest.raises(LookupError, match=r"Add a recipe .*: recall\."):
        timing.operations(executable)
