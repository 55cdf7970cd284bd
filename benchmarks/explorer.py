"""How soon each view of the explorer is usable: `python -m benchmarks.explorer [SCOPES]`.

Each scope holds 100 items on average, and the organization a twentieth of them all. One item of
each scope is written through the API. The rest are copies made in Cypher, with numbered texts and
random vectors, so this measures time and says nothing about ranking.
"""

import shutil
import statistics
import sys
from itertools import pairwise
from typing import Any
from urllib.parse import urlencode

import numpy as np
from neo4j import GraphDatabase
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import Caller, Report, scratch_folder, serving
from worklore.graph.managed import ManagedNeo4j

SCOPES, ITEMS_A_SCOPE, WORKSPACES_A_DEPARTMENT = 1_000, 100, 40
VISITS = 5
DIMENSIONS = 384  # of the default model
WORKSPACE = "acme/d0/w1"

COPY = """
UNWIND $seeds AS seed
MATCH (item:Knowledge {id: seed.id})-[:IN_SCOPE]->(scope)
MATCH (version:KnowledgeVersion {id: item.versionId})
MATCH (partition:Partition {id: item.partition})
SET partition.revision = partition.revision + 1
WITH item, scope, version, partition, seed
UNWIND range(1, size(seed.vectors)) AS n
WITH *, toString(10000000 + n) AS tail, item.text + ' Case ' + n + '.' AS text
WITH *, left(item.id, size(item.id) - 8) + tail AS id,
  left(version.id, size(version.id) - 8) + tail AS versionId
CREATE (scope)<-[:IN_SCOPE]-(copy:Knowledge:Memory)<-[:VERSION_OF]-(its:KnowledgeVersion)
SET copy = item { .*, id: id, versionId: versionId, text: text, slot: id,
  revision: partition.revision }
SET its = version { .*, id: versionId, text: text, vectors: seed.vectors[n - 1] }
"""
# Resolves in the frame after the view is drawn, with the time since the address changed.
SHOW = """(hash) => new Promise((resolve, reject) => {
  const started = hash ? performance.now() : 0;
  const check = () => {
    const main = document.querySelector("main[aria-busy=false]");
    if (!main) return requestAnimationFrame(check);
    if (main.querySelector(".failed")) return reject(new Error(main.textContent));
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - started)));
  };
  if (!hash) return check();
  addEventListener("hashchange", check, { once: true });
  location.hash = hash;
})"""


def grow_tree(admin: Caller, count: int) -> list[str]:
    paths = ["acme"]
    for number in range(count - 1):
        department, place = divmod(number, WORKSPACES_A_DEPARTMENT)
        parent, slug = (f"acme/d{department}", f"w{place}") if place else ("acme", f"d{department}")
        level = "WORKSPACE" if place else "DEPARTMENT"
        admin.do("scopeCreate", parent=parent, level=level, slug=slug)
        paths.append(f"{parent}/{slug}")
    return paths


def fill(admin: Caller, database: ManagedNeo4j, paths: list[str]) -> str:
    """Returns an item of the organization."""
    text = "Invoices of {} are checked against their order before they are paid."
    ids = admin.remember([{"scope": path, "text": text.format(path)} for path in paths])
    total, each = ITEMS_A_SCOPE * len(paths), ITEMS_A_SCOPE * 19 // 20
    sizes = [total - each * (len(paths) - 1)] + [each] * (len(paths) - 1)
    chance = np.random.default_rng(0)

    def vectors(count: int) -> list[bytes]:
        drawn = chance.standard_normal((count, DIMENSIONS))
        return [(row / np.linalg.norm(row)).astype("<f4").tobytes() for row in drawn]

    with GraphDatabase.driver(database.uri, auth=("neo4j", database.password)) as driver:
        for start in range(0, len(ids), 25):
            batch = zip(ids[start : start + 25], sizes[start : start + 25], strict=True)
            seeds = [{"id": id, "vectors": vectors(size - 1)} for id, size in batch]
            driver.execute_query(COPY, seeds=seeds)
    return ids[0]


