"""The real Neo4j that the tests share."""

import os
import secrets
from contextlib import closing, contextmanager
from dataclasses import dataclass, field

import docker
from requests import RequestException

from worklore.graph.managed import ManagedNeo4j

IMAGE = "neo4j:5.26-community"


@dataclass(frozen=True)
class Neo4jAddress:
    uri: str
    user: str
    password: str = field(repr=False)


@contextmanager
def neo4j_for_tests(tmp):
    """A configured server, else a container if Docker answers, else a managed one in `tmp`."""
    if uri := os.environ.get("WORKLORE_TEST_NEO4J_URI"):
        yield Neo4jAddress(
            uri,
            os.environ.get("WORKLORE_TEST_NEO4J_USER", "neo4j"),
            os.environ.get("WORKLORE_TEST_NEO4J_PASSWORD", ""),
        )
    elif docker_answers():
        with neo4j_container() as container:
            yield Neo4jAddress(
                container.get_connection_url(), container.username, container.password
            )
    else:
        with ManagedNeo4j(tmp / "neo4j") as managed:
            yield Neo4jAddress(managed.uri, managed.user, managed.password)


def docker_answers():
    try:
        with closing(docker.from_env(timeout=5)) as client:
            return client.info()["OSType"] == "linux"  # there is no Windows image of Neo4j
    except (docker.errors.DockerException, RequestException):
        return False


def neo4j_container():
    from testcontainers.community.neo4j import Neo4jContainer

    return (
        Neo4jContainer(IMAGE, username="neo4j", password=secrets.token_hex(24))
        .with_env("NEO4J_dbms_usage__report_enabled", "false")
        .with_env("NEO4J_server_bolt_telemetry_enabled", "false")
    )
