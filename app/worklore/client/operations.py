"""GraphQL operations as plans: generators that yield requests and are sent the answers."""

from collections.abc import Generator, Mapping
from functools import cached_property
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import msgspec

from worklore.client.errors import NotFound, WorkloreError
from worklore.client.results import Page, selection

T = TypeVar("T")

PAGE_SIZE = 250
_HOLE = " {...}"


class Request(NamedTuple):
    query: str
    variables: Mapping[str, Any]
    repeatable: bool
    """Whether sending it twice does no more than sending it once."""
    name: str | None = None


Plan: TypeAlias = Generator[Request, dict[str, Any], T]


class Operation(Generic[T]):
    """A chain of single fields that ends in `{...}`, where the result's own fields go.

    A null along the chain raises `NotFound`, naming `sought`.
    """

    def __init__(
        self, outline: str, result: type[T], sought: str = "thing", *, repeatable: bool = False
    ) -> None:
        self.result = result
        self._outline = outline
        self._sought = sought
        self._repeatable = repeatable or not outline.startswith("mutation")
        chain = outline.partition(_HOLE)[0]
        self._depth = chain.count("{ ") - chain.count("... on")

    @cached_property
    def document(self) -> str:
        return self._outline.replace(_HOLE, selection(self.result))

    def __call__(self, **variables: Any) -> Plan[T]:
        found: Any = yield Request(self.document, variables, self._repeatable)
        for _ in range(self._depth):
            (found,) = found.values()
            if found is None or found == {}:  # a node of another type has no fields
                raise NotFound(
                    f"No such {self._sought}. Check its spelling, and that this key may see it."
                )
        try:
            return msgspec.convert(found, self.result)
        except msgspec.ValidationError as error:
            raise WorkloreError(f"The server's answer does not fit this client: {error}.") from None


class Mutation(Operation[T]):
    """`Mutation("retire.knowledge", Knowledge)` calls `retire`, for its payload's `knowledge`."""

    def __init__(
        self, path: str, result: type[T], *, input: str = "", repeatable: bool = False
    ) -> None:
        name, _, part = path.partition(".")
        input = input or f"{name[0].upper()}{name[1:]}Input"
        payload = f" {{ {part}{_HOLE} }}" if part else _HOLE
        outline = f"mutation($input: {input}!) {{ {name}(input: $input){payload} }}"
        super().__init__(outline, result, repeatable=repeatable)

    def __call__(self, **input: Any) -> Plan[T]:
        return super().__call__(input=camel_keys(input))


class Pages(NamedTuple, Generic[T]):
    """A list that is yet to be read. Its operation takes `$first` and `$after`."""

    operation: Operation[Page[T]]
    variables: Mapping[str, Any] = {}

    def page(self, after: str | None) -> Plan[Page[T]]:
        return self.operation(first=PAGE_SIZE, after=after, **self.variables)


def node(type_name: str, result: type[T], sought: str) -> Operation[T]:
    """Looks one thing up by `id`."""
    outline = f"query($id: ID!) {{ node(id: $id) {{ ... on {type_name}{_HOLE} }} }}"
    return Operation(outline, result, sought)


def paged(chain: str, page: type[Page[T]], sought: str = "", **types: str) -> Operation[Page[T]]:
    """In `chain`, `$page` stands for the paging arguments. `types` declares other variables."""
    declared = "".join(f", ${name}: {type}" for name, type in types.items())
    chain = chain.replace("$page", "first: $first, after: $after")
    return Operation(f"query($first: Int!, $after: String{declared}) {{ {chain} }}", page, sought)


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(word.capitalize() for word in rest)


def camel_keys(fields: Mapping[str, Any]) -> dict[str, Any]:
    """One level only: what lies beneath may be the user's own JSON."""
    return {camel(name): value for name, value in fields.items()}
