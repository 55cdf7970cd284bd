"""An organization that uses every feature, and ways to look at it and at its exports."""

import hashlib
import io
import json
import re
import secrets
from collections import Counter

from tests.support.api import Api
from tests.support.manual import ROOT
from worklore import Worklore, jobs, privacy, transfer

PLATFORM = f"scope_{0:032x}"
ID = re.compile(r"([a-z]+_[0-9a-f]{12}7[0-9a-f]{11})[0-9a-f]{8}")
HANDBOOK = "# Pay\n\nPay on Fridays.\n\n# Post\n\nPost by cost centre.\n"


class Company:
    def __init__(self, operator, graph, folder):
        self.slug = slug = f"moving-{secrets.token_hex(4)}"
        self.operator = Worklore(operator.url, operator.secret)
        self.handbook = folder / "handbook.md"
        self.handbook.write_text(HANDBOOK, encoding="utf-8")
        self.secret = self.operator.create_organization(slug).secret
        self.admin = admin = Worklore(operator.url, self.secret)
        admin.create_scope(f"{slug}/finance", "DEPARTMENT", description="Money.")
        self.here = here = admin.create_scope(f"{slug}/finance/payables").path
        admin.set_policy(slug, platform_contribution=True)
        for handle, role in {"ana": "WRITER", "rev": "REVIEWER"}.items():
            admin.create_user(handle)
            admin.grant_role(handle, role, slug)
        admin.create_agent("bot", here, acts_for_users=True)
        admin.set_permissions("bot", tools=[{"tool": "pay", "effect": "ASK"}])
        ana, rev, bot = (as_(admin, handle) for handle in ("ana", "rev", "bot"))

        self.common = self.operator.remember(f"Said for {slug}.", scope="platform")
        admin.remember("Two checks.", scope=slug, key="checks")
        self.item = admin.remember("Three checks.", scope=here, key="checks")
        admin.revise(self.item.id, f"Four checks, says {self.item.id}.", metadata={"n": 1.5})
        admin.remember("Not here.", scope=here, overrides=[self.common.id])
        admin.remember("Never guess \u2028 \U0001f9fe.", scope=slug, kind="GUIDELINE")
        admin.retire(admin.remember("Old news.", scope=here).id, "stale")
        turns = [admin.remember(f"Turn {n}.", scope=here, thread="call") for n in range(3)]
        admin.forget(turns[1].id, admin.remember("Gone.", scope=here).id)
        as_(admin, "admin", "TEST").remember("Only in test.", scope=here)
        bot.acting_for("ana").remember("Ana wants euros.")
        bot.acting_for("a guest").remember("Said once.", session="0" * 32)
        admin.ingest(self.handbook, scope=here)

        former = admin.create_scope(f"{slug}/former").path
        admin.forget(admin.remember("Once.", scope=former).id)
        admin.delete_scope(former)
        admin.create_user("leo")
        admin.remember("Ask leo.", scope=here)
        admin.delete_user("leo")
        privacy_jobs(graph)

        sample = (ROOT / "tests/workflows/samples/expenses.bpmn").read_bytes()
        self.callee = ana.import_workflow(sample, scope=here)
        step = {"key": "pay", "kind": "SUB_WORKFLOW", "calls": self.callee.id}
        caller = ana.create_workflow({"steps": [step]}, scope=here, name="Monthly")
        ana.fork_workflow(caller.head.id, scope=here, name="Weekly")
        admin.remember("Check the total.", scope=here, workflow=caller.id, step="pay")

        used = bot.recall("checks").used
        self.run = bot.record_run(here, output={"total": 1}, used=used, run_key="r1")
        review = rev.review_run(self.run.id, "CORRECTED", correction={"total": 2})
        lesson = rev.propose_learning("Totals double.", scope=here, reviews=[review.id])
        self.learning = admin.decide(lesson.id, approve=True).result
        admin.decide(rev.propose_promotion(self.learning.id, slug).id, approve=True)
        self.open = rev.propose_learning("Dates.", scope=here, reviews=[review.id], key="dates")
        self.offer = ana.propose_all([{"text": "Offered.", "scope": here, "key": "o"}])[0]
        self.review, self.ana = review, ana
        api = Api(admin.url, admin.create_key("bot").secret, "ana")
        started = api.call("invocationStart", "invocation { id }")["invocation"]
        api.call("toolAuthorize", invocation=started["id"], callId="1", tool="pay")

    def close(self):
        self.operator.forget(self.common.id)


def privacy_jobs(graph):
    """Without the schedules, which would change other tests' organizations."""
    jobs.Worker(graph, privacy.HANDLERS).run_due()


def as_(admin, handle, environment="PRODUCTION"):
    return Worklore(admin.url, admin.create_key(handle, environment).secret)


def export(graph, slug, **options):
    out = io.BytesIO()
    transfer.export_organization(graph, slug, out, **options)
    return out.getvalue()


def restore(server, content, slug=None, embedder=None, **options):
    graph, embedder = server.services.graph, embedder or server.services.embedder
    slug = slug or f"copy-{secrets.token_hex(4)}"
    return transfer.import_organization(graph, embedder, io.BytesIO(content), slug, **options)


def records(content):
    return [json.loads(line) for line in content.split(b"\n") if line]


def signed(lines):
    """A file of these records with a manifest that fits them, as a forger would make it."""
    lines = [line for line in lines if line["record"] != "manifest"]
    body = "".join(f"{json.dumps(line)}\n" for line in lines).encode()
    counts = Counter(kind for line in lines[1:] for kind in line.get("labels") or [line["type"]])
    manifest = {"record": "manifest", "counts": counts, "sha256": hashlib.sha256(body).hexdigest()}
    return body + json.dumps(manifest).encode()


def labelled(lines, label):
    return [line for line in lines if label in line.get("labels", ())]


def content_of(content, ignored=(), plain=lambda text: text):
    """Every node, and every link between two, without their order or what moving itself adds."""
    lines = records(content)
    entries = (line["properties"] for line in labelled(lines, "AuditEntry"))
    moves = [e for e in entries if e["action"] in ("organization.export", "organization.import")]
    added = {e["id"] for e in moves} | {id for e in moves for id in e["targets"][2:3]}

    def spelled(line):
        held = line.get("properties", {}) | line.get("binary", {})
        kept = {name: value for name, value in held.items() if name not in ("revokedAt", *ignored)}
        return plain(json.dumps([line.get("labels") or line["type"], kept], sort_keys=True))

    nodes = {
        line["number"]: spelled(line)
        for line in lines
        if line["record"] == "node"
        and line["properties"].get("id") not in added
        and line["labels"] != ["AuditChain"]
    }
    links = (line for line in lines if line["record"] == "link" and line["source"] in nodes)
    return Counter(nodes.values()) + Counter(
        (nodes[link["source"]], spelled(link), nodes.get(link["target"], link["target"]))
        for link in links
    )


def census(graph):
    """Every node and link that is not the server's own, by Cypher that knows nothing of tenants."""
    nodes = graph.script(
        "MATCH (n:!(Job|DenialTally|AuditChain)) "
        "WHERE coalesce(n.organization, n.id, '') <> $platform "
        "UNWIND labels(n) AS kind RETURN kind, count(*) AS count",
        platform=PLATFORM,
    )
    links = graph.script("MATCH ()-[r]->() RETURN type(r) AS kind, count(*) AS count")
    return Counter({row["kind"]: row["count"] for row in nodes + links})
