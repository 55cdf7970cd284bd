"""An organization of any size, with something of everything that is read.

Each scope holds 100 items on average, and the organization a twentieth of them all. One item of
each scope is written through the API. The rest are copies made in Cypher, with numbered texts and
random vectors, so this measures time and says nothing about ranking.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from benchmarks.harness import Caller, Server
from benchmarks.scale_data import DIMENSIONS, graph_of

ITEMS_A_SCOPE, RUNS_A_SCOPE, SCOPES_A_MEMBER, WORKSPACES_A_DEPARTMENT = 100, 5, 10, 40

_COPY = """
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
SET its = version { .*, id: versionId, knowledge: id, text: text, cuts: [0, size(text)],
  vectors: seed.vectors[n - 1] }
"""


@dataclass(frozen=True)
class World:
    """Plain values, so that a world can be noted in a file and used again."""

    root: str
    scopes: int
    key: str
    item: str
    learning: str
    workflow: str

    @property
    def department(self) -> str:
        return f"{self.root}/d0"

    @property
    def workspace(self) -> str:
        return f"{self.root}/d0/w1"

    def __str__(self) -> str:
        return f"{self.scopes * ITEMS_A_SCOPE:,} items in {self.scopes:,} scopes"


def build(server: Server, root: str, scopes: int) -> World:
    admin = server.organization(root)
    paths = _grow_tree(admin, root, scopes)
    workspace = paths[2]
    item = _fill(admin, server, paths)
    for number, path in enumerate(paths[1::SCOPES_A_MEMBER]):
        admin.do("userCreate", handle=f"member{number}")
        admin.do("roleGrant", actor=f"member{number}", role="WRITER", scope=path)
    admin.do("agentCreate", handle="bot", home=workspace)
    _work(admin, root, [path for path in paths if path.count("/") == 2])
    learning = _learn(admin, workspace, nodes=max(20, scopes // 2))
    workflow = _draw_workflow(admin, workspace, size=max(5, scopes // 5))
    return World(root, scopes, admin.key, item, learning, workflow)


def _grow_tree(admin: Caller, root: str, count: int) -> list[str]:
    paths = [root]
    for number in range(count - 1):
        department, place = divmod(number, WORKSPACES_A_DEPARTMENT)
        name = f"d{department}"
        parent, slug = (f"{root}/{name}", f"w{place}") if place else (root, name)
        level = "WORKSPACE" if place else "DEPARTMENT"
        admin.do("scopeCreate", parent=parent, level=level, slug=slug)
        paths.append(f"{parent}/{slug}")
    return paths


def _fill(admin: Caller, server: Server, paths: list[str]) -> str:
    """Returns an item of the organization."""
    text = "Invoices of {} are checked against their order before they are paid."
    ids = admin.remember([{"scope": path, "text": text.format(path)} for path in paths])
    total, each = ITEMS_A_SCOPE * len(paths), ITEMS_A_SCOPE * 19 // 20
    sizes = [total - each * (len(paths) - 1)] + [each] * (len(paths) - 1)
    chance = np.random.default_rng(0)

    def vectors(count: int) -> list[bytes]:
        drawn = chance.standard_normal((count, DIMENSIONS))
        return [(row / np.linalg.norm(row)).astype("<f4").tobytes() for row in drawn]

    with graph_of(server) as graph:
        for start in range(0, len(ids), 25):
            batch = zip(ids[start : start + 25], sizes[start : start + 25], strict=True)
            seeds = [{"id": id, "vectors": vectors(size - 1)} for id, size in batch]
            graph.script(_COPY, seeds=seeds)
    return ids[0]


def _work(admin: Caller, root: str, workspaces: list[str]) -> None:
    """Runs in every workspace, of which one in fifty is corrected."""
    admin.do("agentCreate", handle="rover", home=workspaces[0])
    admin.do("roleGrant", actor="rover", role="WRITER", scope=root)
    rover = admin.as_actor("rover")
    runs = [{"scope": path, "output": {"total": 1}} for path in workspaces * RUNS_A_SCOPE]
    for start in range(0, len(runs), 500):
        batch = rover.do("runRecordBatch", "runs { id }", runs=runs[start : start + 500])["runs"]
        for run in batch[::50]:
            correction = {"correction": {"total": 2}, "note": "The total includes tax."}
            admin.do("runReview", run=run["id"], verdict="CORRECTED", **correction)


def _learn(admin: Caller, workspace: str, nodes: int) -> str:
    """A learning whose lineage has at least so many nodes, and up to 60 open proposals."""
    agent = admin.as_actor("bot")

    def record(count: int, **more: Any) -> list[dict[str, str]]:
        runs = [{"scope": workspace, "output": {"n": n}, **more} for n in range(count)]
        return list(agent.do("runRecordBatch", "runs { id }", runs=runs)["runs"])

    def propose(text: str, cited: list[str]) -> str:
        made = agent.do(
            "learningPropose", "proposal { id }", scope=workspace, text=text, reviews=cited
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
    for number in range(min(60, nodes // 4)):
        propose(f"Customer {number} is billed monthly.", reviews[:5])
    return str(learning["id"])


def _draw_workflow(admin: Caller, workspace: str, size: int) -> str:
    """So many steps without coordinates, and a second version."""
    steps = [{"key": f"s{n}", "kind": "TASK", "name": f"Step {n}"} for n in range(size)]
    edges = [
        {"key": f"to-{b['key']}", "source": a["key"], "target": b["key"]}
        for a, b in pairwise(steps)
    ]
    definition = {"name": "Long", "steps": steps, "edges": edges}
    made = admin.do(
        "workflowCreate", "workflow { id head { id } }", scope=workspace, definition=definition
    )["workflow"]
    edits = [{"step": steps[1] | {"name": "Renamed"}}]
    admin.do("workflowCommit", base=made["head"]["id"], edits=edits)
    return str(made["id"])
