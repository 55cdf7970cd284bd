"""Completing GraphQL values a column at a time: one field of all the objects in a list."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, repeat
from types import NoneType
from typing import Any

import graphql
from graphql import GraphQLNonNull

from worklore.api.sizes import MeasuringExecutor

Reader = Callable[[Sequence[Any], MeasuringExecutor], Sequence[Any]]
"""From a column of values to what the answer holds for each."""

_TEXT = (graphql.GraphQLString, graphql.GraphQLID)


class Unusual(Exception):
    """A value that only the executor can deal with, or report."""


def nullable(read: Reader) -> Reader:
    def complete(values: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
        present = iter(read([value for value in values if value is not None], meter))
        return [None if value is None else next(present) for value in values]

    return complete


def lists(member: Reader) -> Reader:
    def complete(values: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
        if not all(map(isinstance, values, repeat((list, tuple)))):  # no other can be read twice
            raise Unusual
        members = iter(member([*chain.from_iterable(values)], meter))
        return [[*islice(members, len(one))] for one in values]

    return complete


def objects(names: Sequence[str], fields: Mapping[str, Reader]) -> Reader:
    """They are read in the order of `fields`, and answered in that of `names`."""

    def complete(sources: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
        if not are_objects(sources):
            raise Unusual
        found = {name: read(sources, meter) for name, read in fields.items()}
        return [*rows(names, [found[name] for name in names])]

    return complete


def are_objects(values: Sequence[Any]) -> bool:
    return not any(kind is NoneType or hasattr(kind, "__await__") for kind in {*map(type, values)})


def rows(names: Iterable[str], columns: Sequence[Sequence[Any]]) -> Iterator[dict[str, Any]]:
    return map(dict, map(zip, repeat(names), zip(*columns, strict=True)))


def nothing(values: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
    """For a type that is not plain. Its column still is, as long as it is all null."""
    if values:
        raise Unusual
    return values


def leaves(kind: Any) -> Reader:
    is_text = graphql.get_nullable_type(kind) in _TEXT

    def complete(values: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
        if is_text and set(map(type, values)) == {str}:
            meter.grow(sum(map(len, values)))
            return values
        return one_by_one(kind, values, meter)

    return complete


def one_by_one(kind: Any, values: Iterable[Any], meter: MeasuringExecutor) -> Sequence[Any]:
    required = isinstance(kind, GraphQLNonNull)
    coerce, measured = (kind.of_type if required else kind).coerce_output_value, meter.measured
    found = [None if value is None else measured(coerce(value)) for value in values]
    if required and None in found:
        raise Unusual
    return found
