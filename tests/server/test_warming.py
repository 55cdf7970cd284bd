from dataclasses import replace

import pytest

from worklore import knowledge
from worklore.server import Settings
from worklore.server.warming import IN_USE, Warmer


@pytest.fixture
def restarted(server, tmp_path):
    """The index of a new process on one data folder, and its warmer."""

    def start(**settings):
        catalog = knowledge.open_catalog(server.services.graph, 2**30)
        services = replace(server.services, catalog=catalog)
        warmer = Warmer(services, Settings(data_dir=tmp_path, **settings))
        for step in warmer.steps():
            step()
        return {partition.scope for partition in catalog.holding(1)}, warmer

    return start


def test_a_start_loads_what_was_written_lately_or_else_was_in_use(load_world, restarted, tmp_path):
    world = load_world("{scopes: [acme/old, acme/new]}")
    admin = world.api("acme")

    def fill(name, count):
        items = [{"scope": world.path(name), "text": f"{n} of {count}."} for n in range(count)]
        stored = admin.call("remember", "items { scope { id } }", items=items)["items"]
        return stored[0]["scope"]["id"]

    old = fill("acme/old", 170)
    (tmp_path / IN_USE).write_bytes(b"\xff damaged\n")
    assert restarted()[0] == set()

    (tmp_path / IN_USE).unlink()
    loaded, warmer = restarted(index_megabytes=1)
    assert loaded == {old}

    warmer.note()
    fill("acme/new", 100)
    assert restarted()[0] == {old}

    fill("acme/old", 1)
    assert restarted(index_megabytes=1)[0] == set()  # it would take over half of the index
