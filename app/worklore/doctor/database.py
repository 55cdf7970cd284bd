"""Whether the database suits this release and these settings, and can be got into and recovered."""

import os
import re
from pathlib import Path

from worklore import recovery
from worklore.backup import journal as journals
from worklore.backup.statements import Store
from worklore.core.errors import StartupError
from worklore.core.values import Input
from worklore.doctor.findings import Finding, failed, ok, some_of, warning
from worklore.doctor.statements import FAILED_JOBS
from worklore.graph import Graph, migrations
from worklore.graph.statement import CYPHER

OLDEST_NEO4J = (5, 26)
_DECLARED = re.compile(r"^(CREATE|DROP) (?:\w+ )?(?:INDEX|CONSTRAINT) (\w+)", re.MULTILINE)


def neo4j(graph: Graph) -> Finding:
    components = graph.script("CALL dbms.components()")
    kernel = next(part for part in components if part["name"] == "Neo4j Kernel")
    version = kernel["versions"][0]
    if tuple(map(int, re.findall(r"\d+", version)[:2])) < OLDEST_NEO4J:
        return failed("neo4j", f"Neo4j {version} is too old.", "Upgrade it to 5.26 or later.")
    return ok("neo4j", f"{version} {kernel['edition']}")


def migrated(graph: Graph) -> Finding:
    try:
        pending = sorted(migrations.pending(graph))
    except StartupError as error:
        cause, _, remedy = str(error).partition(". ")
        return failed("migrations", f"{cause}.", remedy)
    if pending:
        return warning(
            "migrations",
            f"Not applied yet: {some_of(pending)}. So the graph was not checked.",
            "Take a backup, and start the server, which applies them.",
        )
    return ok("migrations", f"All {len(migrations.known())} are applied.")


def indexes(graph: Graph) -> Finding:
    declared: dict[str, str] = {}
    for name in sorted(migrations.known()):
        script = CYPHER.joinpath(f"migrations/{name}.cypher").read_text("utf-8")
        for verb, index in _DECLARED.findall(script):
            declared[index] = name if verb == "CREATE" else ""
    online = {
        row["name"] for row in graph.script("SHOW INDEXES YIELD name, state WHERE state = 'ONLINE'")
    }
    if lost := [
        f"{index} ({name})" for index, name in declared.items() if name and index not in online
    ]:
        return failed(
            "indexes",
            f"Missing or not online: {some_of(lost)}.",
            "Back up and restore, which builds them all. Or create each as its migration does.",
        )
    return ok("indexes", "All are online.")


def embedder(store: Store, configured: str) -> Finding:
    if store.reembedding_to:
        return failed(
            "embedder",
            f"Re-embedding with {store.reembedding_to} has not finished.",
            "Run `worklore reembed` again, with that model's settings.",
        )
    if store.embedder != configured:
        return failed(
            "embedder",
            f"The vectors come from {store.embedder}, and not from the configured model.",
            "Put the WORKLORE_EMBEDDING_* settings back, or run `worklore reembed`.",
        )
    return ok("embedder", "The vectors come from the configured model.")


def operator_key(graph: Graph, file: Path) -> Finding:
    if not file.is_file():
        return ok("operator-key", "It is not kept in the data folder.")
    secret = file.read_text("utf-8", "replace").strip()
    if not graph.read(lambda tx: recovery.is_operator_key(tx, secret)):
        return warning(
            "operator-key",
            f"{file} holds no key that works.",
            "Put the operator's key there, or delete it, or run `worklore recover operator`.",
        )
    return ok("operator-key", "It works.")


def admins(graph: Graph) -> Finding:
    if slugs := graph.read(recovery.locked_out):
        return warning(
            "admins", f"No admin can get in to {some_of(slugs)}.", "Run `worklore recover admin`."
        )
    return ok("admins", "Every organization has one who can get in.")


def jobs(graph: Graph) -> Finding:
    if ids := graph.read(lambda tx: tx.all(FAILED_JOBS, Input())):
        return warning(
            "jobs",
            f"These erasures or deletions failed, and are unfinished: {some_of(ids)}.",
            "Whoever asked reads the job's `error`, mends its cause, and asks again.",
        )
    return ok("jobs", "No erasure or deletion has failed.")


def journal(store: Store, home: Path) -> Finding:
    """Our own, and the copy beside the latest backup."""
    for folder in (home, *map(Path, store.journal_folders[-1:])):
        path = journals.path_of(folder, store.lineage)
        if not os.access(path, os.R_OK | os.W_OK):
            return warning(
                "journal",
                f"{path} is missing or cannot be written, so a restore could not replay from it.",
                "Start the server." if folder == home else "Mount its disk, or take a new backup.",
            )
        with path.open("rb") as file:
            if None in journals.lines(file):
                return warning(
                    "journal",
                    f"{path} has a damaged line.",
                    "Empty the file. A running server fills it again from the audit log.",
                )
    if not store.journal_folders:
        return warning("journal", "No backup has been taken.", "Run `worklore backup`.")
    return ok("journal", f"Kept in the data folder and in {store.journal_folders[-1]}.")