def learn(admin: Caller, agent: Caller, nodes: int) -> str:
    """A learning whose lineage has at least so many nodes, and 60 open proposals."""

    def record(count: int, **more: Any) -> list[dict[str, str]]:
        runs = [{"scope": WORKSPACE, "output": {"n": n}, **more} for n in range(count)]
        return list(agent.do("runRecordBatch", "runs { id }", runs=runs)["runs"])

    def propose(text: str, cited: list[str]) -> str:
        made = agent.do(
            "learningPropose", "proposal { id }", scope=WORKSPACE, text=text, reviews=cited
        )
        return str(made["proposal"]["id"])

    reviews = [
        admin.do("runReview", "review { id }", run=run["id"], verdict="CONFIRMED")["review"]["id"]
        for run in record(nodes // 10)
    ]
    learning = admin.do(
        "proposalDecide",
        "proposal { result { id versions { nodes { id } } } }",
        proposal=propose("Dates put the day first.", reviews),
        approve=True,
    )["proposal"]["result"]
    record(nodes - 2 * len(reviews), used=[learning["versions"]["nodes"][0]["id"]])
    for number in range(60):
        propose(f"Customer {number} is billed monthly.", reviews[:5])
    return str(learning["id"])


def draw_workflow(admin: Caller) -> str:
    """200 steps without coordinates, and a second version."""
    steps = [{"key": f"s{n}", "kind": "TASK", "name": f"Step {n}"} for n in range(200)]
    edges = [
        {"key": f"to-{b['key']}", "source": a["key"], "target": b["key"]}
        for a, b in pairwise(steps)
    ]
    definition = {"name": "Long", "steps": steps, "edges": edges}
    made = admin.do(
        "workflowCreate", "workflow { id head { id } }", scope=WORKSPACE, definition=definition
    )["workflow"]
    edits = [{"step": steps[1] | {"name": "Renamed"}}]
    admin.do("workflowCommit", base=made["head"]["id"], edits=edits)
    return str(made["id"])


def addresses(item: str, learning: str, workflow: str) -> dict[str, str]:
    views = {
        "Organization, a workspace": ("organization", {"scope": WORKSPACE}),
        "Organization, an item": ("organization", {"item": item}),
        "Organization, a search": ("organization", {"q": "case 12"}),
        "Composed view": ("composed", {"scope": WORKSPACE, "agent": "bot", "q": "paying"}),
        "Composed view, two": ("composed", {"scope": WORKSPACE, "scope2": "acme/d0/w2"}),
        "Inbox": ("inbox", {}),
        "Recommendations, a department": ("inbox", {"tab": "recommendations", "scope": "acme/d0"}),
        "Due for review, a department": ("inbox", {"tab": "due", "scope": "acme/d0"}),
        "Lineage": ("lineage", {"item": learning}),
        "Workflows": ("workflows", {}),
        "Workflow of 200 steps": ("workflows", {"workflow": workflow}),
        "Its changes": ("workflows", {"workflow": workflow, "tab": "changes"}),
        "Runs": ("runs", {}),
        "Agents": ("agents", {}),
        "Members": ("admin", {}),
        "Policy": ("admin", {"tab": "policy"}),
        "Audit log": ("admin", {"tab": "audit"}),
    }
    return {title: f"#/{view}?{urlencode(params)}" for title, (view, params) in views.items()}


def measure(page: Page, admin: Caller, views: dict[str, str], report: Report) -> None:
    page.goto(admin.url)
    page.locator("#key").fill(admin.key)
    page.keyboard.press("Enter")
    page.evaluate(SHOW, "")

    def reload() -> float:
        page.reload(wait_until="commit")
        return float(page.evaluate(SHOW, ""))

    def show(address: str) -> float:
        page.evaluate(SHOW, "#/console")  # so that nothing of the view is left
        return float(page.evaluate(SHOW, address))

    typical = statistics.median(reload() for _ in range(VISITS))
    report.add("Loading the page, to the whole tree", typical, "ms", at_most=1000)
    for title, address in views.items():
        first, *later = (show(address) for _ in range(1 + VISITS))
        print(f"{title}: {first:,.0f} ms, then {statistics.median(later):,.0f} ms", file=sys.stderr)
        report.add(title, statistics.median(later), "ms", at_most=1000)
        report.add("  the server's and browser's first time", first, "ms")
        if title == "Lineage":
            report.add("  nodes drawn", page.locator("a.node").count())


def main(scopes: int) -> None:
    report = Report(f"The explorer, with {scopes * ITEMS_A_SCOPE:,} items in {scopes:,} scopes")
    with scratch_folder() as folder, ManagedNeo4j(folder / "neo4j") as database:
        named = {"WORKLORE_NEO4J_URI": database.uri, "WORKLORE_NEO4J_PASSWORD": database.password}
        with serving(folder / "server", **named) as server, sync_playwright() as playwright:
            admin = server.organization("acme")
            item = fill(admin, database, grow_tree(admin, scopes))
            admin.do("agentCreate", handle="bot", home=WORKSPACE)
            learning = learn(admin, admin.as_actor("bot"), nodes=max(20, scopes // 2))
            views = addresses(item, learning, draw_workflow(admin))
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
            measure(browser.new_page(), admin, views, report)
    report.finish()


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else SCOPES)
