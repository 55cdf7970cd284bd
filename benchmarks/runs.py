"""Recording a run and evaluating an agent, among many runs: `python -m benchmarks.runs [RUNS]`.

Every run is the one agent's, which is the hardest case for its evaluation.
"""

import random
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from benchmarks.harness import Caller, Report, Server, median, scratch_folder, serving

RUNS = 100_000
STEPS = ("classify", "extract", "match", "approve", "post")
MODELS = ("small", "medium", "large")
DAYS = 90
HEAD = "workflow { head { id } }"
VIEWER = "{ viewer { environment } }"
EVALUATION = """
query($agent: String!, $learning: ID!) {
  agentEvaluation(filter: {agent: $agent}) {
    ...Figures
    groups(by: [STEP, MODEL]) { step model evaluation { ...Figures } }
    periods(length: WEEK) { since evaluation { ...Figures } }
    trend { change(of: CORRECTION) { difference significant } }
    around(knowledge: $learning) { before { ...Figures } after { ...Figures } }
  }
}
fragment Figures on AgentEvaluation {
  runs
  schemaPassRate { value } guidelinePassRate { value }
  confirmRate { value sampleSize low high } correctionRate { value sampleSize low high }
  correctedFields(first: 3) { field runs }
  durationMs { median p95 } inputTokens { total } outputTokens { total }
}"""


@dataclass
class Loaded:
    """One organization whose agent `extractor` has been at work in `workspaces`."""

    admin: Caller
    agent: Caller
    reviewer: Caller
    workspaces: list[str]
    workflow_versions: dict[str, str]
    """By workspace. Each has `STEPS`."""
    guideline: str
    items: list[str]
    """Memories of the organization."""
    versions: list[str]
    """Theirs, in the same order. Every run used the first, and two of the others."""
    runs: list[str]
    reviews: list[str]


def load(server: Server, count: int = RUNS, reviewed: float = 0.02, slug: str = "acme") -> Loaded:
    """Fill a new organization through the API, and review a share of its runs."""
    admin = server.organization(slug)
    workspaces = [f"{slug}/office-{number}" for number in range(4)]
    for path in workspaces:
        admin.do("scopeCreate", parent=slug, level="WORKSPACE", slug=path.rpartition("/")[2])
    admin.do("agentCreate", handle="extractor", home=slug)
    admin.do("userCreate", handle="reviewer")
    admin.do("roleGrant", actor="reviewer", scope=slug, role="REVIEWER")
    rule = {"scope": slug, "kind": "GUIDELINE", "text": "Give dates in ISO 8601."}
    notes = [{"scope": slug, "text": f"Supplier {n} bills in arrears."} for n in range(50)]
    stored = admin.do("remember", "items { id versions(first: 1) { nodes { id } } }", items=notes)
    definition = {"steps": [{"key": key, "kind": "AGENT"} for key in STEPS]}
    created = {
        path: admin.do("workflowCreate", HEAD, scope=path, name="Invoices", definition=definition)
        for path in workspaces
    }
    loaded = Loaded(
        admin=admin,
        agent=admin.as_actor("extractor"),
        reviewer=admin.as_actor("reviewer"),
        workspaces=workspaces,
        workflow_versions={path: one["workflow"]["head"]["id"] for path, one in created.items()},
        guideline=admin.remember([rule])[0],
        items=[item["id"] for item in stored["items"]],
        versions=[item["versions"]["nodes"][0]["id"] for item in stored["items"]],
        runs=[],
        reviews=[],
    )
    for start in range(0, count, 1_000):
        batch = list(invented_runs(loaded, range(start, min(count, start + 1_000))))
        recorded = loaded.agent.do("runRecordBatch", "runs { id }", runs=batch)["runs"]
        loaded.runs += [run["id"] for run in recorded]

    chance = random.Random(0)
    for run in chance.sample(loaded.runs, round(count * reviewed)):
        fix = {"verdict": "CORRECTED", "correction": {chance.choice(("date", "total")): "0"}}
        verdict = fix if chance.random() < 0.3 else {"verdict": "CONFIRMED"}
        given = loaded.reviewer.do("runReview", "review { id }", run=run, **verdict)
        loaded.reviews.append(given["review"]["id"])
    return loaded


def invented_runs(loaded: Loaded, numbers: range) -> Iterator[dict[str, Any]]:
    chance, now = random.Random(numbers.start), datetime.now(UTC)
    for number in numbers:
        schema, rule = chance.choices(("PASSED", "FAILED"), (9, 1), k=2)
        workspace = chance.choice(loaded.workspaces)
        yield {
            "scope": workspace,
            "runKey": f"invoice-{number}",
            "input": {"text": f"Invoice {number} of 3 April, for 120.00 euros, due in 30 days."},
            "output": {"number": number, "date": "2026-03-04", "total": "120.00"},
            "used": [loaded.versions[0], *chance.sample(loaded.versions[1:], 2)],
            "workflowVersion": loaded.workflow_versions[workspace],
            "step": chance.choice(STEPS),
            "model": chance.choice(MODELS),
            "tools": [{"name": "find_supplier", "arguments": {"invoice": number}, "result": 7}],
            "checks": [
                {"kind": "SCHEMA", "result": schema},
                {"kind": "GUIDELINE", "result": rule, "guideline": loaded.guideline},
            ],
            "startedAt": now - timedelta(days=chance.uniform(0, DAYS)),
            "durationMs": chance.lognormvariate(7, 0.5),
            "inputTokens": chance.randrange(500, 3_000),
            "outputTokens": chance.randrange(50, 400),
        }


def main(count: int) -> None:
    report = Report(f"Among {count:,} runs")
    with scratch_folder() as folder, serving(folder) as server:
        started = time.perf_counter()
        loaded = load(server, count)
        report.add("Loading and reviewing them", time.perf_counter() - started, "s")

        def record(run: dict[str, Any]) -> None:
            loaded.agent.do("runRecord", "run { id }", **run)

        # In turns, so that both see the same machine. The first turns warm the JVM up.
        turns = [
            (
                median(loaded.agent.ask, [VIEWER] * 100),
                median(record, list(invented_runs(loaded, range(start, start + 100)))),
            )
            for start in range(count, count + 3_000, 100)
        ][-11:]
        viewer, recording = sorted(turns, key=lambda turn: turn[1] / turn[0])[5]
        report.add("A bare viewer query", viewer, "ms")
        report.add("Recording one run", recording, "ms")
        report.add("Recording, in viewer queries", recording / viewer, at_most=4)

        def evaluate(agent: str) -> None:
            found = loaded.reviewer.ask(EVALUATION, agent=agent, learning=loaded.items[0])
            assert found["runs"] >= count

        report.add(
            "One agent's evaluation", median(evaluate, ["extractor"] * 7), "ms", at_most=1000
        )
        for field in ("runs", "reviews"):
            page = f"{{ {field} {{ nodes {{ id verdict }} }} }}"
            report.add(f"The first page of {field}", median(loaded.reviewer.ask, [page] * 50), "ms")
    report.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else RUNS)
