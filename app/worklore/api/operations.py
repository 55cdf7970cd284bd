"""From a query's text to an operation that is valid, and small enough to run."""

import asyncio
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import graphql
from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    FragmentSpreadNode,
    GraphQLError,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
)

from worklore.api.plain import Readers
from worklore.api.schema import executable
from worklore.api.sizes import require_short_lists
from worklore.core import limits
from worklore.core.errors import InvalidInput, LimitExceeded
from worklore.telemetry import Call

ROOT_COST = 500
"""What a top-level field costs before its answer, since each may be a search or a commit."""
LIST_GUESS = 10
"""The assumed length of a list that no argument bounds."""
_CACHED_CHARACTERS = 8_000


class Malformed(Exception):
    """The document does not parse, or is not valid against the schema."""

    def __init__(self, errors: list[GraphQLError]) -> None:
        self.errors = errors


@dataclass(frozen=True, slots=True)
class _Field:
    """What a selected field's cost depends on."""

    name: str
    sizes: tuple[graphql.ValueNode, ...]
    """Its `first` or `input` argument."""
    default_size: int | None
    is_list: bool
    children: tuple["_Field", ...]


@dataclass(frozen=True, slots=True)
class Operation:
    document: DocumentNode
    definition: OperationDefinitionNode
    fields: tuple[_Field, ...]
    readers: Readers | None
    """For all its runs to share. None if a directive may select other fields each time."""

    def check_lists(self, variables: Mapping[str, Any]) -> None:
        for declared in self.definition.variable_definitions or ():
            name = declared.variable.name.value
            type = graphql.type_from_ast(executable, declared.type)
            require_short_lists(variables.get(name), type, name)

    def describe(self, call: Call) -> None:
        names = {field.name for field in self.fields}
        call.kind = self.definition.operation.value
        call.field = names.pop() if len(names) == 1 else "several"


async def prepared(query: str, name: str | None, variables: Mapping[str, Any]) -> Operation:
    """A long query is read on a thread, so that other tenants' requests go on meanwhile."""
    if len(query) > _CACHED_CHARACTERS:
        return await asyncio.to_thread(prepare, query, name, variables)
    return prepare(query, name, variables)


def prepare(query: str, name: str | None, variables: Mapping[str, Any]) -> Operation:
    if len(query) > limits.QUERY_CHARACTERS:
        raise LimitExceeded(
            f"The query has over {limits.QUERY_CHARACTERS:,} characters. Send data as variables."
        )
    # A quote means a literal, and so a tenant's text, which must not outlive being forgotten.
    reusable = len(query) <= _CACHED_CHARACTERS and not ('"' in query and "mutation" in query)
    operation = (_compile if reusable else _compile.__wrapped__)(query, name)
    defaults = {
        variable.variable.name.value: graphql.value_from_ast_untyped(variable.default_value)
        for variable in operation.definition.variable_definitions or ()
        if variable.default_value
    }
    values = {**defaults, **variables}
    cost = sum(ROOT_COST + _cost(field, values, False) for field in operation.fields)
    if cost > limits.QUERY_COST:
        raise LimitExceeded(
            f"This operation could return {cost:,} values, and the limit is "
            f"{limits.QUERY_COST:,}. Lower `first` or `limit`, or nest fewer lists."
        )
    return operation


@lru_cache(maxsize=512)
def _compile(query: str, name: str | None) -> Operation:
    try:
        document = graphql.parse(query, max_tokens=limits.QUERY_TOKENS)
        _check_size(document)
        errors = graphql.validate(executable, document, max_errors=20)
    except RecursionError:
        raise LimitExceeded("The query nests too deep. Flatten it.") from None
    except GraphQLError as error:
        if "Parsing aborted" in error.message:
            raise LimitExceeded(
                f"{error.message} Flatten it, and send data as variables."
            ) from None
        errors = [error]
    if errors:
        raise Malformed(errors)
    definition = graphql.get_operation_ast(document, name)
    if definition is None:
        raise InvalidInput("Name one of the document's operations.", field="operationName")
    root = executable.get_root_type(definition.operation)
    fields = _Walk(document).fields(definition.selection_set, root, 1)
    return Operation(document, definition, fields, None if "@" in query else {})


