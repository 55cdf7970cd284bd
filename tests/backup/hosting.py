"""A host as its operator has it: a data folder with a Neo4j, and the commands."""

import json
import os
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

from typer.testing import CliRunner

from tests.support.api import Api
from worklore.cli import app
from worklore.core.time import utc_now
from worklore.graph import Graph
from worklore.server import Settings, running

STORED = Path(__file__).with_name("stored")


def worklore(*arguments, status=0, **settings):
    """Runs the command without whatever the developer has configured."""
    kept = ("WORKLORE_CACHE_DIR", "WORKLORE_MAVEN_MIRROR")
    env = {name: None for name in os.environ if name.startswith("WORKLORE_") and name not in kept}
    env |= {f"WORKLORE_{name.upper()}": str(value) for name, value in settings.items()}
    result = CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def since(moment):
    """A clock that starts at that moment, so that nothing in an old backup has expired."""
    behind = utc_now() - datetime.fromisoformat(moment)
    return lambda: utc_now() - behind


class Host:
    """Its Neo4j is its own, since these tests empty it. The commands reach it as configured."""

    def __init__(self, neo4j, folder):
        self.neo4j, self.folder, self.clock = neo4j, folder, utc_now
        self.settings = {"neo4j_uri": neo4j.uri, "neo4j_password": neo4j.password}

    def __call__(self, *arguments, status=0, **settings):
        arguments = (*arguments, "--data-dir", self.folder)
        return worklore(*arguments, status=status, **self.settings, **settings)

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    @contextmanager
    def graph(self):
        graph = Graph(self.neo4j.uri, self.neo4j.user, self.neo4j.password)
        try:
            yield graph
        finally:
            graph.close()

    def cypher(self, text, **params):
        with self.graph() as graph:
            return graph.script(text, **params)

    def stock(self):
        """Restore the stored backup, and serve it from the time at which it was taken."""
        self.clock = since(self.json("restore", STORED / "format-1.backup")["takenAt"])

    def lose_database(self):
        self.cypher("MATCH (node) DETACH DELETE node")

    @contextmanager
    def serving(self):
        settings = Settings(data_dir=self.folder, port=0, warm_up_seconds=0, **self.settings)
        with running(settings, self.clock) as server:
            yield server

    def operator(self, server):
        return Api(server.url, (self.folder / "operator.key").read_text().strip())
