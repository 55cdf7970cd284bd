"""Runs and their reviews."""

from datetime import datetime
from typing import Annotated

import typer

from worklore.cli.inputs import Id, Limit, Under, given, json_value, scope_option, time_option
from worklore.cli.registry import Panel, command, group
from worklore.cli.session import Session
from worklore.cli.text import counted, opening, spelled, words
from worklore.client.calls.runs import Rate, RunStatus, RunSummary, Verdict

runs = group("run", "Record, read and review runs.", Panel.WORK)

Agent = Annotated[str | None, typer.Option(help="Only this agent's.")]
Workflow = Annotated[str | None, typer.Option(help="Only this workflow's, by id.")]
Step = Annotated[str | None, typer.Option(help="The key of a step.")]
Since = Annotated[datetime | None, time_option("At or after this.")]
Json = Annotated[str, typer.Option(help="JSON, or @file.", show_default=False)]
Status = Annotated[RunStatus | None, typer.Option(case_sensitive=False, help="How it ended.")]


@command(runs, "list")
def list_runs(
    cli: Session,
    under: Under = None,
    agent: Agent = None,
    workflow: Workflow = None,
    step: Step = None,
    status: Status = None,
    reviewed: Annotated[bool | None, typer.Option("--reviewed/--unreviewed")] = None,
    since: Since = None,
    limit: Limit = 50,
) -> None:
    """List runs, newest first."""
    wanted = given(scope=under, agent=agent, workflow=workflow, step=step, status=status)
    wanted |= given(reviewed=reviewed, period=since and {"since": since})
    cli.listing(
        cli.lore.runs(**wanted),
        {"ID": lambda run: run.id, "When": lambda run: run.started_at, "Run": _summary},
        limit,
    )


@command(runs)
def show(cli: Session, id: Id) -> None:
    """Show a run, with the knowledge that it was served."""
    run = cli.lore.get_run(id)
    fields = {
        "Run": _summary(run),
        "Key": run.run_key,
        "Scope": run.scope,
        "User": run.user,
        "Model": run.model,
        "Started": run.started_at,
        "Took": run.duration_ms and f"{run.duration_ms:,.0f} ms",
        "Failure": run.failure,
        "Input": run.input,
        "Output": run.output,
        "Used": "\n".join(f"{used.knowledge.id} {opening(used.text, 30)}" for used in run.used),
        "Tools": [f"{tool.name} ({words(tool.status)})" for tool in run.tools],
        "Checks": [f"{c.name or words(c.kind)} ({words(c.result)})" for c in run.checks],
    }
    cli.record(run, fields)


@command(runs)
def record(
    cli: Session,
    scope: Annotated[str, scope_option("Where it ran.")],
    key: Annotated[str | None, typer.Option(help="Recording one key twice gives one run.")] = None,
    input: Json = "null",
    output: Json = "null",
    used: Annotated[list[str] | None, typer.Option(help="An id from a view's `used`.")] = None,
    status: Status = None,
    workflow_version: Annotated[str | None, typer.Option(help="The version it followed.")] = None,
    step: Step = None,
    model: Annotated[str | None, typer.Option(help="The model that it used.")] = None,
) -> None:
    """Record a run."""
    trace = given(run_key=key, used=used, status=status, step=step, model=model)
    trace |= given(input=json_value(input, "--input"), output=json_value(output, "--output"))
    run = cli.lore.record_run(scope, workflow_version=workflow_version, **trace)
    cli.say(run, f"Recorded {run.id}.")


@command(runs)
def review(
    cli: Session,
    id: Id,
    verdict: Annotated[Verdict, typer.Argument(case_sensitive=False, help="Your judgement.")],
    correction: Json = "null",
    note: Annotated[str | None, typer.Option(help="Why.")] = None,
) -> None:
    """Judge a run. That counts for or against the knowledge that it used."""
    corrected = json_value(correction, "--correction")
    made = cli.lore.review_run(id, verdict, correction=corrected, note=note)
    cli.say(made, f"Reviewed as {words(made.verdict)}, in {made.id}.")


@command(runs)
def reviews(
    cli: Session, under: Under = None, agent: Agent = None, step: Step = None, limit: Limit = 50
) -> None:
    """List reviews, newest first, for a proposal to cite."""
    cli.listing(
        cli.lore.reviews(scope=under, agent=agent, step=step),
        {
            "ID": lambda one: one.id,
            "Verdict": lambda one: words(one.verdict),
            "By": lambda one: one.reviewer,
            "Note": lambda one: opening(one.note or spelled(one.correction), 200),
        },
        limit,
    )


@command(runs)
def stats(
    cli: Session,
    under: Under = None,
    agent: Agent = None,
    workflow: Workflow = None,
    step: Step = None,
    since: Since = None,
) -> None:
    """Show how often runs succeed and are confirmed."""
    period = given(period=since and {"since": since})
    found = cli.lore.evaluate(scope=under, agent=agent, workflow=workflow, step=step, **period)
    took = found.duration_ms
    fields = {
        "Sample": counted(found.runs, "run"),
        "Succeeded": _rate(found.success_rate),
        "Confirmed": _rate(found.confirm_rate),
        "Corrected": _rate(found.correction_rate),
        "Rejected": _rate(found.rejection_rate),
        "Met the schema": _rate(found.schema_pass_rate),
        "Met guidelines": _rate(found.guideline_pass_rate),
        "Took": took.median and f"{took.median:,.0f} ms (95% within {took.p95:,.0f} ms)",
    }
    cli.record(found, fields)


def _summary(run: RunSummary) -> str:
    who = " at ".join(str(part) for part in (run.recorder, run.step) if part)
    return ", ".join(filter(None, (who, words(run.status), words(run.verdict or ""))))


def _rate(rate: Rate) -> str | None:
    if rate.value is None:
        return None
    likely = f"likely {rate.low:.0%} to {rate.high:.0%}"
    return f"{rate.value:.0%} ({rate.count:,} of {rate.sample_size:,}; {likely})"
