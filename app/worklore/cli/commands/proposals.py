"""The gate: proposing, deciding, and tracing what came of it."""

from typing import Annotated

import typer

from worklore.cli.inputs import Id, Limit, ScopePath, Under, given, scope_option, text_or_stdin
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Session
from worklore.cli.text import counted, opening, words
from worklore.client import InvalidInput
from worklore.client.calls.knowledge import Kind, Snippet
from worklore.client.calls.proposals import Decision, Evidence, Proposal, ProposalState

inbox = group("inbox", "List proposals, and approve or reject them.", Panel.WORK, default="list")
propose = group("propose", "Propose a learning, a change or a promotion.", Panel.WORK)

Ids = Annotated[list[str], typer.Argument(help="The proposals' ids. All are decided, or none.")]
Text = Annotated[str, typer.Argument(help="What it would say, or - for standard input.")]
Why = Annotated[str | None, typer.Option(help="Why.")]
Reviews = Annotated[list[str] | None, typer.Option("--review", help="A review that shows it.")]


@command(inbox, "list")
def list_proposals(
    cli: Session,
    under: Under = None,
    state: Annotated[
        list[ProposalState] | None, typer.Option(case_sensitive=False, help="By default, open.")
    ] = None,
    mine: Annotated[bool | None, typer.Option("--mine/--others", help="Whose proposals.")] = None,
    limit: Limit = 50,
) -> None:
    """List your own proposals and those that you oversee, newest first."""
    cli.listing(
        cli.lore.inbox(scope=under, states=state, mine=mine),
        {
            "ID": lambda one: one.id,
            "Proposal": lambda one: f"({_heading(one)}) {opening(one.text or '', 300)}",
        },
        limit,
    )


@command(inbox)
def show(cli: Session, id: Id) -> None:
    """Show a proposal with its evidence, its conflicts and what it would replace."""
    one = cli.lore.proposal(id)
    fields: dict[str, object] = {
        "Proposal": _heading(one),
        "Text": one.text,
        "Would be": f"a {words(one.knowledge_kind)} about {one.actor or words(one.about)}",
        "Key": one.key,
        "Replaces": one.replaces and one.replaces.text,
        "Reason": one.reason,
        "Stale": words(one.staleness or ""),
    }
    if weighed := one.evaluation:
        fields |= {
            "For": _evidence(weighed.supporting),
            "Against": _evidence(weighed.contrary),
            "Repeats": _items(weighed.duplicates),
            "Conflicts": _items(weighed.conflicts),
            "Reaches": weighed.new_scopes,
            "Fails": [check.rule for check in weighed.checks if not check.passed],
        }
    cli.record(one, fields | {"Decided by": one.decided_by, "Result": one.result and one.result.id})


@command(inbox)
def approve(
    cli: Session,
    ids: Ids,
    note: Why = None,
    text: Annotated[str | None, typer.Option(help="Approve this wording instead.")] = None,
) -> None:
    """Approve proposals."""
    if text is not None and len(ids) > 1:
        raise InvalidInput("--text rewords one proposal. Approve the others separately.")
    _decide(cli, [Decision(proposal=id, approve=True, note=note, text=text) for id in ids])


@command(inbox)
def reject(cli: Session, ids: Ids, note: Why = None) -> None:
    """Reject proposals."""
    _decide(cli, [Decision(proposal=id, approve=False, note=note) for id in ids])


@command(inbox)
def withdraw(cli: Session, id: Id) -> None:
    """Take back a proposal of your own."""
    _report(cli, cli.lore.withdraw(id))


@command(propose)
def learning(
    cli: Session,
    text: Text,
    scope: Annotated[str, scope_option("Where it would apply.")],
    reviews: Reviews = None,
    key: Annotated[str | None, typer.Option(help="The question that it answers.")] = None,
    workflow: Annotated[str | None, typer.Option(help="Attach it to a workflow, by id.")] = None,
    step: Annotated[str | None, typer.Option(help="Attach it to one step of that.")] = None,
    reason: Why = None,
) -> None:
    """Propose a pattern that reviews show."""
    details = given(scope=scope, key=key, workflow=workflow, step=step, reason=reason)
    _report(cli, cli.lore.propose_learning(text_or_stdin(text), reviews=reviews or (), **details))


@command(propose)
def change(cli: Session, id: Id, text: Text, reviews: Reviews = None, reason: Why = None) -> None:
    """Propose new text for an item."""
    wording = text_or_stdin(text)
    _report(cli, cli.lore.propose_change(id, wording, reviews=reviews or (), reason=reason))


@command(propose)
def promotion(
    cli: Session,
    id: Id,
    to: ScopePath,
    text: Annotated[str | None, typer.Option(help="Reword the copy.")] = None,
    kind: Annotated[
        Kind | None, typer.Option(case_sensitive=False, help="Raise the copy's kind.")
    ] = None,
    reviews: Reviews = None,
    reason: Why = None,
) -> None:
    """Propose a copy of an item for a wider scope."""
    details = given(text=text, kind=kind, reviews=reviews, reason=reason)
    _report(cli, cli.lore.propose_promotion(id, to, **details))


@command(Panel.WORK)
def lineage(
    cli: Session,
    id: Id,
    forward: Annotated[
        bool, typer.Option("--forward", help="Show its copies, workflows and runs instead.")
    ] = False,
    limit: Limit = 200,
) -> None:
    """Show why an item is believed: its proposals, decisions, reviews and runs."""
    found = cli.lore.lineage(id, forward=forward, limit=limit or None)
    cli.say(found, "\n".join(found.lines()))


def _decide(cli: Session, decisions: list[Decision]) -> None:
    decided = cli.lore.decide_all(decisions)
    cli.say(decided, "\n".join(map(_outcome, decided)))


def _report(cli: Session, proposal: Proposal) -> None:
    cli.say(proposal, _outcome(proposal))


def _outcome(proposal: Proposal) -> str:
    if proposal.awaits_operator:
        return f"{proposal.id} now waits for the operator."
    result = f", as {proposal.result.id}" if proposal.result else ""
    return f"{proposal.id} is {words(proposal.state)}{result}."


def _heading(proposal: Proposal) -> str:
    by = f", by {proposal.proposer}" if proposal.proposer else ""
    return f"{words(proposal.state)} {words(proposal.kind)} for {proposal.scope}{by}"


def _evidence(evidence: Evidence) -> str:
    if not evidence.count:
        return "no review"
    reviews, reviewers = counted(evidence.count, "review"), counted(evidence.reviewers, "reviewer")
    return f"{reviews} by {reviewers} in {counted(evidence.workspaces, 'workspace')}"


def _items(items: list[Snippet]) -> str:
    return "\n".join(f"{item.scope}: {opening(item.text)}" for item in items)
