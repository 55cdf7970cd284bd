"""docker-compose.yml as Compose itself reads it. This needs no Docker engine."""

import json
import os
import shutil
import subprocess

import pytest

from tests.support.manual import ROOT
from tests.support.neo4j_server import IMAGE
from worklore.graph.managed.home import Home


@pytest.fixture(scope="module")
def compose():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            version = subprocess.run([*command, "version"], capture_output=True, text=True)
            if version.stdout.startswith("Docker Compose"):
                return command
    pytest.skip("Docker Compose 2 or newer is not installed")


def read_config(compose, password):
    inherited = {name: value for name, value in os.environ.items() if "WORKLORE" not in name}
    return subprocess.run(
        [*compose, "--env-file", os.devnull, "config", "--format", "json"],
        cwd=ROOT,
        env=inherited | {"WORKLORE_NEO4J_PASSWORD": password},
        capture_output=True,
        text=True,
    )


@pytest.fixture(scope="module")
def services(compose):
    result = read_config(compose, "chosen1234")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["services"]


def test_there_is_no_default_password(compose):
    result = read_config(compose, "")

    assert result.returncode != 0
    assert "WORKLORE_NEO4J_PASSWORD" in result.stderr


def test_both_services_get_the_chosen_password(services):
    assert services["neo4j"]["environment"]["NEO4J_AUTH"] == "neo4j/chosen1234"
    assert services["worklore"]["environment"]["WORKLORE_NEO4J_PASSWORD"] == "chosen1234"


def test_only_worklore_is_published_and_only_on_loopback(services):
    assert "ports" not in services["neo4j"]
    assert [port["host_ip"] for port in services["worklore"]["ports"]] == ["127.0.0.1"]


def test_the_container_is_set_up_like_the_managed_server(services, tmp_path):
    home = Home(tmp_path)
    home.configure(port=7687, page_cache="256m")
    managed = (home.conf / "neo4j.conf").read_text().splitlines()
    # In the image's variables, `_` stands for a dot and `__` for an underscore.
    container = {
        f"{name.removeprefix('NEO4J_').replace('_', '.').replace('..', '_')}={value}"
        for name, value in services["neo4j"]["environment"].items()
        if name != "NEO4J_AUTH"
    }

    assert services["neo4j"]["image"] == IMAGE
    assert "dbms.usage_report.enabled=false" in container
    assert container.difference(managed) == {"server.memory.heap.max_size=768m"}
