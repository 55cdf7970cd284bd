"""Recording runs. It sits in every agent's loop, so it makes few round trips."""

from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from worklore import access, audit, policy
from worklore.access import Caller, Scope
from worklore.core.errors import InvalidInput, LimitExceeded, NotFound, within
from worklore.core.ids import new_id
from worklore.graph import ByIds, Tx, WriteTx
from worklore.knowledge.models import digest
from worklore.policy import Capture, Policy
from worklore.runs import limits, rules, signals
from worklore.runs.capture import admit, for_caller
from worklore.runs.inputs import NewRun, NewRuns
from worklore.runs.models import Check, CheckKind, CheckResult, Run, RunStatus, Trace
from worklore.runs.statements import (
    CREATE,
    DESTROY,
    IN_SLOTS,
    SETTING,
    CreateParams,
    FoundStage,
    Recorded,
    SettingParams,
    Stage,
)
from worklore.workflows.reading import may_read as may_read_workflow

CLOCK_SKEW = timedelta(hours=1)
"""How far ahead of ours a recorder's clock may be."""


class _Draft(NamedTuple):
    run: Run
    trace: Trace
    scope: Scope
    policy: Policy


class _Known(NamedTuple):
    """What the caller may name."""

    paths: Mapping[str, Sequence[Scope]]
    versions: Collection[str]
    guidelines: Collection[str]
    stages: Mapping[Stage, FoundStage]


def record(tx: WriteTx, caller: Caller, new: NewRun) -> Run:
    return _record(tx, caller, {"": new})[0]


def record_all(tx: WriteTx, caller: Caller, batch: NewRuns) -> list[Run]:
    """All of the runs or none, returned in the same order."""
    if sum(len(new.used) for new in batch.runs) > limits.BATCH_USED:
        raise LimitExceeded(
            f"A batch cites at most {limits.BATCH_USED:,} versions in all. Split it.", field="runs"
        )
    return _record(tx, caller, {f"runs[{at}]": new for at, new in enumerate(batch.runs)})


def _record(tx: WriteTx, caller: Caller, given: Mapping[str, NewRun]) -> list[Run]:
    known, now = _look_up(tx, caller, given.values()), tx.now()
    drafts = []
    for field, new in given.items():
        with within(field):
            drafts.append(_draft(caller, new, known, now))

    first: dict[str, _Draft] = {}
    for draft in drafts:
        first.setdefault(_identity(draft.run), draft)
    kept = {key: draft for key, draft in first.items() if draft.run.capture is not Capture.OFF}
    # A repeat is rare, so the first attempt leaves it to the slot's constraint to find one.
    earlier = _recorded_before(tx, kept, now) if tx.again else {}
    _store(tx, caller, [draft for key, draft in kept.items() if key not in earlier])
    return [earlier.get(key := _identity(draft.run)) or first[key].run for draft in drafts]


def _identity(run: Run) -> str:
    return run.slot or run.id


def _recorded_before(tx: WriteTx, drafts: Mapping[str, _Draft], now: datetime) -> dict[str, Run]:
    held = {_identity(run): run for run in tx.all(IN_SLOTS, ByIds(ids=list(drafts)))}
    lapsed = [
        key
        for key, run in held.items()
        if run.created_at <= rules.kept_since(drafts[key].policy, now)
    ]
    if lapsed:  # past their retention, so they are as good as gone and their keys are free
        tx.run(DESTROY, ByIds(ids=[held.pop(key).id for key in lapsed]))
    return held


def _store(tx: WriteTx, caller: Caller, drafts: Sequence[_Draft]) -> None:
    by_scope: defaultdict[str, list[_Draft]] = defaultdict(list)
    for draft in drafts:
        by_scope[draft.scope.id].append(draft)
    for group in by_scope.values():
        audit.record(tx, caller, "run.record", group[0].scope, *(one.run.id for one in group))
    # After the entries, so that the commit can follow at once.
    rows = [Recorded(run=d.run, trace=d.trace, signals=signals.pack(d.run)) for d in drafts]
    if rows:
        tx.send(CREATE, CreateParams(rows=rows))


def opening(*runs: NewRun) -> Callable[[WriteTx], None]:
    """The statement that recording these begins with."""
    return lambda tx: tx.start_early(SETTING, _named(runs))


