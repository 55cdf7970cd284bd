"""Two invented months at Acme, so that the explorer opens on something worth exploring."""

import random
from datetime import timedelta
from typing import Any

from worklore.cli.demo.cast import Cast
from worklore.cli.demo.company import CLAIMS, PAYABLES
from worklore.cli.demo.workflow import ORIGINAL
from worklore.core.time import utc_now

AGENT = "payables-agent"
FINANCE, SUPPORT = "acme/finance", "acme/operations/support"
WEEKS, RUNS_A_WEEK, REVIEWS_A_WEEK = 8, 8, 5

_SCOPES = {
    "acme/finance/treasury": "WORKSPACE",
    "acme/operations": "DEPARTMENT",
    "acme/operations/logistics": "GROUP",
    "acme/operations/logistics/customs": "WORKSPACE",
    "acme/operations/logistics/freight": "WORKSPACE",
    SUPPORT: "WORKSPACE",
}
_PEOPLE = {
    "mara": ("Mara Lindqvist", "REVIEWER", FINANCE),
    "tomas": ("Tomas Okafor", "REVIEWER", PAYABLES),
    "ines": ("Ines Varga", "AUDITOR", "acme"),
}
_LIMIT = "Invoices over {} need a second approver{}."
_BANK = "Confirm a supplier's new bank details by phone before paying."
_KNOWLEDGE: list[tuple[str, str, dict[str, Any]]] = [
    (PAYABLES, _LIMIT.format("5,000", ""), {"key": "approval-limit", "tags": ["approvals"]}),
    (FINANCE, _LIMIT.format("25,000", ""), {"key": "approval-limit", "tags": ["approvals"]}),
    (PAYABLES, _BANK, {"tags": ["fraud"]}),
    (CLAIMS, _BANK, {"tags": ["fraud"]}),
    ("acme/finance/treasury", _BANK, {"tags": ["fraud"]}),
    ("acme", "Never put a full bank account number in a message.", {"kind": "GUIDELINE"}),
    ("acme", "People here want the answer first, then the reasons.", {"about": "USER"}),
    ("acme", "Hand over to a person after two failed attempts.", {"about": "AGENT"}),
    (FINANCE, "The books close on the third working day of the month.", {"tags": ["calendar"]}),
    (PAYABLES, "Clerks want each mismatch listed with its order line.", {"about": "USER"}),
    (PAYABLES, "Look the order up before matching a total.", {"about": "AGENT"}),
    (PAYABLES, "Payments go out on Tuesdays and Fridays.", {"tags": ["calendar"]}),
    ("acme/operations/logistics", "Customs may close early on Fridays.", {"confidence": 0.4}),
    (SUPPORT, "Refunds under 50 need no approval.", {"tags": ["approvals"]}),
    (SUPPORT, "Refunds under 100 need no approval.", {"tags": ["approvals"]}),
]
_SUPPLIERS = ("Nordlicht Papier", "Atelier Morel", "Harbour Freightways", "Kestrel Tools")
_FREIGHT = "The total must include the freight line."
_SERVED = """query($kind: KnowledgeKind!) {
  recall(input: {query: "invoice total", limit: 3, filter: {kinds: [$kind]}}) { used }
}"""


def load(cast: Cast) -> None:
    _organize(cast)
    limit = _teach(cast)
    corrections = _work(cast)
    cast.do("acme", "consolidate", scope=SUPPORT)
    _ask_for_approval(cast)
    cast.do(
        "tomas",
        "promotionPropose",
        knowledge=limit,
        to=FINANCE,
        reason="Claims and Treasury already follow this limit in practice.",
    )
    cast.do(
        AGENT,
        "learningPropose",
        scope=PAYABLES,
        key="freight",
        text="Freight is billed on a line below the subtotal. Add it to the invoice's total.",
        reviews=corrections[-3:],
    )


def _organize(cast: Cast) -> None:
    for path, level in _SCOPES.items():
        parent, _, slug = path.rpartition("/")
        cast.do("acme", "scopeCreate", parent=parent, level=level, slug=slug, name=slug.title())
    for handle, (name, role, scope) in _PEOPLE.items():
        cast.do("acme", "userCreate", handle=handle, name=name)
        cast.do("acme", "roleGrant", actor=handle, scope=scope, role=role)
        cast.keys[handle] = cast.do("acme", "keyCreate", "secret", actor=handle)["secret"]


