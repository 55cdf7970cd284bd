"""Finding every operation, and timing each one on a stage."""

import statistics
import time
from collections.abc import Callable, Collection
from functools import partial
from typing import NamedTuple

import typer.main
from graphql import GraphQLField, GraphQLSchema
from typer.testing import CliRunner

from benchmarks.operations import commands, fields
from benchmarks.operations.documents import document
from benchmarks.operations.stage import Stage
from worklore.cli import app

REPEATS = 3
PATIENCE_MS = 1_000
"""What takes longer than this a second time is not repeated again."""

Operation = Callable[[Stage], Callable[[], object]]
"""Sets the stage, and returns what is timed."""


class Timing(NamedTuple):
    first: float
    later: float


def operations(schema: GraphQLSchema) -> dict[str, Operation]:
    """Queries, then mutations, then commands. One without a recipe is an error."""
    roots = {"query": schema.query_type, "mutation": schema.mutation_type}
    found = {
        name: partial(_field, kind, name, field)
        for kind, root in roots.items()
        for name, field in (root.fields if root else {}).items()
    }
    names = sorted(set(commands.remote(typer.main.get_command(app))) - commands.UNTIMED)
    _require_recipes("fields.py", found, fields.RECIPES)
    _require_recipes("commands.py", names, commands.RECIPES)
    return {**found, **{f"worklore {name}": partial(_command, name) for name in names}}


def _require_recipes(file: str, found: Collection[str], recipes: Collection[str]) -> None:
    if missing := sorted({*found} - {*recipes}):
        raise LookupError(f"Add a recipe to benchmarks/operations/{file}: {', '.join(missing)}.")
    if gone := sorted({*recipes} - {*found}):
        raise LookupError(f"Remove a recipe from benchmarks/operations/{file}: {', '.join(gone)}.")


def _field(kind: str, name: str, field: GraphQLField, stage: Stage) -> Callable[[], object]:
    by, arguments = fields.RECIPES[name](stage)
    variables = {"input": arguments} if "input" in field.args else arguments
    return partial((by or stage.admin).ask, document(kind, name, field, variables), **variables)


def _command(name: str, stage: Stage) -> Callable[[], object]:
    """In this process, since starting Python costs every command the same."""
    by, words = commands.RECIPES[name](stage)
    environment = {"WORKLORE_URL": stage.server.url, "WORKLORE_KEY": (by or stage.admin).key}
    environment |= {"WORKLORE_SCOPE": "", "WORKLORE_USER": ""}

    def run() -> None:
        result = CliRunner().invoke(app, [*name.split(), *words], env=environment)
        if result.exit_code:
            raise RuntimeError(result.output or result.exception)

    return run


def measure(operation: Operation, stage: Stage) -> Timing:
    times: list[float] = []
    while len(times) <= REPEATS and max(times[1:], default=0) < PATIENCE_MS:
        act = operation(stage)
        started = time.perf_counter()
        act()
        times.append((time.perf_counter() - started) * 1000)
    return Timing(times[0], statistics.median(times[1:]))
