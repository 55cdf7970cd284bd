import json
from collections import Counter
from contextlib import closing

import pytest

from tests.backup.hosting import STORED
from tests.support.api import Api, refused
from worklore import recovery
from worklore.core.errors import StartupError
from worklore.providers import ModelSettings, open_embedder
from worklore.recovery import reembedding

FACTS = json.loads((STORED / "format-1.json").read_bytes())
SLUG = FACTS["organization"]
VECTORS = "MATCH (n:KnowledgeVersion) RETURN n.vectors AS held ORDER BY n.id"


def actions(api):
    log = api.call("auditLog", "nodes { action }", first=200)["nodes"]
    return Counter(entry["action"] for entry in log)


def test_keys_are_recovered_while_the_server_runs(stocked):
    with stocked.serving() as server:
        old = stocked.operator(server)
        for_tests = old.call("keyCreate", "secret", actor="operator", environment="TEST")["secret"]
        assert stocked.json("recover", "operator")["revoked"] == 2
        for api in (old, Api(server.url, for_tests)):
            with refused("UNAUTHENTICATED"):
                api.call("viewer")
        assert (stocked.folder / "operator.key").stat().st_mode & 0o077 == 0
        assert actions(stocked.operator(server)) >= Counter(
            {"operator.recover": 1, "key.revoke": 2}
        )

        admin = Api(server.url, stocked("recover", "admin", SLUG).stdout.strip())
        assert admin.call("viewer", "actor { handle }")["actor"]["handle"] == "admin"
        for api in (admin, stocked.operator(server)):
            assert actions(api)["organization.recover"] == 1
        assert admin.call("auditVerification", "problem")["problem"] is None
        assert "no organization" in stocked("recover", "admin", f"{SLUG}/finance", status=5).stderr

        # Only a person is left as admin, keys are forbidden, and the issuer is gone.
        admin.call("roleGrant", actor="ana", scope=SLUG, role="ADMIN")
        admin.call("actorDeactivate", actor="admin")
        stocked.cypher(
            "MATCH (tenant:Scope {path: $slug}) MERGE (signOn:SignOn {organization: tenant.id}) "
            "SET signOn.issuer = 'https://gone.example', signOn.keysForbidden = true",
            slug=SLUG,
        )
        done = stocked.json("recover", "admin", SLUG)
        assert (done["admin"], done["keysPermitted"]) == ("admin-2", True)
        admin = Api(server.url, done["secret"])
        assert actions(admin) >= Counter({"organization.recover": 2, "sso.keys.permit": 1})
        assert admin.call("keyCreate", "secret", actor="ana")["secret"]


def test_reembedding_resumes_and_nothing_is_served_until_it_is_done(stocked, monkeypatch):
    old = stocked.cypher(VECTORS)
    with stocked.serving():
        refusal = stocked("reembed", status=6, embedding_pooling="cls")
    assert "Stop every server" in refusal.stderr and stocked.cypher(VECTORS) == old

    def interrupt(done, total):
        assert (done, total) == (5, len(old))
        raise KeyboardInterrupt

    monkeypatch.setattr(reembedding, "BATCH", 5)
    new_model = closing(open_embedder(ModelSettings(embedding_pooling="cls")))
    with stocked.graph() as graph, new_model as model, pytest.raises(KeyboardInterrupt):
        recovery.reembed(graph, model, interrupt)
    with pytest.raises(StartupError, match="reembed"), stocked.serving():
        pass
    assert "two models" in stocked("backup", stocked.folder, status=6).stderr

    monkeypatch.setenv("WORKLORE_EMBEDDING_POOLING", "cls")
    assert stocked.json("reembed", embedding_pooling="cls")["embedded"] == len(old) - 5
    assert all(before != after for before, after in zip(old, stocked.cypher(VECTORS), strict=True))
    with stocked.serving() as server:
        bot = Api(server.url, *FACTS["callers"]["bot for ana"])
        assert (
            "euros" in bot.call("recall", "prompt", query="preferred currency", limit=1)["prompt"]
        )
