"""Lookups and lists. What the caller may not read, or retention has overtaken, is absent."""

from collections.abc import Sequence
from typing import NamedTuple

from worklore import access, policy
from worklore.access import Caller, Scope
from worklore.core.errors import within
from worklore.core.paging import Page, Paging, cut
from worklore.graph import ByIds, Tx
from worklore.policy import Policy
from worklore.runs import rules
from worklore.runs.inputs import ReviewFilter, RunFilter, Selection
from worklore.runs.models import Review, Run, Trace
from worklore.runs.statements import (
    PAGE,
    REVIEW_PAGE,
    REVIEWS,
    REVIEWS_OF,
    RUNS,
    TRACES,
    Reach,
    ReviewPageParams,
    ReviewsOfParams,
    RunPageParams,
    Site,
)

_NEWEST = "~"
"""Sorts after every id."""


class Placed(NamedTuple):
    run: Run
    scope: Scope
    policy: Policy


def placed(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Placed]:
    runs = tx.all(RUNS, ByIds(ids=ids)) if ids else []
    scopes = access.load_scopes(tx, (run.scope for run in runs))
    runs = [r for r in runs if r.scope in scopes and rules.may_read(caller, r, scopes[r.scope])]
    in_force, now = policy.in_force(tx, [scopes[run.scope] for run in runs]), tx.now()
    found = (Placed(run, scopes[run.scope], in_force[run.scope].policy) for run in runs)
    return {p.run.id: p for p in found if p.run.created_at > rules.kept_since(p.policy, now)}


def get_runs(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Run]:
    return {id: one.run for id, one in placed(tx, caller, ids).items()}


def get_traces(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Trace]:
    """By the id of the run."""
    return dict(tx.all(TRACES, ByIds(ids=list(get_runs(tx, caller, ids)))))


def get_reviews(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Review]:
    reviews = tx.all(REVIEWS, ByIds(ids=ids)) if ids else []
    runs = get_runs(tx, caller, list({review.run for review in reviews}))
    return {review.id: review for review in reviews if review.run in runs}


def reviews_of(
    tx: Tx, caller: Caller, ids: Sequence[str], paging: Paging
) -> dict[str, Page[Review]]:
    """A page of each run's reviews, newest first."""
    params = ReviewsOfParams(
        ids=list(get_runs(tx, caller, ids)), before=paging.after or _NEWEST, limit=paging.first + 1
    )
    return {id: cut(reviews, paging, total) for id, total, reviews in tx.all(REVIEWS_OF, params)}


def reach(tx: Tx, caller: Caller, selection: Selection) -> Reach:
    """`rules.may_read` and retention, scope by scope, in the form that statements take."""
    with within("filter"):
        top = access.get_scope(tx, caller, selection.scope or caller.organization)
        agent = selection.agent
        recorder = None if agent is None else access.get_actor(tx, caller, agent, "agent").id
    scopes = access.subtree(tx, caller, top.id)
    in_force, now = policy.throughout(tx, scopes), tx.now()
    sites = [
        Site(
            scope=scope.id,
            kept_since=rules.kept_since(in_force[scope.id].policy, now),
            everything=access.oversees(caller, scope.lineage),
        )
        for scope in scopes
    ]
    return Reach(
        environment=caller.environment,
        sites=sites,
        selves=caller.selves,
        represents=caller.represented is not None,
        erasing=caller.erasing_users,
        recorder=recorder,
        workflow=selection.workflow,
        step=selection.step,
        model=selection.model,
        since=selection.period.since,
        before=selection.period.before,
    )


def list_runs(tx: Tx, caller: Caller, filter: RunFilter, paging: Paging) -> Page[Run]:
    """Newest first."""
    params = RunPageParams(
        **dict(reach(tx, caller, filter)),
        cursor=paging.after or _NEWEST,
        limit=paging.first + 1,
        run_key=filter.run_key,
        status=filter.status,
        verdict=filter.verdict,
        reviewed=filter.reviewed,
    )
    return cut(tx.all(PAGE, params), paging)


def list_reviews(tx: Tx, caller: Caller, filter: ReviewFilter, paging: Paging) -> Page[Review]:
    """Newest first."""
    named = filter.reviewer
    reviewer = None if named is None else access.get_actor(tx, caller, named, "filter.reviewer").id
    params = ReviewPageParams(
        **dict(reach(tx, caller, filter)),
        cursor=paging.after or _NEWEST,
        limit=paging.first + 1,
        reviewer=reviewer,
        verdict=filter.verdict,
    )
    return cut(tx.all(REVIEW_PAGE, params), paging)
