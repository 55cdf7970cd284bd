"""One corrected invoice date, which becomes a workspace's learning and then the organization's."""

from typing import Any

from rich.console import Console
from rich.text import Text
from rich.tree import Tree

from worklore.cli.demo.cast import Cast
from worklore.cli.demo.company import PAYABLES

AGENT = "payables-agent"
_REVIEWERS = {"payables-lead": PAYABLES, "controller": "acme"}
_KEY = "european-dates"
_SUBJECT = "How do I read the date 03/04/2026 on a European invoice?"
_WHY = """query($query: String!, $scope: String!) { recall(input: {query: $query, scope: $scope}) {
  items { knowledge { key ...Trail promotedFrom { ...Trail } } }
} }
fragment Trail on Knowledge {
  text scope { path }
  proposal {
    proposer { handle } decidedBy { handle }
    reviews { correction reviewer { handle } run { runKey output recorder { handle } } }
  }
}"""


def load(cast: Cast) -> None:
    for handle, scope in _REVIEWERS.items():
        cast.do("acme", "userCreate", handle=handle)
        cast.do("acme", "roleGrant", actor=handle, scope=scope, role="REVIEWER")
        cast.keys[handle] = cast.do("acme", "keyCreate", "secret", actor=handle)["secret"]

    served = cast.ask(AGENT, '{ recall(input: {query: "extract an invoice"}) { used } }')
    run = cast.do(
        AGENT,
        "runRecord",
        "run { id }",
        scope=PAYABLES,
        runKey="invoice-417",
        input={"text": "Facture 417, Lyon, 03/04/2026"},
        output={"date": "2026-03-04"},
        used=served["used"],
    )["run"]
    review = cast.do(
        "payables-lead",
        "runReview",
        "review { id }",
        run=run["id"],
        verdict="CORRECTED",
        correction={"date": "2026-04-03"},
        note="The supplier is French, so the day comes first.",
    )["review"]
    learning = _through_the_gate(
        cast,
        (AGENT, "payables-lead"),
        "learningPropose",
        scope=PAYABLES,
        key=_KEY,
        text="Our French suppliers date invoices day first: 03/04 is 3 April.",
        reviews=[review["id"]],
    )
    _through_the_gate(
        cast,
        ("payables-lead", "controller"),
        "promotionPropose",
        knowledge=learning,
        to="acme",
        text="Read dates on European invoices day first.",
    )


def _through_the_gate(cast: Cast, pair: tuple[str, str], mutation: str, **input: object) -> Any:
    proposer, decider = pair
    proposal = cast.do(proposer, mutation, "proposal { id }", **input)["proposal"]["id"]
    selection = "proposal { result { id } }"
    decided = cast.do(decider, "proposalDecide", selection, proposal=proposal, approve=True)
    return decided["proposal"]["result"]["id"]


def show(cast: Cast, console: Console) -> None:
    view = cast.ask("controller", _WHY, query=_SUBJECT, scope="acme")
    served = (item["knowledge"] for item in view["items"])
    copy = next((item for item in served if item["key"] == _KEY and item["proposal"]), None)
    if copy is None:  # the folder outlives a visit, and the visitor may have retired it
        return
    console.print("\nWhy does all of Acme believe this? [bold]One query answers:[/]")
    tree = branch = Tree(_learning(copy, "promoted"), guide_style="dim")
    if source := copy["promotedFrom"]:
        branch = tree.add(_learning(source, "proposed"))
    for review in copy["proposal"]["reviews"]:
        run = review["run"]
        fixed = f"{_who(review['reviewer'])} corrected the date to {review['correction']['date']}"
        read = f"{_who(run['recorder'])} read {run['runKey']} as {run['output']['date']}"
        branch.add(Text.assemble(("review  ", "yellow"), fixed)).add(
            Text.assemble(("run  ", "yellow"), read)
        )
    console.print(tree)


def _learning(item: dict[str, Any], verb: str) -> Text:
    proposal = item["proposal"]
    people = f"{verb} by {_who(proposal['proposer'])}, approved by {_who(proposal['decidedBy'])}"
    return Text.assemble(
        (f"learning of {item['scope']['path']}\n", "cyan"), item["text"], (f"\n{people}", "dim")
    )


def _who(actor: dict[str, str] | None) -> str:
    return actor["handle"] if actor else "someone since deleted"
