"""Docstrings are the schema's descriptions, so each thing is explained once, beside its code."""

import ast
import inspect
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import pairwise
from typing import Any

from graphql import GraphQLEnumType, GraphQLSchema
from strawberry.schema.schema_converter import GraphQLCoreConverter

_ARGUMENTS = {
    "first": "How many to return, at most 1,000.",
    "after": "The `endCursor` of the page before.",
    "input": "The details.",
    "id": "Its id.",
    "filter": "Conditions that must all hold.",
}
"""Arguments that mean the same everywhere. Any other is described with `strawberry.argument`."""


def describe(schema: GraphQLSchema) -> None:
    for named in schema.type_map.values():
        definition = named.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
        if isinstance(named, GraphQLEnumType) and definition:
            docs = _docs_of(definition.wrapped_cls)
            named.description = docs.get("")
            for name, value in named.values.items():
                value.description = docs.get(name)
        elif definition and hasattr(named, "fields"):
            docs = _docs_of(definition.origin)
            named.description = docs.get("")
            for field in named.fields.values():
                declared = field.extensions[GraphQLCoreConverter.DEFINITION_BACKREF]
                field.description = field.description or docs.get(declared.python_name)
                for name, argument in getattr(field, "args", {}).items():
                    argument.description = argument.description or _ARGUMENTS.get(name)


def _docs_of(cls: type) -> dict[str, str]:
    """The class's docstring under "", and each member's under its name, inherited ones too."""
    docs: dict[str, str] = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("worklore."):
            docs |= _classes_in(base.__module__).get(base.__name__, {})
    return docs


@cache
def _classes_in(module: str) -> Mapping[str, Mapping[str, str]]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {
        node.name: {name: " ".join(doc.split()) for name, doc in _members(node) if doc}
        for node in tree.body
        if isinstance(node, ast.ClassDef)
    }


def _members(node: ast.ClassDef) -> Iterator[tuple[str, Any]]:
    yield "", ast.get_docstring(node)
    for statement, following in pairwise([*node.body, None]):
        match statement, following:
            case (ast.FunctionDef() | ast.AsyncFunctionDef()) as function, _:
                yield function.name, ast.get_docstring(function)
            case (
                ast.AnnAssign(target=ast.Name(name)) | ast.Assign(targets=[ast.Name(name)]),
                ast.Expr(ast.Constant(str(doc))),
            ):
                yield name, doc
