"""An invoice workflow, a fork of it, and what one of the fork's steps inherits."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from worklore.cli.demo.cast import Cast
from worklore.cli.demo.company import CLAIMS, PAYABLES

ORIGINAL = "Supplier invoices"
FORK = "Repair invoices"

_EXTRACT = {
    "key": "extract",
    "kind": "AGENT",
    "name": "Extract the fields",
    "contract": {
        "task": "Read the invoice. Return its supplier, total and due date.",
        "inputSchema": {"type": "string"},
        "outputSchema": {
            "type": "object",
            "properties": {
                "supplier": {"type": "string"},
                "total": {"type": "number"},
                "due": {"type": "string", "format": "date"},
            },
            "required": ["supplier", "total"],
        },
    },
}
_STEPS: list[dict[str, Any]] = [
    {"key": "received", "kind": "EVENT", "name": "Invoice received"},
    _EXTRACT,
    {"key": "match", "kind": "CODE", "name": "Match to an order", "settings": {"tolerance": 0.01}},
    {"key": "route", "kind": "DECISION", "name": "Does it match?"},
    {"key": "correct", "kind": "HUMAN", "name": "Correct the fields"},
    {"key": "pay", "kind": "CODE", "name": "Schedule the payment"},
]
_WORKFLOW = "workflow { id head { id } }"
_LIST = """query($under: String) { workflows(under: $under) { nodes {
  id name scope { path }
  divergence { ahead behind commonAncestor { id number } }
} } }"""
_CHANGES = """query($id: ID!, $from: ID!) { workflow(id: $id) { head { diff(from: $from) {
  added { name } steps { changed { after { name } fields { field before after } } }
} } } }"""
_KNOWN = """query($id: ID!) { workflow(id: $id) { head { step(key: "extract") {
  knowledge { nodes { text impact { nodes { name } } } }
} } } }"""


def _edge(source: str, target: str, condition: str | None = None) -> dict[str, str | None]:
    return {"key": f"{source}-{target}", "source": source, "target": target, "condition": condition}


def load(cast: Cast) -> None:
    edges = [_edge("received", "extract"), _edge("extract", "match"), _edge("match", "route")]
    edges += [_edge("route", "pay", "matched"), _edge("route", "correct", "not matched")]
    edges += [_edge("correct", "match")]
    shapes = {step["key"]: {"x": 180 * n, "y": 0} for n, step in enumerate(_STEPS)}
    shapes |= {"correct": {"x": 450, "y": 140}, "pay": {"x": 720, "y": 0}}
    definition = {"name": ORIGINAL, "steps": _STEPS, "edges": edges, "layout": {"shapes": shapes}}
    original = cast.do("acme", "workflowCreate", _WORKFLOW, scope=PAYABLES, definition=definition)
    id, first = original["workflow"]["id"], original["workflow"]["head"]["id"]

    fork = cast.do("acme", "workflowFork", _WORKFLOW, version=first, scope=CLAIMS, name=FORK)
    cast.do(
        "acme",
        "workflowCommit",
        base=fork["workflow"]["head"]["id"],
        message="An assessor sees every repair before it is paid",
        edits=[
            {"step": {"key": "assess", "kind": "HUMAN", "name": "Assess the repair"}},
            {"remove": "route-pay"},
            {"edge": _edge("route", "assess", "matched")},
            {"edge": _edge("assess", "pay")},
            {"place": {"key": "assess", "shape": {"x": 720, "y": 140}}},
        ],
    )
    edits = [{"step": {**_STEPS[2], "settings": {"tolerance": 0.02}}}]
    cast.do("acme", "workflowCommit", base=first, edits=edits, message="Allow for rounding")

    text = "On a credit note, the total is negative even when it is printed without a sign."
    lesson = {"scope": "acme/finance", "workflow": id, "step": "extract", "text": text}
    cast.do("acme", "remember", items=[lesson])


def show(cast: Cast, console: Console) -> None:
    listed = cast.ask("acme", _LIST, under="acme/finance")["nodes"]
    found = {workflow["name"]: workflow for workflow in listed}
    original, fork = found[ORIGINAL], found[FORK]
    drift = fork["divergence"]
    since = {"from": drift["commonAncestor"]["id"]}

    console.print(f'\nClaims forked the workflow [bold]"{ORIGINAL}"[/] as [bold]"{FORK}"[/]:')
    table = Table(box=box.ROUNDED, expand=True, show_header=False, show_lines=True)
    table.add_column(style="cyan", ratio=1)
    table.add_column(ratio=2)
    origin = f"Version {drift['commonAncestor']['number']} in {original['scope']['path']}"
    table.add_row("Where did it come from?", origin)
    for label, workflow in (
        (f"What did it change? ({drift['ahead']} ahead)", fork),
        (f"What could it pull? ({drift['behind']} behind)", original),
    ):
        changes = cast.ask("acme", _CHANGES, id=workflow["id"], **since)["head"]["diff"]
        table.add_row(label, Text("\n".join(_described(changes))))
    for item in cast.ask("acme", _KNOWN, id=fork["id"])["head"]["step"]["knowledge"]["nodes"]:
        table.add_row("What does its extract step inherit?", Text(item["text"]))
        reached = ", ".join(workflow["name"] for workflow in item["impact"]["nodes"])
        table.add_row("Who relies on that?", Text(reached))
    console.print(table)


def _described(diff: dict[str, Any]) -> list[str]:
    return [f"Added: {step['name']}" for step in diff["added"]] + [
        f"{change['after']['name']}: {field['field']} from {field['before']} to {field['after']}"
        for change in diff["steps"]["changed"]
        for field in change["fields"]
    ]