def _teach(cast: Cast) -> str:
    """Write the knowledge, and return the item that has a history."""
    items = [{"scope": scope, "text": text, **more} for scope, text, more in _KNOWLEDGE]
    limit: str = cast.do("acme", "remember", "items { id }", items=items)["items"][0]["id"]
    cast.do("tomas", "revise", id=limit, text=_LIMIT.format("10,000", ""))
    cast.do("mara", "revise", id=limit, text=_LIMIT.format("10,000", " from another team"))
    return limit


def _work(cast: Cast) -> list[str]:
    """Record runs that get better by the week, review some, and return the corrections."""
    chance = random.Random(7)
    usual = cast.ask(AGENT, _SERVED, kind="MEMORY")["used"]
    learned = cast.ask(AGENT, _SERVED, kind="LEARNING")["used"]
    workflows = cast.ask("acme", "{ workflows { nodes { name head { id } } } }")["nodes"]
    version = next(found["head"]["id"] for found in workflows if found["name"] == ORIGINAL)
    runs = [
        _run(number, chance) | {"used": usual, "workflowVersion": version}
        for number in range(WEEKS * RUNS_A_WEEK)
    ]
    for run in runs[-3:]:
        run["used"] = list(dict.fromkeys(usual + learned))
    recorded = cast.do(AGENT, "runRecordBatch", "runs { id }", runs=runs)["runs"]

    corrections = []
    for number, (run, stored) in enumerate(zip(runs, recorded, strict=True)):
        week, turn = divmod(number, RUNS_A_WEEK)
        if turn >= REVIEWS_A_WEEK:
            continue
        review: dict[str, Any] = {"run": stored["id"], "verdict": "CONFIRMED"}
        if wrong := turn < 3 - week // 3:
            fixed = run["output"] | {"total": run["output"]["total"] + run["input"]["freight"]}
            review |= {"verdict": "CORRECTED", "correction": fixed, "note": _FREIGHT}
        given = cast.do(("tomas", "mara")[number % 2], "runReview", "review { id }", **review)
        if wrong:
            corrections.append(given["review"]["id"])
    return corrections


def _ask_for_approval(cast: Cast) -> None:
    agent = "support-agent"
    cast.do("acme", "agentCreate", handle=agent, home=SUPPORT)
    cast.do("acme", "agentPermissionsSet", agent=agent, tools=[{"tool": "refund", "effect": "ASK"}])
    cast.keys[agent] = cast.do("acme", "keyCreate", "secret", actor=agent)["secret"]
    invocation = cast.do(agent, "invocationStart", "invocation { id }")["invocation"]["id"]
    refund = {"order": "SO-2291", "amount": 340, "reason": "Arrived damaged"}
    cast.do(
        agent, "toolAuthorize", invocation=invocation, callId="1", tool="refund", arguments=refund
    )


def _run(number: int, chance: random.Random) -> dict[str, Any]:
    age = 1 - (number + 1) / (WEEKS * RUNS_A_WEEK)
    supplier, subtotal = chance.choice(_SUPPLIERS), chance.randrange(200, 9000)
    order = f"PO-{7100 + number}"
    valid = chance.random() > 0.3 * age
    lookup = {"name": "find_order", "arguments": {"order": order}, "result": {"open": True}}
    return {
        "scope": PAYABLES,
        "runKey": f"invoice-{300 + number}",
        "step": "extract",
        "model": "demo-model",
        "startedAt": (utc_now() - timedelta(weeks=WEEKS) * age).isoformat(),
        "durationMs": chance.uniform(900, 1500) + 900 * age,
        "inputTokens": chance.randrange(700, 1100),
        "outputTokens": chance.randrange(40, 90),
        "input": {"from": supplier, "subtotal": subtotal, "freight": chance.randrange(20, 90)},
        "output": {"supplier": supplier, "order": order, "total": subtotal},
        "tools": [lookup | {"durationMs": chance.uniform(80, 400)}],
        "checks": [{"kind": "SCHEMA", "result": "PASSED" if valid else "FAILED"}],
    }
