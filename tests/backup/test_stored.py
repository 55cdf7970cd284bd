"""The backups that earlier releases wrote, which every later one must open."""

import json
import re

import msgspec
import pytest

from tests.backup.hosting import STORED, since
from tests.support.api import Api
from worklore.backup import archive
from worklore.graph.statement import CYPHER
from worklore.transfer.checking import OF_THE_SERVER

BACKUPS = sorted(STORED.glob("*.backup"))


def stored(answer):
    """An undecided proposal is evaluated as it is read, under a new id each time."""
    node = answer["node"]
    if "evaluations" in node and not node.get("decision"):
        return node | {"evaluation": None, "evaluations": len(node["evaluations"])}
    return node


def read_whole(host, facts):
    host("reembed")  # does nothing unless the default model has changed since
    host.clock = since(facts["takenAt"])
    with host.serving() as server, server.upkeep.paused():
        callers = {who: Api(server.url, *login) for who, login in facts["callers"].items()}
        answers = [
            callers[said["by"]].query(facts["queries"][said["type"]], id=said["id"])
            for said in facts["answers"]
        ]
        assert list(map(stored, answers)) == list(map(stored, facts["answers"]))
        admin, here = callers["admin"], f"{facts['organization']}/finance/payables"
        # No word in common, so only the vectors can find it.
        found = callers["bot for ana"].call("recall", "prompt", query="preferred currency", limit=1)
        assert "Ana wants euros." in found["prompt"]
        assert admin.call("auditVerification", "problem")["problem"] is None
        assert callers["other"].call("node", "id", id=facts["forgotten"]) is None
        assert host.operator(server).secret == callers["operator"].secret
        assert (
            admin.remember("version", text="Five checks.", scope=here, key="checks")["version"] == 3
        )


@pytest.mark.parametrize("file", BACKUPS, ids=lambda file: file.stem)
def test_a_stored_backup_reads_as_it_did(host, file):
    assert host.json("restore", file)["replayed"]["counts"] == {"knowledge.forget": 1}
    read_whole(host, json.loads(file.with_suffix(".json").read_bytes()))


def test_a_folder_that_was_restored_and_backed_up_at_rest_reads_the_same(host, spare):
    for name in ("data", "data/operator.key", "data/neo4j", "at rest"):
        assert (spare.base / name).stat().st_mode & 0o077 == 0
    host("restore", spare.base / "at rest")
    read_whole(host, json.loads((STORED / "format-1.json").read_bytes()))


def test_this_format_has_a_stored_backup_that_uses_all_that_its_migrations_index():
    with (STORED / f"format-{archive.VERSION}.backup").open("rb") as file:
        header = archive.verify(file)
        frames = [body for kind, body in archive.read(file) if kind is archive.Kind.NODES]
    held = {label for body in frames for node in msgspec.msgpack.decode(body) for label in node[1]}
    schema = "".join(
        (CYPHER / f"migrations/{name}.cypher").read_text() for name in header.migrations
    )
    assert set(re.findall(r"FOR \(n:(\w+)\)", schema)) - OF_THE_SERVER - held == set()
