"""The checks in order. One that would only repeat an earlier failure is left out."""

from collections.abc import Iterator
from contextlib import closing

from worklore.backup import JOURNAL
from worklore.backup.statements import STORE
from worklore.core.errors import StartupError, Unavailable
from worklore.core.values import Input
from worklore.doctor import database, installation, invariants
from worklore.doctor.findings import Finding, Status, failed, ok, warning
from worklore.graph import Graph
from worklore.providers import Embedder, ModelSettings, open_embedder
from worklore.server import OPERATOR_KEY, Settings, open_graph, read_settings


def examine(settings: Settings) -> Iterator[Finding]:
    folder = settings.data_dir
    yield installation.python()
    runtime = []
    if not settings.neo4j_uri or (folder / "neo4j").is_dir():
        yield from (runtime := [installation.java(), installation.jars()])
    model = None
    try:
        with closing(model := open_embedder(read_settings(ModelSettings))):
            yield ok("model", model.identity)
    except StartupError as error:
        yield failed("model", str(error), "Mend that, or the WORKLORE_EMBEDDING_* settings.")
    yield installation.folder(folder, folder / OPERATOR_KEY)
    yield installation.disk(folder)

    if not settings.neo4j_uri:
        if any(found.status is Status.FAILED for found in runtime):
            return
        if not (folder / "neo4j").is_dir():
            remedy = "Name the server's folder with --data-dir, or set WORKLORE_NEO4J_URI."
            yield failed("neo4j", f"{folder} holds no database.", remedy)
            return
    try:
        with open_graph(settings) as graph:
            yield from _of_the_database(graph, settings, model)
    except (StartupError, Unavailable) as error:
        remedy = "Mend that, and run this again. If the database is lost, use `worklore restore`."
        yield failed("neo4j", str(error), remedy)


def _of_the_database(graph: Graph, settings: Settings, model: Embedder | None) -> Iterator[Finding]:
    for check in (database.neo4j, database.migrated):
        yield (found := check(graph))
        if found.status is not Status.OK:
            return
    yield database.indexes(graph)
    if (store := graph.read(lambda tx: tx.first(STORE, Input()))) is None:
        yield warning("embedder", "The first start has not finished.", "Start the server.")
        return
    if model:
        yield database.embedder(store, model.identity)
    yield database.operator_key(graph, settings.data_dir / OPERATOR_KEY)
    yield database.admins(graph)
    yield database.jobs(graph)
    yield database.journal(store, settings.data_dir / JOURNAL)
    fits = model and model.identity == store.embedder
    yield from invariants.check(graph, model.dimensions if model and fits else None)
