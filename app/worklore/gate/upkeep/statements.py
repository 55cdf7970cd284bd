from collections.abc import Mapping, Sequence
from datetime import date

from worklore.access import StoredPartition
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.gate.upkeep.models import Finding, ReviewReason, Suggestion
from worklore.graph import ById, ByIds, Read, Write
from worklore.knowledge import KnowledgeKind


class Desk(Input):
    partition: StoredPartition
    private: bool
    due_before: Mapping[str, Instant]
    """For each kind that has review dates."""


class QueueParams(Input):
    desks: Sequence[Desk]
    readable: Sequence[StoredPartition]
    """Where the other item of a pair may lie."""
    flagged: Sequence[str]
    reasons: Sequence[ReviewReason]
    now: Instant
    settled: Instant
    weak: float
    after: str
    each: int
    """The most rows that one desk gives."""
    limit: int
    tally: bool


class Queued(Value):
    id: str = ""
    partition: StoredPartition | None = None
    reasons: Sequence[ReviewReason]
    links: Sequence[Finding] = ()
    count: int


class Marks(Value):
    id: str
    partition: StoredPartition
    kind: KnowledgeKind
    updated_at: Instant
    confirmed_at: Instant | None
    uses: int | None
    last_used_on: date | None


class ConfirmParams(ByIds):
    now: Instant


class Use(Input):
    id: str
    count: int
    day: str


class UsesParams(Input):
    uses: Sequence[Use]


class Ties(Value):
    id: str
    restored: bool
    overridden: bool
    tied: bool

    @property
    def apart(self) -> bool:
        """Someone meant this very item, so it neither goes for a twin nor stays for one."""
        return self.restored or self.overridden


class SummarizeParams(Input):
    proposal: str
    summary: str


class Retired(Input):
    id: str
    reason: str


class RetireParams(Input):
    rows: Sequence[Retired]
    revision: int
    now: Instant


class SuggestParams(Input):
    rows: Sequence[Suggestion]


class PartitionsParams(Input):
    after: str
    limit: int


class Visited(Value):
    partition: StoredPartition
    consolidated_at: Instant | None
    epoch: str


class VisitParams(ById):
    now: Instant


TIES = Read("upkeep/ties", params=ByIds, row=Ties)
PARTITIONS = Read("upkeep/partitions", params=PartitionsParams, row=Visited)
SOURCES = Read("upkeep/sources", params=ByIds, row=tuple[str, list[str]])
QUEUE = Read("upkeep/queue", params=QueueParams, row=Queued)
STANDINGS = Read("upkeep/standings", params=ByIds, row=Marks)

CONFIRM = Write("upkeep/confirm", params=ConfirmParams, row=str)
RETIRE = Write("upkeep/retire", params=RetireParams, row=str)
SUGGEST = Write("upkeep/suggest", params=SuggestParams, row=tuple[str, bool])
CONSOLIDATED = Write("upkeep/consolidated", params=VisitParams, row=str)
SUMMARIZE = Write("upkeep/summarize", params=SummarizeParams, row=str)
COUNT_USES = Write("upkeep/count_uses", params=UsesParams, row=str)
