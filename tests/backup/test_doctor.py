"""Every check, once passing and once failing."""

import json
import shutil
import sys
from types import SimpleNamespace

import pytest

from tests.backup.hosting import Host, worklore
from worklore.doctor import database, installation, invariants

ITEM = "MATCH (n:Knowledge {text: 'Two checks.'})"
DAMAGE = {
    "tree": "MATCH (n:Workspace), (top:Platform) CREATE (n)-[:CHILD_OF]->(top)",
    "actors": "CREATE (:ApiKey {id: 'key_stray'})",
    "tenancy": "MATCH (n:User {handle: 'ana'}), (to:Scope {path: 'other'}) "
    "CREATE (n)-[:HAS_ROLE {role: 'READER'}]->(to)",
    "partitions": f"{ITEM} SET n.revision = 999",
    "versions": f"{ITEM} SET n.text = 'Edited by hand.'",
    "vectors": "MATCH (n:KnowledgeVersion {text: 'Old news.'}) SET n.cuts = n.cuts + [1, 2]",
    "places": f"{ITEM}, (twin:Knowledge {{text: 'Not here.'}}) "
    "SET twin.slot = n.slot, twin.key = n.key",
    "guidelines": "MATCH (n:Guideline) SET n.session = 's'",
    "workflows": "MATCH (n:WorkflowVersion)-[:DERIVED_FROM]->(old) "
    "CREATE (old)-[:DERIVED_FROM]->(n)",
    "learnings": "MATCH (:Learning)<-[link:PRODUCED]-() DELETE link",
    "erasures": "MATCH (n:Tombstone) SET n.text = 'Left behind.'",
    "audit": "MATCH (n:AuditEntry {action: 'user.delete'}) SET n.action = 'user.update'",
    "embedder": None,
    "operator-key": "MATCH (:Actor {handle: 'operator'})<-[:KEY_OF]-(n) "
    "SET n.revokedAt = n.createdAt",
    "admins": "MATCH (n:Actor {handle: 'admin'}) SET n.deactivatedAt = n.createdAt",
    "jobs": "MATCH (n:Job {kind: 'actor.erase'}) "
    "SET n.state = 'FAILED', n.kind = 'organization.delete'",
    "indexes": "DROP INDEX run_age",
}


def unwell(report):
    found = {one["check"]: one for one in report["findings"] if one["status"] != "ok"}
    assert all(one["remedy"] for one in found.values())
    return found


def test_a_sound_installation_passes_and_each_damage_is_found(spare, tmp_path):
    """Through the data folder of a Neo4j that is running, as beside a server."""
    host = Host(spare, spare.base / "data")
    host.lose_database()
    host.stock()
    with host.serving():
        worklore("backup", "--data-dir", host.folder, tmp_path)

    def doctor(status, *options, **settings):
        return worklore("doctor", "--data-dir", host.folder, *options, status=status, **settings)

    sound = json.loads(doctor(0, "--json").stdout)
    assert sound["healthy"] and unwell(sound).keys() <= {"disk"}
    tested_below = {"python", "java", "jars", "model", "folder", "disk", "neo4j", "migrations"}
    assert {one["check"] for one in sound["findings"]} == {*DAMAGE, "journal", *tested_below}

    with host.graph() as graph:
        # That one last, since others find the item by its text.
        for name in sorted(DAMAGE, key=lambda name: name == "versions"):
            if DAMAGE[name]:
                graph.script(DAMAGE[name])
    (copy,) = tmp_path.glob("*.journal")
    copy.unlink()
    report = json.loads(doctor(1, "--json").stdout)
    assert unwell(report).keys() - {"disk"} == {*DAMAGE, "journal"} - {"embedder"}
    assert "Edited by hand" not in json.dumps(report)

    host.cypher("MATCH (n:Store) SET n.embedder = 'another model'")
    assert "run `worklore reembed`" in doctor(1).stdout


def test_every_invariant_has_a_damage():
    assert {invariant.name for invariant in invariants.INVARIANTS} <= DAMAGE.keys()


def test_a_database_of_another_release(host, monkeypatch):
    with host.graph() as graph:
        assert database.migrated(graph).status == "warning"
        graph.script("CREATE (:Migration {name: '9999_later'})")
        found = database.migrated(graph)
        assert found.status == "failed" and "Upgrade Worklore" in found.remedy
        monkeypatch.setattr(database, "OLDEST_NEO4J", (9999, 0))
        assert database.neo4j(graph).status == "failed"


def test_a_broken_machine(tmp_path, monkeypatch):
    monkeypatch.setattr(installation.platform, "python_version", lambda: "3.10.4")
    monkeypatch.setattr(installation, "find_java", lambda: sys.executable)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1_000))
    broken = {"cache_dir": tmp_path, "embedding_model": tmp_path}
    said = worklore("doctor", "--data-dir", tmp_path / "typo", "--json", status=1, **broken)
    found = unwell(json.loads(said.stdout))
    assert found.keys() == {"python", "java", "jars", "model", "folder", "disk"}
    assert not list(tmp_path.iterdir())


def test_a_wrong_password(host):
    host.settings["neo4j_password"] = "wrong"
    assert "refused the user" in unwell(host.json("doctor", status=1))["neo4j"]["detail"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_a_key_that_others_may_read(tmp_path):
    (key := tmp_path / "operator.key").touch()
    key.chmod(0o644)
    assert "Other users may read" in installation.folder(tmp_path, key).detail