def _named(runs: Collection[NewRun]) -> SettingParams:
    return SettingParams(
        scopes=list({new.scope for new in runs}),
        versions=list({id for new in runs for id in new.used}),
        guidelines=list({c.guideline for new in runs for c in new.checks if c.guideline}),
        stages=list({stage for new in runs if (stage := _stage(new))}),
    )


def _look_up(tx: Tx, caller: Caller, runs: Collection[NewRun]) -> _Known:
    found = tx.one(SETTING, _named(runs))
    scopes = {scope.id: scope for _, path in found.paths for scope in path}
    paths = {ref: sorted(path, key=lambda scope: -len(scope.lineage)) for ref, path in found.paths}
    cited = {partition for _, partition in (*found.versions, *found.guidelines)}
    readable = access.readable(tx, caller, cited, scopes.values())
    return _Known(
        {ref: path for ref, path in paths.items() if access.may_see(caller, path[0])},
        {id for id, partition in found.versions if partition in readable},
        {id for id, partition in found.guidelines if partition in readable},
        {
            stage: at
            for stage, at in found.stages
            if may_read_workflow(caller, at.environment, at.scope)
        },
    )


def _draft(caller: Caller, new: NewRun, known: _Known, now: datetime) -> _Draft:
    if (path := known.paths.get(new.scope)) is None:
        raise NotFound("scope", field="scope")
    scope, in_force = path[0], for_caller(policy.along(path).policy, caller)
    rules.require_record(caller, scope)
    _check_citations(new, known)
    if new.started_at and new.started_at > now + CLOCK_SKEW:
        raise InvalidInput("That is in the future. Check the clock.", field="startedAt")

    owner = (caller.environment, scope.id, caller.selves)
    guidelines = [check for check in new.checks if check.kind is CheckKind.GUIDELINE]
    run = Run(
        id=new_id("run"),
        scope=scope.id,
        environment=caller.environment,
        recorder=caller.actor_id,
        user=caller.acting_for,
        run_key=new.run_key,
        slot=new.run_key and digest(owner, new.run_key),
        workflow=_workflow(new, known),
        workflow_version=new.workflow_version,
        step=new.step,
        used=tuple(dict.fromkeys(new.used)),
        capture=in_force.capture,
        model=new.model,
        status=new.status or (RunStatus.SUCCEEDED if new.failure is None else RunStatus.FAILED),
        started_at=new.started_at or now,
        created_at=now,
        duration_ms=new.duration_ms,
        model_ms=new.model_ms,
        input_tokens=new.input_tokens,
        output_tokens=new.output_tokens,
        schema_result=_result(new.checks, CheckKind.SCHEMA),
        guideline_result=_result(new.checks, CheckKind.GUIDELINE),
        other_result=_result(new.checks, CheckKind.OTHER),
        unchecked_guidelines=sum(check.result is CheckResult.UNCHECKED for check in guidelines),
    )
    trace = Trace(
        input=new.input, output=new.output, failure=new.failure, tools=new.tools, checks=new.checks
    )
    return _Draft(admit(in_force, run), admit(in_force, trace), scope, in_force)


def _check_citations(new: NewRun, known: _Known) -> None:
    for position, id in enumerate(new.used):
        if id not in known.versions:
            raise NotFound("version of an item", field=f"used[{position}]")
    for position, check in enumerate(new.checks):
        if check.guideline is not None and check.guideline not in known.guidelines:
            raise NotFound("guideline", field=f"checks[{position}].guideline")


def _stage(new: NewRun) -> Stage | None:
    version = new.workflow_version
    return None if version is None else Stage(version=version, step=new.step)


def _workflow(new: NewRun, known: _Known) -> str | None:
    if (stage := _stage(new)) is None:
        return None
    if (found := known.stages.get(stage)) is None:
        raise NotFound("workflow version", field="workflowVersion")
    if new.step is not None and not found.has_step:
        raise NotFound("step in that version", field="step")
    return found.workflow


def _result(checks: Sequence[Check], kind: CheckKind) -> CheckResult:
    """A run fails a kind of check if it fails any one of them."""
    results = {check.result for check in checks if check.kind is kind}
    decisive = (result for result in (CheckResult.FAILED, CheckResult.PASSED) if result in results)
    return next(decisive, CheckResult.UNCHECKED)