def forget_compiled() -> None:
    """A query may hold a tenant's text as a literal."""
    _compile.cache_clear()


def _check_size(document: DocumentNode) -> None:
    """Before validation, whose cost grows with the square of the fields."""
    selections = aliases = 0
    pending = [getattr(node, "selection_set", None) for node in document.definitions]
    while pending:
        if selection_set := pending.pop():
            selections += len(selection_set.selections)
            aliases += sum(bool(getattr(node, "alias", None)) for node in selection_set.selections)
            pending += [getattr(node, "selection_set", None) for node in selection_set.selections]
    if selections > limits.QUERY_FIELDS:
        raise LimitExceeded(f"The query has over {limits.QUERY_FIELDS:,} fields. Split it.")
    if aliases > limits.QUERY_ALIASES:
        raise LimitExceeded(f"The query has over {limits.QUERY_ALIASES} aliases. Split it.")


class _Walk:
    """Spells fragments out, and gives up as soon as the result is too deep or too large."""

    def __init__(self, document: DocumentNode) -> None:
        self._fragments = {
            node.name.value: node
            for node in document.definitions
            if isinstance(node, FragmentDefinitionNode)
        }
        self._left = 10 * limits.QUERY_FIELDS

    def fields(
        self, selection_set: SelectionSetNode, parent: Any, depth: int
    ) -> tuple[_Field, ...]:
        if depth > limits.QUERY_DEPTH:
            raise LimitExceeded(f"The query nests over {limits.QUERY_DEPTH} deep. Flatten it.")
        self._left -= len(selection_set.selections)
        if self._left < 0:
            raise LimitExceeded("The query's fragments multiply into too many fields. Use fewer.")
        found: list[_Field] = []
        for node in selection_set.selections:
            if isinstance(node, FieldNode):
                found.append(self._field(node, parent, depth))
                continue
            fragment = (
                self._fragments[node.name.value] if isinstance(node, FragmentSpreadNode) else node
            )
            assert isinstance(fragment, InlineFragmentNode | FragmentDefinitionNode)
            on = fragment.type_condition
            within = executable.get_type(on.name.value) if on else parent
            found += self.fields(fragment.selection_set, within, depth)
        return tuple(found)

    def _field(self, node: FieldNode, parent: Any, depth: int) -> _Field:
        declared = executable.get_field(parent, node.name.value)
        if not (declared and node.selection_set):
            return _Field(node.name.value, (), None, False, ())
        named = graphql.get_named_type(declared.type)
        sized = declared.args.keys() & {"first", "input"}
        is_list = graphql.is_list_type(graphql.get_nullable_type(declared.type))
        return _Field(
            name=node.name.value,
            sizes=tuple(given.value for given in node.arguments or () if given.name.value in sized),
            default_size=20 if sized else None,
            # Validation bounds how deep introspection goes, and the schema bounds its lists.
            is_list=is_list and not graphql.is_introspection_type(named),
            children=self.fields(node.selection_set, named, depth + 1),
        )


def _cost(field: _Field, variables: dict[str, Any], counted: bool) -> int:
    """About how many values the field can return. `counted` if its parent bounds its length."""
    if not field.children:
        return 1
    given = (_size(graphql.value_from_ast_untyped(node, variables)) or 0 for node in field.sizes)
    size = max(given, default=0) or field.default_size
    each = sum(_cost(child, variables, size is not None) for child in field.children)
    return 1 + each * (size or (LIST_GUESS if field.is_list and not counted else 1))


def _size(argument: Any) -> int | None:
    if isinstance(argument, dict):  # an input: its limit, or the length of its batch
        # A commit answers with one workflow, however many edits it has.
        lengths = [len(v) for name, v in argument.items() if name != "edits" and _is_batch(v)]
        return _size(argument.get("limit")) or max(lengths, default=None)
    return max(1, int(min(argument, 1e9))) if isinstance(argument, int | float) else None


def _is_batch(value: Any) -> bool:
    return isinstance(value, list) and any(isinstance(first, dict) for first in value[:1])
