"""Every invocation ends as a run: when its process says so, or else when the server gives up."""

from contextlib import suppress
from datetime import timedelta
from typing import Any

import orjson

from worklore import access, jobs, knowledge, policy, runs
from worklore.access import Actor, Caller
from worklore.core.errors import Forbidden, InvalidInput, LimitExceeded, NotFound, PolicyViolation
from worklore.core.values import Input, parse
from worklore.graph import ById, ByIds, Tx, WriteTx
from worklore.invocations import limits
from worklore.invocations.holding import Holding, drive, lock
from worklore.invocations.models import Finish, InvocationStatus, Report, Standing, StopReason
from worklore.invocations.statements import (
    DESTROY,
    DUE,
    OF_ACTOR,
    SAVE,
    SWAP_STATE,
    UNPERMIT,
    UNSIGN,
    WITHDRAW,
    DueParams,
    OfActorParams,
    SaveParams,
    StateParams,
    WithdrawParams,
)
from worklore.policy import Capture
from worklore.runs import NewRun, Run, RunStatus

STOPS = {
    StopReason.CANCELLED: "The invocation was cancelled.",
    StopReason.TURNS: "The invocation went past its limit on turns.",
    StopReason.TOOL_CALLS: "The invocation went past its limit on tool calls.",
    StopReason.TOKENS: "The invocation went past its limit on tokens.",
    StopReason.TIME: "The invocation went past its limit on time.",
}


def finish(tx: WriteTx, caller: Caller, finish: Finish) -> Standing:
    """Record the run. Finishing again changes nothing, so a retry is safe."""
    held = drive(tx, caller, finish.invocation)
    if held.invocation.status is InvocationStatus.ENDED:
        return held.standing
    totals = finish.model_dump(include={"invocation", "turns", "input_tokens", "output_tokens"})
    held.count(Report(**totals))
    if held.invocation.status is InvocationStatus.WAITING:
        tx.run(SWAP_STATE, StateParams(id=finish.invocation, state=None))
    return _end(held, caller, finish)


def close(held: Holding, failure: str) -> Standing | None:
    """End it in its agent's name. If the agent may no longer record there, it just goes."""
    tx, invocation = held.tx, held.invocation
    states = tx.run(SWAP_STATE, StateParams(id=invocation.id, state=None))
    parties = filter(None, (invocation.agent, invocation.user))
    actors = access.load_actors(tx, invocation.organization, parties)
    if agent := actors.get(invocation.agent):
        caller = Caller(
            key=invocation.key,
            environment=invocation.environment,
            actor=agent,
            represented=actors.get(invocation.user or ""),
            epoch="",
        )
        with suppress(Forbidden, NotFound):
            return _end(held, caller, _salvaged(next(iter(states), "null"), failure))
    tx.run(DESTROY, ByIds(ids=[invocation.id]))
    return None


def _salvaged(state: str, failure: str) -> NewRun:
    """A saved state is its client's own, but its `input` and `tools` are evidence if they fit."""
    bare, saved = {"scope": "", "failure": failure}, orjson.loads(state)
    if isinstance(saved, dict):
        with suppress(InvalidInput, LimitExceeded):
            return parse(NewRun, bare | {name: saved.get(name) for name in ("input", "tools")})
    return parse(NewRun, bare)


def _end(held: Holding, caller: Caller, new: NewRun) -> Standing:
    tx, invocation = held.tx, held.invocation
    # The clock of an abandoned one runs on, however long the server was down.
    longest = held.standing.limits.seconds + limits.GRACE.total_seconds()
    known: dict[str, Any] = {
        "scope": invocation.scope,
        "workflow_version": invocation.workflow_version,
        "step": invocation.step or new.step,
        "model": new.model or invocation.model,
        "used": new.used if "used" in new.model_fields_set else invocation.used,
        "started_at": invocation.created_at,
        "duration_ms": min(invocation.seconds, longest) * 1000,
        "input_tokens": invocation.input_tokens,
        "output_tokens": invocation.output_tokens,
    }
    if reason := invocation.stop_reason:
        status = RunStatus.CANCELLED if reason is StopReason.CANCELLED else RunStatus.FAILED
        known |= {"status": status, "failure": new.failure or STOPS[reason]}
    run = _record(tx, caller, new.model_copy(update=known))
    if invocation.asked:
        tx.run(WITHDRAW, WithdrawParams(id=invocation.id, now=tx.now()))
    kept = None if run.capture is Capture.OFF else run.id
    held.change(status=InvocationStatus.ENDED, run=kept, used=())
    return held.save(caller, "invocation.end", *filter(None, [kept]))


def _record(tx: WriteTx, caller: Caller, new: NewRun) -> Run:
    """The work has been done, so what cannot be recorded of it must not lose the rest."""
    try:
        return _record_citing(tx, caller, new)
    except PolicyViolation:
        textless = {
            "input": None,
            "output": None,
            "failure": new.failure and "Policy forbids storing this run's text.",
            "tools": tuple(
                one.model_copy(update={"arguments": None, "result": None}) for one in new.tools
            ),
            "checks": tuple(one.model_copy(update={"detail": None}) for one in new.checks),
        }
        return _record_citing(tx, caller, new.model_copy(update=textless))


def _record_citing(tx: WriteTx, caller: Caller, new: NewRun) -> Run:
    with suppress(NotFound):
        return runs.record(tx, caller, new)
    # Something that it was served has since been forgotten.
    versions = knowledge.get_versions(tx, caller, new.used)
    rules = knowledge.get_items(tx, caller, [c.guideline for c in new.checks if c.guideline])
    remaining = {
        "used": tuple(id for id in new.used if id in versions),
        "checks": tuple(c for c in new.checks if c.guideline is None or c.guideline in rules),
    }
    return runs.record(tx, caller, new.model_copy(update=remaining))


def sweep(tx: WriteTx, most: int = limits.SWEEP_BATCH) -> int:
    """Close what was abandoned and delete what ended long enough ago. Returns how many."""
    due = sorted(_due(tx, most))
    for id in due:
        if (held := lock(tx, id)) is None or held.invocation.due_at > tx.now():
            continue
        if held.invocation.status is not InvocationStatus.ENDED:
            close(held, "The invocation was abandoned: no process finished or resumed it.")
        elif policy.along(held.path).policy.legal_hold:
            later = held.stored.but(due_at=tx.now() + limits.LINGER)
            tx.run(SAVE, SaveParams(id=id, changes=later.model_dump(include={"due_at"})))
        else:
            tx.run(DESTROY, ByIds(ids=[id]))
    return len(due)


def _due(tx: Tx, most: int) -> list[str]:
    return tx.all(DUE, DueParams(now=tx.now(), limit=most))


def _sweep_some(tx: WriteTx, _job: jobs.Job) -> jobs.Step:
    swept = sweep(tx)
    return jobs.more(Input(), invocations=swept) if swept else jobs.done()


SWEEP = jobs.Schedule(
    "invocations.sweep", timedelta(minutes=1), _sweep_some, needed=lambda tx: bool(_due(tx, 1))
)


def erase(tx: WriteTx, actor: Actor, limit: int = 1_000) -> int:
    """Destroy some of what is kept by or for an actor. Call it until it returns 0."""
    params = OfActorParams(id=actor.id, limit=limit)
    tx.run(UNPERMIT, ById(id=actor.id))
    gone = tx.run(DESTROY, ByIds(ids=sorted(tx.all(OF_ACTOR, params))))
    return len(gone) + len(tx.run(UNSIGN, params))
