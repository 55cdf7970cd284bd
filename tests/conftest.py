"""A process's tests share one real Neo4j and one server. Each world gets its own organizations."""

import os
import threading
from datetime import timedelta
from pathlib import Path

import pytest
import yaml
from hypothesis import HealthCheck, settings

from tests.support.api import Api
from tests.support.neo4j_server import neo4j_for_tests
from tests.support.world import World
from worklore import access, jobs
from worklore.access.keys import insert_key
from worklore.core.time import utc_now
from worklore.server import Settings, running

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")
os.environ["WORKLORE_WARM_UP_SECONDS"] = "0"  # for every server that a test starts


def pytest_xdist_auto_num_workers(config):
    """The whole suite is spread over the cores, unless its processes would share a database."""
    whole = config.args_source is not config.ArgsSource.ARGS
    return min(4, os.cpu_count()) if whole and "WORKLORE_TEST_NEO4J_URI" not in os.environ else 0


def pytest_collection_modifyitems(items):
    """Plans depend on what the database holds, so they are checked before others have filled it."""
    items.sort(key=lambda item: item.path.name != "test_statements.py")


class Clock:
    """Real time, plus whatever the present test has skipped."""

    skipped = timedelta()

    def __call__(self):
        return utc_now() + self.skipped

    def skip(self, **duration):
        self.skipped += timedelta(**duration)

    def after(self, **duration):
        return (self() + timedelta(**duration)).isoformat()


_CLOCK = Clock()


@pytest.fixture
def clock():
    yield _CLOCK
    _CLOCK.skipped = timedelta()


@pytest.fixture(scope="session")
def neo4j(tmp_path_factory):
    with neo4j_for_tests(tmp_path_factory.mktemp("database")) as address:
        yield address


@pytest.fixture(scope="session")
def server(neo4j, tmp_path_factory):
    chosen = Settings(
        data_dir=tmp_path_factory.mktemp("server"),
        port=0,
        neo4j_uri=neo4j.uri,
        neo4j_user=neo4j.user,
        neo4j_password=neo4j.password,
    )
    with running(chosen, _CLOCK) as started:
        yield started


@pytest.fixture(scope="session")
def graph(server):
    return server.services.graph


@pytest.fixture(scope="session")
def operator(server, graph):
    """With a key of its own, since a configured database may have had its first start long ago."""
    secret = access.new_secret()

    def issue(tx):
        id = access.load_actors(tx, access.PLATFORM, ["operator"])["operator"].id
        insert_key(tx, access.NewKey(actor=id), secret, id)

    graph.write(issue)
    return Api(server.url, secret)


@pytest.fixture
def load_world(operator):
    """Takes the name of a file in `tests/worlds`, YAML text, or the same as a dict."""
    worlds = []

    def load(story):
        if isinstance(story, str):
            file = Path(__file__).with_name("worlds") / f"{story}.yaml"
            story = yaml.safe_load(story if ":" in story else file.read_text(encoding="utf-8"))
        worlds.append(World(operator))
        return worlds[-1].load(story)

    yield load
    for world in worlds:
        world.close()


@pytest.fixture
def statements(monkeypatch):
    """The names of the statements that the shared server runs for requests from now on."""
    from worklore.graph import Tx

    names, rows = [], Tx._rows

    def noted(tx, statement, *args):
        if threading.current_thread().name != jobs.THREAD:
            names.append(statement.name)
        return rows(tx, statement, *args)

    monkeypatch.setattr(Tx, "_rows", noted)
    # On a busy machine a slow embedding would start its transaction over, and so count twice.
    monkeypatch.setattr("worklore.graph.transactions._PATIENCE_SECONDS", 3600)
    return names
