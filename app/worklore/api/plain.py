"""Most of an answer is values that are already at hand, and those need little of an executor.

A field is plain if it takes no arguments and waits for nothing, and all that is selected beneath it
is plain too. Such a field is read for all the objects of a list at once.
"""

from collections.abc import Awaitable, Callable, Hashable, Iterable, Sequence
from functools import cache, cached_property, partial
from itertools import repeat
from operator import attrgetter
from typing import Any, Self

import graphql
from graphql import GraphQLList, GraphQLObjectType
from strawberry.schema.schema_converter import GraphQLCoreConverter

from worklore.api import columns
from worklore.api.columns import Reader
from worklore.api.sizes import MeasuringExecutor
from worklore.core.errors import LimitExceeded

AT_HAND = "at hand"
"""In a field's metadata: a function of its source and the context that gives what its resolver
would, or raises if that has to be waited for."""

Readers = dict[Hashable, Reader | None]
"""By the identity of a document's nodes."""
_Getter = Callable[[Sequence[Any], Any], Iterable[Any]]
"""Takes a column of sources, and the context."""


class _Rest(list[Any]):
    """A list's selection, of which only these fields are still to be executed."""

    fields: Any


class PlainExecutor(MeasuringExecutor):
    """Reads plain fields directly. All else, errors too, goes the usual way."""

    _overflowed = False
    """A column has been too large. Each further one could waste as much work."""

    @cached_property
    def _readers(self) -> Readers:
        return {}

    @cached_property
    def _given_up(self) -> set[Reader]:
        return set()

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
        if column := self._column(parent_type, selection, (source,)):
            return column[0]
        return super().execute_field(parent_type, source, selection, *rest)

    def complete_iterable_value(
        self, item_type: Any, selection: Any, info: Any, path: Any, items: Any, position: Any
    ) -> Any:
        """Of objects that are partly plain, only the other fields are executed one by one."""
        usual, kind = super().complete_iterable_value, graphql.get_nullable_type(item_type)
        several = isinstance(kind, GraphQLObjectType) and isinstance(items, list) and len(items) > 1
        collected = (
            several and columns.are_objects(items) and self.collect_subfields(kind, selection)
        )
        if not (collected and (fields := collected.grouped_field_set)):
            return usual(item_type, selection, info, path, items, position)
        read = {name: self._column(kind, inner, items) for name, inner in fields.items()}
        rest = _Rest(selection)
        rest.fields = collected._replace(
            grouped_field_set={name: inner for name, inner in fields.items() if not read[name]}
        )
        begun = columns.rows(read, [column or [None] * len(items) for column in read.values()])
        others = usual(item_type, rest, info, path, items, position)
        return _joined_later(begun, others) if self.is_awaitable(others) else _joined(begun, others)

    def collect_subfields(self, kind: GraphQLObjectType, selection: Any) -> Any:
        if isinstance(selection, _Rest):
            return selection.fields
        return super().collect_subfields(kind, selection)

    def _column(
        self, parent: GraphQLObjectType, selection: Any, sources: Sequence[Any]
    ) -> Sequence[Any] | None:
        read = self._reader(parent, selection)
        if not read or read in self._given_up or self._overflowed:
            return None
        before = self.size
        try:
            return read(sources, self)
        except Exception as error:
            self.size = before  # the usual way meets it again, and reports it with its path
            self._given_up.add(read)
            self._overflowed = isinstance(error, LimitExceeded)
            return None

    def _reader(self, parent: GraphQLObjectType, selection: Any) -> Reader | None:
        key = (parent, *[id(details.node) for details in selection])
        if key not in self._readers:
            self._readers[key] = self._field(parent, selection)
        return self._readers[key]

    def _field(self, parent: GraphQLObjectType, selection: Any) -> Reader | None:
        name = selection[0].node.name.value
        field = self.schema.get_field(parent, name)
        if not (field and (get := _getters(parent).get(name))):
            return None
        if graphql.is_leaf_type(graphql.get_nullable_type(field.type)) and not _is_stored(field):
            # A resolver may make a large value, so each is measured before the next is made.
            return lambda sources, run: columns.one_by_one(
                field.type, get(sources, run.context_value), run
            )
        complete = self._value(field.type, selection)
        return complete and (lambda sources, run: complete([*get(sources, run.context_value)], run))

    def _value(self, kind: Any, selection: Any) -> Reader | None:
        present = graphql.get_nullable_type(kind)
        if graphql.is_leaf_type(present):
            return columns.leaves(kind)
        if isinstance(present, GraphQLList):
            member = self._value(present.of_type, selection)
            read = member and columns.lists(member)
        else:
            read = self._object(present, selection)
        return columns.nullable(read or columns.nothing) if kind is present else read

    def _object(self, kind: Any, selection: Any) -> Reader | None:
        if not isinstance(kind, GraphQLObjectType):
            return None
        selected = self.collect_subfields(kind, selection).grouped_field_set
        # Leaves last, so that little is wasted if a link turns out not to be at hand.
        names = sorted(selected, key=lambda name: selected[name][0].node.selection_set is None)
        fields = {name: read for name in names if (read := self._reader(kind, selected[name]))}
        return columns.objects(list(selected), fields) if 0 < len(fields) == len(selected) else None


def _joined(begun: Iterable[dict[str, Any]], others: Any) -> list[Any]:
    """An object with an error may have become null."""
    return [None if rest is None else row | rest for row, rest in zip(begun, others, strict=True)]


async def _joined_later(begun: Iterable[dict[str, Any]], others: Awaitable[Any]) -> list[Any]:
    return _joined(begun, await others)


def _is_stored(field: graphql.GraphQLField) -> bool:
    declared = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
    return not (declared and declared.base_resolver)


@cache
def _getters(parent: GraphQLObjectType) -> dict[str, _Getter]:
    getters: dict[str, _Getter] = {"__typename": partial(_each, lambda _: parent.name)}
    for name, field in parent.fields.items():
        declared = field.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
        if not declared or declared.extensions or field.args:
            continue
        if at_hand := declared.metadata.get(AT_HAND):
            getters[name] = partial(_each_in_context, at_hand)
        elif not (resolver := declared.base_resolver):
            getters[name] = partial(_each, attrgetter(declared.python_name))
        elif (resolver.self_parameter or resolver.root_parameter) and not (
            resolver.info_parameter or resolver.is_async
        ):
            getters[name] = partial(_each, resolver.wrapped_func)
    return getters


def _each(get: Callable[[Any], Any], sources: Sequence[Any], context: Any) -> Iterable[Any]:
    return map(get, sources)


def _each_in_context(
    get: Callable[..., Any], sources: Sequence[Any], context: Any
) -> Iterable[Any]:
    return map(get, sources, repeat(context))
