"""Lookups and lists. What the caller may not read is simply absent."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from worklore import access, policy
from worklore.access import Caller
from worklore.core.paging import Page, Paging, newest_first
from worklore.graph import ByIds, Tx
from worklore.invocations import rules
from worklore.invocations.models import (
    Approval,
    ApprovalFilter,
    ApprovalStatus,
    Invocation,
    InvocationStatus,
    Owned,
    Standing,
)
from worklore.invocations.settings import load_permissions
from worklore.invocations.statements import (
    APPROVALS,
    INBOX,
    INVOCATIONS,
    OPEN,
    ListParams,
    OpenParams,
)

T = TypeVar("T", bound=Owned)


def _readable(tx: Tx, caller: Caller, found: Sequence[T], under: str | None = None) -> list[T]:
    top = None if under is None else access.get_scope(tx, caller, under).id
    scopes = access.load_scopes(tx, (one.scope for one in found))
    return [
        one
        for one in found
        if (scope := scopes.get(one.scope))
        and rules.may_read(caller, one, scope)
        and top in (None, *scope.lineage)
    ]


def _standings(tx: Tx, invocations: Sequence[Invocation]) -> list[Standing]:
    permitted, now = load_permissions(tx, list({one.agent for one in invocations})), tx.now()
    return [
        Standing(one.at(now, permitted[one.agent]), permitted[one.agent].limits_for(one.autonomous))
        for one in invocations
    ]


def get_invocations(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Standing]:
    found = _readable(tx, caller, tx.all(INVOCATIONS, ByIds(ids=ids)))
    return {one.invocation.id: one for one in _standings(tx, found)}


def list_invocations(tx: Tx, caller: Caller, scope: str | None, paging: Paging) -> Page[Standing]:
    """Those that have not ended. The others are listed as runs."""
    params = OpenParams(
        organization=caller.organization,
        environment=caller.environment,
        statuses=[InvocationStatus.RUNNING, InvocationStatus.WAITING],
    )
    page = newest_first(_readable(tx, caller, tx.all(OPEN, params), scope), paging)
    return Page(_standings(tx, page.nodes), page.has_next_page, page.end_cursor, page.total_count)


def get_approvals(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Approval]:
    return {one.id: one for one in _readable(tx, caller, tx.all(APPROVALS, ByIds(ids=ids)))}


def list_approvals(
    tx: Tx, caller: Caller, filter: ApprovalFilter, paging: Paging
) -> Page[Approval]:
    """Approvals go a day after their invocations, so an organization has few enough to read all."""
    params, now = (
        ListParams(organization=caller.organization, environment=caller.environment),
        tx.now(),
    )
    wanted = [
        one
        for one in tx.stream(INBOX, params)
        if filter.status in (None, one.status_at(now))
        and filter.invocation in (None, one.invocation)
    ]
    page = newest_first(_readable(tx, caller, wanted, filter.scope), paging)
    return replace(page, nodes=tx.all(APPROVALS, ByIds(ids=[one.id for one in page.nodes])))


def decidable(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, bool]:
    approvals, now = get_approvals(tx, caller, ids), tx.now()
    scopes = access.load_scopes(tx, (one.scope for one in approvals.values()))
    in_force = policy.in_force(tx, list(scopes.values()))
    return {
        id: one.status_at(now) is ApprovalStatus.PENDING
        and not rules.refusal_to_decide(caller, one, scopes[one.scope], in_force[one.scope].policy)
        for id, one in approvals.items()
    }
