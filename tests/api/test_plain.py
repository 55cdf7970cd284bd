"""Plain fields are read apart from the executor, and must answer exactly as it would."""

import asyncio
import json
import weakref
from enum import Enum
from inspect import isawaitable
from types import SimpleNamespace
from typing import Optional

import graphql
import pytest
import strawberry

from worklore.api import columns
from worklore.api.plain import AT_HAND, PlainExecutor
from worklore.core import limits
from worklore.core.collector import collector_paused


@strawberry.enum
class Colour(Enum):
    RED = "red"


@strawberry.type
class Leaf:
    name: str
    note: str | None = None
    colour: Colour = Colour.RED
    twin: Optional["Leaf"] = None

    @strawberry.field
    def initial(self) -> str | None:
        return self.name[0]

    @strawberry.field
    def repeated(self, times: int = 2) -> str:
        return self.name * times

    @strawberry.field
    async def later(self) -> str:
        return self.name

    @strawberry.field(metadata={AT_HAND: lambda leaf, context: context[leaf.name]})
    async def known(self) -> Optional["Leaf"]:
        return KNOWN[self.name]

    @strawberry.field(metadata={AT_HAND: lambda leaf, context: context[leaf.note]})
    async def unknown(self) -> Optional["Leaf"]:
        return self


KNOWN = {"elm": Leaf(name="wych"), "ash": None}


@strawberry.type
class Root:
    leaves: list[Leaf | None]
    promised: Leaf
    once: list[Leaf | None]
    groves: list[list[Leaf | None] | None]
    full: list[Leaf]
    mixed: list[Leaf | None]
    nothing: Leaf | None = None


SCHEMA = strawberry.Schema(Root)._schema


def answer(executor, query):
    async def run():
        promised = asyncio.get_running_loop().create_future()
        promised.set_result(Leaf(name="promised"))
        leaves = [Leaf(name="oak", note="old"), Leaf(name=""), Leaf(name=None), None]
        groves = [[], [Leaf(name="elm"), None, leaves[0]], None, (Leaf(name="ash"),)]
        full = [Leaf(name="elm", note="tall"), Leaf(name="ash")]
        lists = {"groves": groves, "full": full, "mixed": leaves[:3], "once": iter(leaves)}
        root = Root(leaves=leaves, promised=promised, **lists)
        result = executor.build(SCHEMA, graphql.parse(query), root, KNOWN).execute_operation()
        return (await result if isawaitable(result) else result).formatted

    return asyncio.run(run())


@pytest.mark.parametrize(
    "query",
    [
        "{ leaves { note colour } nothing { name } }",
        "{ leaves { name } }",
        "{ leaves { initial note } }",
        "{ leaves { __typename a: note b: note ... on Leaf { colour } } }",
        "{ leaves { note @skip(if: true) colour @include(if: true) } }",
        "{ leaves { note repeated later } }",
        "{ promised { name } other: promised { note @skip(if: true) } }",
        "{ once { name } }",
        "{ full { later note repeated colour } }",
        "{ full { note repeated initial } }",
        "{ full { note @skip(if: true) } }",
        "{ mixed { note name later initial } }",
        "{ mixed { note name repeated } }",
        "{ full { note twin { later } } nothing { later } }",
        "{ full { known { name } unknown { name } } }",
        "{ leaves { note @skip(if: true) } }",
        "{ groves { name note } }",
        "{ groves { a: initial ... on Leaf { a: initial __typename } } }",
    ],
)
def test_data_and_errors_are_the_executors_own(query):
    ours, theirs = (json.dumps(answer(one, query)) for one in (PlainExecutor, graphql.Executor))
    assert ours == theirs  # as text, so that the order of fields counts


def test_only_the_other_fields_of_a_partly_plain_list_reach_the_executor(monkeypatch):
    usual, reached = graphql.Executor.execute_field, []

    def noted(self, parent, source, selection, *rest):
        reached.append(selection[0].node.name.value)
        return usual(self, parent, source, selection, *rest)

    monkeypatch.setattr(graphql.Executor, "execute_field", noted)
    answer(PlainExecutor, "{ full { note known { name } twin { later } later } }")
    assert reached == ["full", "later", "later"]


def test_after_one_column_overflows_no_other_is_tried(monkeypatch):
    usual, tried = columns.one_by_one, []
    monkeypatch.setattr(columns, "one_by_one", lambda *given: tried.append(1) or usual(*given))
    monkeypatch.setattr(limits, "ANSWER_BYTES", 1)
    found = answer(PlainExecutor, "{ full { a: initial b: initial c: initial name later } }")
    assert "The answer is over" in found["errors"][0]["message"]
    assert len(tried) == 1


def test_a_variable_selects_fields_anew_in_each_request(operator):
    query = "query($all: Boolean!) { viewer { __typename environment @include(if: $all) } }"
    found = [set(operator.query(query, all=all)["viewer"]) for all in (False, True, False)]
    assert found == [{"__typename"}, {"__typename", "environment"}, {"__typename"}]


def test_a_finished_request_is_freed_without_the_collector():
    query, root = graphql.parse("{ nothing { repeated } }"), SimpleNamespace(nothing=Leaf(name="a"))
    executor = PlainExecutor.build(SCHEMA, query, root).fitted(None)
    assert executor.execute_operation().data == {"nothing": {"repeated": "aa"}}
    with collector_paused():
        alive = weakref.ref(executor)
        del executor
        assert alive() is None


def test_a_plain_selection_never_reaches_the_executor(monkeypatch):
    monkeypatch.delattr(graphql.Executor, "execute_field")

    assert answer(PlainExecutor, "{ leaves { note } }")["data"]["leaves"][0] == {"note": "old"}
