import json
import os
import re
import shlex
import time

import psutil
import pytest

from tests.support.api import HTTP, Api, refused
from tests.support.processes import refusal, serving


def database_of(server):
    (java,) = psutil.Process(server.process.pid).children()
    return java


def test_one_command_serves_survives_kills_and_stops_its_database(tmp_path):
    folder = tmp_path / "dätä folder"
    with serving(folder) as first:
        if os.name == "posix":
            assert (folder / "operator.key").stat().st_mode & 0o777 == 0o600
        secret = first.operator().call("organizationCreate", "secret", slug="acme")["secret"]
        admin = Api(first.url, secret)
        assert "in use" in refusal(folder)

        admin.remember(scope="acme", text="Before the database was killed.")
        database_of(first).kill()
        with refused("UNAVAILABLE"):
            admin.call("recall", "prompt", scope="acme")
        assert HTTP.get(f"{first.url}/health").status_code == 503
        deadline = time.monotonic() + 120
        while HTTP.get(f"{first.url}/health").status_code != 200:
            assert time.monotonic() < deadline
            time.sleep(0.2)

        admin.remember(scope="acme", text="Before the server was killed.")
        orphan = database_of(first)
        first.process.kill()

    with serving(folder) as second:
        assert not orphan.is_running() or orphan.status() == psutil.STATUS_ZOMBIE
        prompt = admin.at(second.url).call("recall", "prompt", scope="acme")["prompt"]
        assert re.findall(r"the (\w+) was killed", prompt) == ["server", "database"]
        second.operator().call("viewer")
        java = database_of(second)
    assert second.process.returncode == 0
    assert not java.is_running()


def test_the_demo_shows_three_views_and_a_curl_line_that_works(tmp_path):
    with serving(tmp_path, verb="demo", neo4j_uri="bolt://unused.invalid") as demo:
        assert "overrides acme" in demo.printed
        assert "globex/payables" in demo.printed
        (curl,) = [
            shlex.split(line) for line in demo.printed.splitlines() if line.startswith("curl")
        ]
        headers = dict(curl[n + 1].split(": ") for n, word in enumerate(curl) if word == "-H")
        answer = HTTP.post(curl[2], json=json.loads(curl[-1]), headers=headers).json()
    assert "two stages" in answer["data"]["recall"]["prompt"]


def test_data_from_a_newer_release_is_refused(graph, neo4j, tmp_path):
    graph.script("CREATE (:Migration {name: '9999_from_the_future'})")
    try:
        assert "newer Worklore" in refusal(tmp_path, neo4j)
    finally:
        graph.script("MATCH (m:Migration {name: '9999_from_the_future'}) DELETE m")


@pytest.mark.usefixtures("server")
def test_another_embedding_model_is_refused_with_the_way_back(neo4j, tmp_path):
    said = refusal(tmp_path, neo4j, embedding_passage_prefix="passage: ")
    assert "vectors come from all-MiniLM-L6-v2" in said
    assert "WORKLORE_EMBEDDING_" in said


def test_a_taken_port_and_a_bad_setting_are_named(server, tmp_path):
    assert "another --port" in refusal(tmp_path, port=server.url.rpartition(":")[2])
    assert "WORKLORE_INDEX_MEGABYTES" in refusal(tmp_path, index_megabytes="plenty")
    assert "at least 384m" in refusal(tmp_path, neo4j_heap="128m")
