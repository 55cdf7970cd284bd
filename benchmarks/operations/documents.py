"""Operations written from the schema, so that a new field is asked for without being named."""

from collections.abc import Iterable
from typing import Any

from graphql import (
    GraphQLField,
    GraphQLOutputType,
    get_named_type,
    is_leaf_type,
    is_required_argument,
)


def selection(type: GraphQLOutputType, depth: int) -> str:
    """Every field that takes no required argument and no page, down to `depth` related objects.

    The `nodes` of a page are the page itself, and so no step down.
    """
    named: Any = get_named_type(type)
    if is_leaf_type(named):
        return ""
    parts = ["__typename"]
    for name, field in getattr(named, "fields", {}).items():
        if "first" in field.args or any(map(is_required_argument, field.args.values())):
            continue
        if name == "nodes":
            parts.append(f"{name} {selection(field.type, depth)}")
        elif is_leaf_type(get_named_type(field.type)):
            parts.append(name)
        elif depth:
            parts.append(f"{name} {selection(field.type, depth - 1)}")
    return f"{{ {' '.join(parts)} }}"


def document(kind: str, name: str, field: GraphQLField, arguments: Iterable[str]) -> str:
    header = ", ".join(f"${one}: {field.args[one].type}" for one in arguments)
    passed = ", ".join(f"{one}: ${one}" for one in arguments)
    call = f"({header}) {{ {name}({passed})" if header else f" {{ {name}"
    return f"{kind}{call} {selection(field.type, depth=1)} }}"
