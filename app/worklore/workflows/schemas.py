"""Check the JSON Schemas of a task contract, without fetching anything."""

from functools import lru_cache
from typing import Any

import orjson
from jsonschema import Draft202012Validator, SchemaError
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from referencing.exceptions import Unresolvable
from referencing.jsonschema import DRAFT202012


@lru_cache(maxsize=256)
def check_schema(text: str) -> None:
    """Raise ValueError unless `text` is a valid schema that is complete in itself."""
    schema = orjson.loads(text)
    dialect = schema.get("$schema", Draft202012Validator.META_SCHEMA["$id"])
    unknown: Any = None
    validator = isinstance(dialect, str) and validator_for({"$schema": dialect}, unknown)
    if not validator:
        raise ValueError("names an unknown $schema; use a draft from 4 to 2020-12, or leave it out")
    try:
        validator.check_schema(schema)
    except SchemaError as error:
        raise ValueError(
            f"is not a valid JSON Schema at {error.json_path}: {error.message[:200]}"
        ) from None
    except (OverflowError, RecursionError):
        raise ValueError("holds a pattern or a nesting that is too complex; simplify it") from None
    _check_references(Resource.from_contents(schema, default_specification=DRAFT202012))


def _check_references(root: Resource[Any]) -> None:
    base = root.id() or ""
    # A registry that is given no way to retrieve knows this one schema and nothing else.
    registry: Registry[Any] = Registry().with_resource(base, root).crawl()
    pending = [(root, registry.resolver(base))]
    while pending:
        resource, resolver = pending.pop()
        if not isinstance(resource.contents, dict):
            continue
        for keyword in resource.contents.keys() & {"$ref", "$dynamicRef"}:
            reference = str(resource.contents[keyword])
            try:
                resolver.lookup(reference)
            except (Unresolvable, TypeError, ValueError):
                raise ValueError(
                    f"refers to {reference[:200]!r}, which is not inside it; "
                    "schemas are never fetched, so put that part under $defs"
                ) from None
        pending += [(inner, resolver.in_subresource(inner)) for inner in resource.subresources()]
