import pytest

from tests.transfer.story import Company, census, export


@pytest.fixture(scope="module")
def quiet(server):
    """These tests count the whole graph, which no background job may change meanwhile."""
    with server.upkeep.paused():
        yield


@pytest.fixture(scope="module")
def company(quiet, operator, graph, tmp_path_factory):
    """Tests leave it as it is, and change a copy."""
    before = census(graph)
    made = Company(operator, graph, tmp_path_factory.mktemp("company"))
    made.file = export(graph, made.slug)
    made.added = census(graph) - before
    yield made
    made.close()
