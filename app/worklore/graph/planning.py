"""Having Neo4j plan a statement before anybody waits for it. Nothing runs, and nothing locks."""

from collections.abc import Mapping
from typing import Any

from worklore.graph.database import Graph
from worklore.graph.statement import Statement

_SAMPLES: dict[str, object] = {
    "string": "x" * 40,
    "integer": 1,
    "number": 1.0,
    "boolean": True,
    "object": {},
}


def plan(graph: Graph, name: str) -> None:
    """Neo4j keeps a plan for each combination of types. In this one, what may be null is."""
    statement = Statement.by_name[name]
    schema = statement.params.model_json_schema()
    params = {
        parameter: _sample(declared, schema) for parameter, declared in schema["properties"].items()
    }
    _ = statement.adapter  # which is built on first use too
    graph.script(f"EXPLAIN {statement.text}", **params)


def _sample(declared: Mapping[str, Any], schema: Mapping[str, Any]) -> object:
    if reference := declared.get("$ref"):
        declared = schema["$defs"][reference.rpartition("/")[2]]
    if declared.get("type") == "array":
        return [_sample(declared.get("items", {}), schema)]
    return _SAMPLES.get(declared.get("type", ""))
