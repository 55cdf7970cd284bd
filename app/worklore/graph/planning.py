"""Having Neo4j plan a statement before anybody waits for it. Nothing runs, and nothing locks."""

from collections.abc import Collection, Mapping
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


def plan(graph: Graph, name: str, empty: Collection[str] = ()) -> None:
    """Neo4j keeps a plan for each combination of types. In this one, what may be null is.

    An empty list has a type of its own, so `empty` names the parameters that will be one.
    """
    statement = Statement.by_name[name]
    schema = statement.params.model_json_schema()
    params = {
        parameter: _sample(declared, schema) for parameter, declared in schema["properties"].items()
    }
    params |= {parameter: [] for parameter in empty if parameter in params}
    _ = statement.adapter  # which is built on first use too
    graph.script(f"EXPLAIN {statement.text}", **params)


def _sample(declared: Mapping[str, Any], schema: Mapping[str, Any]) -> object:
    if reference := declared.get("$ref"):
        declared = schema["$defs"][reference.rpartition("/")[2]]
    if declared.get("type") == "array":
        return [_sample(declared.get("items", {}), schema)]
    return _SAMPLES.get(declared.get("type", ""))
