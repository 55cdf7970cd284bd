"""Reviewing a run. For each reviewer, the latest review stands."""

from operator import attrgetter

from worklore import audit
from worklore.access import Caller
from worklore.core.errors import InvalidInput, NotFound
from worklore.core.ids import new_id
from worklore.graph import ById, ByIds, WriteTx
from worklore.knowledge.outcomes import count_review
from worklore.policy import Capture
from worklore.runs import rules, signals
from worklore.runs.capture import admit_review
from worklore.runs.corrections import corrected_fields
from worklore.runs.inputs import NewReview
from worklore.runs.models import Review, Verdict
from worklore.runs.reading import placed
from worklore.runs.statements import LOCK, REVIEW, TRACES, ReviewParams

_SAYING = attrgetter("verdict", "correction", "corrected_fields", "note", "acting_for")


def review(tx: WriteTx, caller: Caller, new: NewReview) -> Review:
    """Saying the same again returns the earlier review, which makes retries safe."""
    if (found := placed(tx, caller, [new.run]).get(new.run)) is None:
        raise NotFound("run", field="run")
    run, scope, policy = found
    rules.require_review(caller, run, scope)
    if new.verdict is Verdict.CONFIRMED and new.correction is not None:
        raise InvalidInput(
            "A run that is CONFIRMED needs no correction. Leave it out, or say CORRECTED.",
            field="correction",
        )
    correction, note = admit_review(policy, new.correction, new.note)
    quoting = policy.capture is run.capture is Capture.FULL and not policy.session_only
    if not (locked := tx.run(LOCK, ById(id=run.id))):
        raise NotFound("run", field="run")

    output = tx.one(TRACES, ByIds(ids=[run.id]))[1].output if new.correction else None
    given = Review(
        id=new_id("review"),
        run=run.id,
        scope=scope.id,
        environment=run.environment,
        reviewer=caller.actor_id,
        acting_for=caller.acting_for,
        verdict=new.verdict,
        correction=correction if quoting else None,
        corrected_fields=corrected_fields(output, correction),
        note=note,
        created_at=tx.now(),
    )
    standing = {one.reviewer: one for one in locked[0]}
    earlier = standing.get(given.reviewer)
    if earlier and _SAYING(earlier) == _SAYING(given):
        return earlier

    standing[given.reviewer] = given
    verdict = max((one.verdict for one in standing.values()), key=list(Verdict).index)
    fields = {field for one in standing.values() for field in one.corrected_fields}
    params = ReviewParams(
        review=given,
        supersedes=earlier.id if earlier else None,
        verdict=verdict,
        signals=signals.pack(run.model_copy(update={"verdict": verdict}), fields),
    )
    tx.run(REVIEW, params)
    count_review(tx, caller, run.used, given.supports, earlier.supports if earlier else None)
    audit.record(tx, caller, "run.review", scope, given.id, run.id)
    return given
