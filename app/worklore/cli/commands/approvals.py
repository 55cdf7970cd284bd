"""Agents' work in progress, and the calls that wait for a person."""

from typing import Annotated

import typer

from worklore.cli.inputs import Id, Limit, Under
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Session
from worklore.cli.text import as_json
from worklore.client.calls.invocations import Approval, Invocation

approvals = group("approvals", "Decide agents' calls to tools.", Panel.WORK, default="list")
invocations = group("invocations", "List or cancel agents' work.", Panel.WORK, default="list")

Note = Annotated[str | None, typer.Option(help="Why. The agent is told the note of a rejection.")]


@command(approvals, "list")
def list_approvals(cli: Session, under: Under = None, limit: Limit = 50) -> None:
    """List the calls that wait for a decision, newest first."""
    cli.listing(
        cli.lore.approvals(scope=under),
        {
            "ID": lambda one: one.id,
            "Who": _who,
            "Call": lambda one: f"{one.tool} {as_json(one.arguments)}",
        },
        limit,
    )


@command(approvals)
def approve(cli: Session, id: Id, note: Note = None) -> None:
    """Let one call run, once, when its invocation resumes."""
    decided = cli.lore.decide_approval(id, True, note)
    cli.say(decided, f"Approved the call to {decided.tool}.")


@command(approvals)
def reject(cli: Session, id: Id, note: Note = None) -> None:
    """Refuse one call. Its invocation can go on without it."""
    decided = cli.lore.decide_approval(id, False, note)
    cli.say(decided, f"Rejected the call to {decided.tool}.")


@command(invocations, "list")
def list_invocations(cli: Session, under: Under = None, limit: Limit = 50) -> None:
    """List the work that is running or waiting, newest first."""
    cli.listing(
        cli.lore.invocations(under),
        {
            "ID": lambda one: one.id,
            "Who": _who,
            "Status": lambda one: one.status.lower(),
            "Turns": lambda one: f"{one.turns}/{one.limits.turns}",
            "Calls": lambda one: f"{one.tool_calls}/{one.limits.tool_calls}",
        },
        limit,
    )


@command(invocations)
def cancel(cli: Session, id: Id) -> None:
    """Stop an invocation. None of its further calls will run."""
    stopped = cli.lore.cancel_invocation(id)
    cli.say(stopped, "Cancelled." if stopped.stop_reason == "CANCELLED" else "It had stopped.")


def _who(one: Approval | Invocation) -> str:
    return f"{one.agent} for {one.user}" if one.user else str(one.agent)
