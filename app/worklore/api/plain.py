"""Most of an answer is values that are already at hand, and those need little of an executor.

A field is plain if it takes neither arguments nor `Info`, and all that is selected beneath it is
plain too. Such a field is read a column at a time: for all the objects of a list at once.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property
from itertools import chain, islice, repeat
from operator import attrgetter
from types import NoneType
from typing import Any, Self

import graphql
from graphql import GraphQLList, GraphQLNonNull, GraphQLObjectType
from strawberry.schema.schema_converter import GraphQLCoreConverter

from worklore.api.sizes import MeasuringExecutor

Reader = Callable[[Sequence[Any], MeasuringExecutor], Sequence[Any]]
"""From a column of values to what the answer holds for each."""
Readers = dict[Hashable, Reader | None]
"""By the identity of a document's nodes."""

_TEXT = (graphql.GraphQLString, graphql.GraphQLID)


class _Unusual(Exception):
    """A value that only the executor can deal with, or report."""


class PlainExecutor(MeasuringExecutor):
    """Reads plain fields directly. All else, errors too, goes the usual way."""

    @cached_property
    def _readers(self) -> Readers:
        return {}

    def fitted(self, shared: Readers | None) -> Self:
        """Runs of one document may share their readers, if no variable selects its fields."""
        if shared is not None:
            self._readers = shared
        # Only an async `is_type_of` uses them. They form a cycle, which would keep the whole
        # request in memory until the collector ran.
        self.async_helpers = None  # type: ignore[assignment]
        return self

    def execute_field(
        self, parent_type: GraphQLObjectType, source: Any, selection: Any, *rest: Any
    ) -> Any:
        if read := self._reader(parent_type, selection):
            before = self.size
            try:
                return read((source,), self)[0]
            except Exception:
                self.size = before  # the usual way meets it again, and reports it with its path
        return super().execute_field(parent_type, source, selection, *rest)

    def _reader(self, parent: GraphQLObjectType, selection: Any) -> Reader | None:
        key = (parent, *[id(details.node) for details in selection])
        if key not in self._readers:
            self._readers[key] = self._field(parent, selection)
        return self._readers[key]

    def _field(self, parent: GraphQLObjectType, selection: Any) -> Reader | None:
        name = selection[0].node.name.value
        if not (
            (get := _getters(parent).get(name)) and (field := self.schema.get_field(parent, name))
        ):
            return None
        kind = graphql.get_nullable_type(field.type)
        if isinstance(get, attrgetter) or not graphql.is_leaf_type(kind):
            complete = self._value(field.type, selection)
            return complete and (lambda sources, meter: complete([*map(get, sources)], meter))
        # A resolver may make a large value, so each is measured before the next is made.
        return lambda sources, meter: _one_by_one(field.type, map(get, sources), meter)

    def _value(self, kind: Any, selection: Any) -> Reader | None:
        present = graphql.get_nullable_type(kind)
        if graphql.is_leaf_type(present):
            return _leaves(kind)
        if isinstance(present, GraphQLList):
            member = self._value(present.of_type, selection)
            read = member and _lists(member)
        else:
            read = self._object(present, selection)
        return read and (_nullable(read) if kind is present else read)

    def _object(self, kind: Any, selection: Any) -> Reader | None:
        if not isinstance(kind, GraphQLObjectType):
            return None
        selected = self.collect_subfields(kind, selection).grouped_field_set
        fields = [read for inner in selected.values() if (read := self._reader(kind, inner))]
        return _objects(list(selected), fields) if 0 < len(fields) == len(selected) else None


def _nullable(read: Reader) -> Reader:
    def complete(values: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
        present = iter(read([value for value in values if value is not None], meter))
        return [None if value is None else next(present) for value in values]

    return complete


def _lists(member: Reader) -> Reader:
    def complete(lists: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
        if not all(map(isinstance, lists, repeat((list, tuple)))):  # no other can be read twice
            raise _Unusual
        members = iter(member([*chain.from_iterable(lists)], meter))
        return [[*islice(members, len(one))] for one in lists]

    return complete


def _objects(names: Sequence[str], fields: Sequence[Reader]) -> Reader:
    def complete(sources: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
        for kind in set(map(type, sources)):
            if kind is NoneType or hasattr(kind, "__await__"):
                raise _Unusual
        rows = zip(*[read(sources, meter) for read in fields], strict=True)
        return [*map(dict, map(zip, repeat(names), rows))]

    return complete


def _leaves(kind: Any) -> Reader:
    is_text = graphql.get_nullable_type(kind) in _TEXT

    def complete(values: Sequence[Any], meter: MeasuringExecutor) -> Sequence[Any]:
        if is_text and set(map(type, values)) == {str}:
            meter.grow(sum(map(len, values)))
            return values
        return _one_by_one(kind, values, meter)

    return complete


def _one_by_one(kind: Any, values: Iterable[Any], meter: MeasuringExecutor) -> Sequence[Any]:
    required = isinstance(kind, GraphQLNonNull)
    coerce, measured = (kind.of_type if required else kind).coerce_output_value, meter.measured
    leaves = [None if value is None else measured(coerce(value)) for value in values]
    if required and None in leaves:
        raise _Unusual
    return leaves


@cache
def _getters(parent: GraphQLObjectType) -> dict[str, Callable[[Any], Any]]:
    getters: dict[str, Callable[[Any], Any]] = {"__typename": lambda _: parent.name}
    for name, field in parent.fields.items():
        declared = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
        if not declared or declared.extensions or field.args:
            continue
        if not (resolver := declared.base_resolver):
            getters[name] = attrgetter(declared.python_name)
        elif resolver.self_parameter and not (resolver.info_parameter or resolver.is_async):
            getters[name] = resolver.wrapped_func
    return getters
