"""Keeping knowledge fresh: the review queue, and consolidation."""

from collections.abc import Sequence
from typing import Literal

from worklore.client.calls.knowledge import Knowledge, Snippet
from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Pages, Plan, paged
from worklore.client.results import Page, Result

Reason = Literal[
    "CONTRADICTED", "DUE", "DUPLICATE", "NEVER_USED", "ONE_OFF", "SOURCE_CHANGED", "WEAKLY_SOURCED"
]


class Finding(Result, frozen=True):
    reason: str
    other: Snippet | None
    similarity: float | None


class QueueEntry(Result, frozen=True):
    knowledge: Snippet
    findings: list[Finding]


class Consolidation(Result, frozen=True):
    retired_count: int
    suggested_count: int


QUEUE = paged(
    "reviewQueue($page, scope: $scope, reasons: $reasons) {...}",
    Page[QueueEntry],
    scope="String",
    reasons="[ReviewReason!]",
)
CONFIRM = Mutation("confirm.items", list[Knowledge], repeatable=True)
CONSOLIDATE = Mutation("consolidate", Consolidation)


class UpkeepCalls:
    @listing
    def review_queue(
        self, scope: str | None = None, *, reasons: Sequence[Reason] | None = None
    ) -> Pages[QueueEntry]:
        """Items that need a look, oldest first. Revise, retire or `confirm` each."""
        return Pages(QUEUE, {"scope": scope, "reasons": reasons})

    @call
    def confirm(self, *ids: str) -> Plan[list[Knowledge]]:
        """Say that up to 1,000 items still hold, which takes them out of the review queue."""
        return CONFIRM(ids=ids)

    @call
    def consolidate(self, scope: str) -> Plan[Consolidation]:
        """Retire sure duplicates at and beneath a scope, reversibly, and queue the likely ones."""
        return CONSOLIDATE(scope=scope)
