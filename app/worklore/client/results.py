"""Typed results. A result's fields are also its GraphQL selection, so the two cannot differ."""

from typing import Annotated, Any, Generic, TypeVar, get_args, get_origin

import msgspec

T = TypeVar("T")


class Result(msgspec.Struct, frozen=True, rename="camel"):
    """`Annotated[X, "(first: 5)"]` gives a field its arguments."""


class PageInfo(Result, frozen=True):
    has_next_page: bool
    end_cursor: str | None


class Page(Result, Generic[T], frozen=True):
    nodes: list[T]
    page_info: PageInfo


class Ref(Result, frozen=True):
    id: str

    def __str__(self) -> str:
        return self.id


class ScopeRef(Result, frozen=True):
    path: str

    def __str__(self) -> str:
        return self.path


class ActorRef(Result, frozen=True):
    handle: str

    def __str__(self) -> str:
        return self.handle


def selection(shape: Any) -> str:
    """What follows a field that has this type: its arguments and subfields, if it has any."""
    origin, arguments = get_origin(shape), get_args(shape)
    if origin is Annotated:
        return f"{arguments[1]}{selection(arguments[0])}"
    if isinstance(origin or shape, msgspec.StructMeta):
        fields = msgspec.structs.fields(shape)
        return f" {{ {' '.join(field.encode_name + selection(field.type) for field in fields)} }}"
    return "".join(map(selection, arguments))  # a list, an optional value or a scalar
