"""A company in which a correction became a learning and then the organization's."""

from base64 import b64encode
from pathlib import Path

from tests.explorer.visit import address

PAYABLES, CLAIMS = "acme/finance/payables", "acme/finance/claims"
WORLD = {
    "scopes": [PAYABLES, CLAIMS],
    "users": {
        "rita": {PAYABLES: "REVIEWER"},
        "carl": {"acme": "REVIEWER"},
        "ada": {"acme": "AUDITOR"},
        "lee": {CLAIMS: "READER"},
    },
    "agents": {"bot": {"home": PAYABLES}},
    "knowledge": {
        "two": {"scope": "acme", "key": "checks", "text": "Invoices pass two checks."},
        "three": {"scope": PAYABLES, "key": "checks", "text": "Invoices pass three checks."},
        "days": {"scope": PAYABLES, "about": "AGENT", "text": "Payments go out on Fridays."},
        "rule": {"scope": "acme", "kind": "GUIDELINE", "text": "Never invent a value."},
    },
}
BPMN = Path(__file__).parents[1] / "workflows" / "samples" / "expenses.bpmn"


class Story:
    """`mark` is added to every text that the story writes."""

    def __init__(self, world, mark=""):
        self.world, self.mark = world, mark
        self.payables = world.path(PAYABLES)
        self.admin = world.api("acme")
        self._draw_workflow()
        self.run = self.record("invoice-1")
        self.review = self.correct(self.run)
        proposal = self.propose(f"French dates put the day first.{mark}")
        self.learning = self._approve("rita", proposal)
        promotion = world.api("rita").call(
            "promotionPropose", "proposal { id }", knowledge=self.learning, to=world.path("acme")
        )
        self.copy = self._approve("carl", promotion["proposal"]["id"])

    def _draw_workflow(self):
        steps = [
            {"key": "read", "kind": "AGENT", "name": f"Read it{self.mark}"},
            {"key": "file", "kind": "CODE", "name": "File it"},
        ]
        definition = {"name": f"Invoices{self.mark}", "steps": steps, "edges": [_edge("file")]}
        made = self.admin.call(
            "workflowCreate",
            "workflow { id head { id } }",
            scope=self.payables,
            definition=definition,
        )["workflow"]
        pay = {"key": "pay", "kind": "HUMAN", "name": "Pay it"}
        edits = [{"remove": "read-file"}, {"remove": "file"}, {"step": pay}, {"edge": _edge("pay")}]
        self.admin.call("workflowCommit", base=made["head"]["id"], edits=edits, message="Pay")
        self.workflow = made["id"]
        text = f"Totals include tax.{self.mark}"
        self.admin.remember(scope=self.payables, workflow=self.workflow, step="read", text=text)

    def import_bpmn(self):
        content = b64encode(BPMN.read_bytes()).decode()
        selection = "workflow { id head { steps { key shape { x y } } } }"
        made = self.admin.call(
            "workflowImport", selection, scope=self.payables, contentBase64=content
        )
        return made["workflow"]

    def record(self, key):
        bot = self.world.api("bot")
        run = bot.call(
            "runRecord",
            "run { id }",
            scope=self.payables,
            runKey=f"{key}{self.mark}",
            output={"date": f"2026-03-04{self.mark}"},
            durationMs=1200,
            used=bot.call("recall", "used")["used"],
            tools=[{"name": "find_order", "arguments": {"order": self.mark}, "durationMs": 90}],
            checks=[{"kind": "SCHEMA", "result": "PASSED"}],
        )
        return run["run"]["id"]

    def correct(self, run):
        review = self.world.api("rita").call(
            "runReview",
            "review { id }",
            run=run,
            verdict="CORRECTED",
            correction={"date": "2026-04-03"},
            note=f"The day comes first.{self.mark}",
        )
        return review["review"]["id"]

    def propose(self, text):
        made = self.world.api("bot").call(
            "learningPropose",
            "proposal { id }",
            scope=self.payables,
            text=text,
            reviews=[self.review],
        )
        return made["proposal"]["id"]

    def _approve(self, who, proposal):
        decided = self.world.api(who).call(
            "proposalDecide", "proposal { result { id } }", proposal=proposal, approve=True
        )
        return decided["proposal"]["result"]["id"]

    def state_of(self, proposal):
        return self.admin.node(proposal, "Proposal", "state")["state"]

    def every_view(self):
        here, workflow = {"scope": self.payables}, {"workflow": self.workflow}
        return [
            address("organization", **here),
            address("organization", **here, item=self.learning),
            address("composed", **here, agent="bot", q="checks"),
            address("composed", **here, scope2=self.world.path(CLAIMS)),
            address("inbox"),
            address("inbox", tab="recommendations"),
            address("inbox", tab="conflicts"),
            address("lineage"),
            address("lineage", item=self.copy),
            address("workflows"),
            address("workflows", **workflow, step="read"),
            address("workflows", **workflow, tab="changes"),
            address("workflows", **workflow, tab="ancestry"),
            address("runs", run=self.run),
            address("agents"),
            *(address("admin", tab=tab) for tab in ("members", "keys", "policy", "audit")),
            address("console"),
        ]


def _edge(target):
    return {"key": f"read-{target}", "source": "read", "target": target}
