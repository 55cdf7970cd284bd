"""Two invented tenants, and what three of their agents are told for one question."""

from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from worklore.cli.demo.cast import Cast

PAYABLES = "acme/finance/payables"
CLAIMS = "acme/finance/claims"
QUESTION = "How do I process and review this invoice?"

_AGENTS = {"payables-agent": PAYABLES, "claims-agent": CLAIMS, "globex-agent": "globex/payables"}
_KNOWLEDGE: dict[str, list[dict[str, str]]] = {
    "operator": [
        {
            "scope": "platform",
            "kind": "GUIDELINE",
            "text": "Never invent a value. If a document does not state it, leave it empty.",
        },
    ],
    "acme": [
        {"scope": "acme", "key": "review", "text": "Our default review has two stages."},
        {
            "scope": "acme",
            "kind": "SKILL",
            "text": "Post each invoice to the ledger by cost centre, then by supplier.",
        },
        {
            "scope": PAYABLES,
            "text": "Lay extracted invoices out as a table, with the due date first.",
        },
        {
            "scope": CLAIMS,
            "key": "review",
            "text": "Cases here pass three review stages: clerk, assessor and legal.",
        },
    ],
    "globex": [{"scope": "globex", "text": "Invoices over 10,000 need the treasurer's approval."}],
}
_RECALL = """query($query: String!) { recall(input: {query: $query}) {
  guidelines { text scope { path } }
  items { knowledge { text kind scope { path } } overrides { text scope { path } } }
} }"""


def load(cast: Cast) -> None:
    for slug in ("acme", "globex"):
        created = cast.do("operator", "organizationCreate", "secret", slug=slug, name=slug.title())
        cast.keys[slug] = created["secret"]
    cast.do(
        "acme", "scopeCreate", parent="acme", level="DEPARTMENT", slug="finance", name="Finance"
    )
    for agent, home in _AGENTS.items():
        admin, (parent, _, slug) = home.partition("/")[0], home.rpartition("/")
        cast.do(
            admin, "scopeCreate", parent=parent, level="WORKSPACE", slug=slug, name=slug.title()
        )
        cast.do(admin, "agentCreate", handle=agent, home=home)
        cast.keys[agent] = cast.do(admin, "keyCreate", "secret", actor=agent)["secret"]
    for writer, items in _KNOWLEDGE.items():
        cast.do(writer, "remember", items=items)


def show(cast: Cast, console: Console) -> None:
    console.print(f'\nThree agents of two invented companies ask: [bold]"{QUESTION}"[/]')
    table = Table(box=box.ROUNDED, expand=True, padding=(0, 1))
    for home in _AGENTS.values():
        table.add_column(home, ratio=1, overflow="fold")
    table.add_row(*(_view(cast.ask(agent, _RECALL, query=QUESTION)) for agent in _AGENTS))
    console.print(table)


def _view(view: dict[str, Any]) -> Text:
    entries = [_entry(rule, "guideline", "magenta") for rule in view["guidelines"]]
    for item in view["items"]:
        entry = _entry(item["knowledge"], item["knowledge"]["kind"].lower(), "cyan")
        for loser in item["overrides"]:
            entry.append(f"\noverrides {loser['scope']['path']}: ", "yellow")
            entry.append(loser["text"], "dim strike")
        entries.append(entry)
    return Text("\n\n").join(entries)


def _entry(item: dict[str, Any], kind: str, colour: str) -> Text:
    scope = item["scope"]["path"].rpartition("/")[2]
    return Text.assemble((f"{kind} from {scope}\n", colour), item["text"])
