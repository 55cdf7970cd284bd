"""Numbered migrations. Each can safely run twice, so servers may start together or be killed."""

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


def migrate(graph: Graph) -> None:
    known = {
        file.name.removesuffix(".cypher"): file for file in CYPHER.joinpath("migrations").iterdir()
    }
    applied = set(graph.read(lambda tx: tx.all(APPLIED, Input())))
    if unknown := applied - known.keys():
        raise StartupError(
            f"This database was written by a newer Worklore (it has migration {max(unknown)}). "
            "Upgrade Worklore to open it. Nothing was changed."
        )
    for name in sorted(known.keys() - applied):
        _apply(graph, name, known[name].read_text(encoding="utf-8"))


def _apply(graph: Graph, name: str, script: str) -> None:
    for statement in filter(str.strip, script.split(";\n")):
        graph.script(statement)
    graph.script("CALL db.awaitIndexes()")
    graph.write(lambda tx: tx.run(RECORD, MigrationParams(name=name, now=tx.now())))
