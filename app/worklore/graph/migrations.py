"""Numbered migrations. Each can safely run twice, so servers may start together or be killed."""

from collections.abc import Collection

from worklore.core.errors import StartupError
from worklore.core.time import Instant
from worklore.core.values import Input
from worklore.graph.database import Graph
from worklore.graph.statement import CYPHER, Read, Write


class MigrationParams(Input):
    name: str
    now: Instant


APPLIED = Read("graph/applied_migrations", params=Input, row=str)
RECORD = Write("graph/record_migration", params=MigrationParams, row=str)

RESTORING = "restoring"
"""Stands among a database's migrations while it is being restored, so that nothing opens it."""


def known() -> set[str]:
    return {file.name.removesuffix(".cypher") for file in CYPHER.joinpath("migrations").iterdir()}


def migrate(graph: Graph) -> None:
    apply(graph, pending(graph))


def pending(graph: Graph) -> set[str]:
    """Raises `StartupError` for a database that this release must not open."""
    applied = set(graph.read(lambda tx: tx.all(APPLIED, Input())))
    if RESTORING in applied:
        raise StartupError(
            "A restore into this database has not finished. Wait for it, or if it was interrupted, "
            "run `worklore restore` again."
        )
    if unknown := applied - known():
        raise StartupError(
            f"This database was written by a newer Worklore (it has migration {max(unknown)}). "
            "Upgrade Worklore to open it. Nothing was changed."
        )
    return known() - applied


def apply(graph: Graph, names: Collection[str]) -> None:
    for name in sorted(names):
        _apply(graph, name, CYPHER.joinpath(f"migrations/{name}.cypher").read_text("utf-8"))


def _apply(graph: Graph, name: str, script: str) -> None:
    for statement in filter(str.strip, script.split(";\n")):
        graph.script(statement)
    graph.script("CALL db.awaitIndexes()")
    graph.write(lambda tx: tx.run(RECORD, MigrationParams(name=name, now=tx.now())))
