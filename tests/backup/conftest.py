import pytest

from tests.backup.hosting import STORED, Host, worklore
from worklore.graph.managed import ManagedNeo4j


@pytest.fixture(scope="package")
def spare(tmp_path_factory):
    """A Neo4j for these tests alone. Restoring makes its folder, and it is backed up at rest."""
    base = tmp_path_factory.mktemp("sauvegardé ici")
    worklore("restore", "--data-dir", base / "data", STORED / "format-1.backup")
    worklore("backup", "--data-dir", base / "data", base / "at rest")
    with ManagedNeo4j(base / "data" / "neo4j") as neo4j:
        neo4j.base = base
        yield neo4j


@pytest.fixture
def host(spare, tmp_path):
    """With an empty database."""
    made = Host(spare, tmp_path / "data")
    made.lose_database()
    return made


@pytest.fixture
def stocked(host):
    """With the stored backup's organization, which uses every feature."""
    host.stock()
    return host
