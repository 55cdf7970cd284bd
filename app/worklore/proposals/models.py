from enum import StrEnum

from worklore.access import PLATFORM, Scope, StoredPartition
from worklore.core.time import Instant
from worklore.core.values import Value


class ProposalKind(StrEnum):
    """What a proposal asks for."""

    LEARNING = "LEARNING"
    """A new learning, drawn from reviews."""
    CHANGE = "CHANGE"
    """New text for an item."""
    PROMOTION = "PROMOTION"
    """A copy of an item, for a wider scope or audience, or as a skill or guideline."""
    WRITE = "WRITE"
    """A new item or a revision, which policy or its writer held back for review."""
    RETIREMENT = "RETIREMENT"
    """Retiring an item, which policy held back for review."""
    RESTORATION = "RESTORATION"
    """Restoring an item, which policy held back for review."""
    COMPACTION = "COMPACTION"
    """One summary in place of many memories."""


class ProposalState(StrEnum):
    """Where a proposal stands."""

    OPEN = "OPEN"
    """Waiting for a decision. One for the platform stays open until both sides approve."""
    APPROVED = "APPROVED"
    """Written as knowledge."""
    REJECTED = "REJECTED"
    """Turned down."""
    STALE = "STALE"
    """Something that it pinned has changed, so it can only be rejected or withdrawn."""
    WITHDRAWN = "WITHDRAWN"
    """Taken back by its proposer."""


class Staleness(StrEnum):
    """Why an undecided proposal can no longer be approved."""

    SOURCE_CHANGED = "SOURCE_CHANGED"
    """An item to promote or fold was revised or retired, has expired, or has moved elsewhere."""
    TARGET_CHANGED = "TARGET_CHANGED"
    """The item that it would replace changed, or another item has taken its key."""
    DESTINATION_MOVED = "DESTINATION_MOVED"
    """Its scope now lies elsewhere in the tree."""
    FORGOTTEN = "FORGOTTEN"
    """What it quoted was forgotten, and its text with it."""


class Decision(Value):
    id: str
    proposal: str
    approve: bool
    decider: str
    decided_for: str | None = None
    note: str | None = None
    edited: bool = False
    self_approved: bool = False
    by_operator: bool = False
    at: Instant


class Check(Value):
    """One rule of policy, as it applied to a proposal."""

    rule: str
    required: int | None = None
    passed: bool


class Evaluation(Value):
    """Holds ids alone, so that each reader is shown only what it may read."""

    id: str
    proposal: str
    at: Instant
    supporting: tuple[str, ...]
    contrary: tuple[str, ...]
    duplicates: tuple[str, ...]
    conflicts: tuple[str, ...]
    checks: str
    """A JSON list of `Check`."""
    new_scopes: tuple[str, ...]
    new_readers: tuple[str, ...]


class Filing(Value):
    """As much of a proposal as decides who reads it."""

    kind: ProposalKind
    partition: StoredPartition
    """Where the item would land."""
    site: Scope
    """Where its tenant decides: the destination or, for the platform, the organization."""
    desk: str
    """The scope whose turn it is: the site, and then the platform once the tenant has approved."""
    owner: str
    """The user for whom it was proposed, or else its proposer."""

    @property
    def private_to(self) -> str | None:
        """A summary of private items quotes them, so it is for their owner alone."""
        return self.partition.owner if self.kind is ProposalKind.COMPACTION else None

    @property
    def for_platform(self) -> bool:
        return self.partition.scope == PLATFORM


class Proposal(Filing):
    id: str
    item_kind: str
    status: ProposalState = ProposalState.OPEN
    """As stored. Staleness needs no write, so ask `state`."""
    proposer: str
    proposed_for: str | None = None
    created_at: Instant
    reviews: tuple[str, ...] = ()

    # What it says. Forgetting destroys all of it.
    text: str | None = None
    original_text: str | None = None
    """What was proposed, if a decider edited it."""
    content: str | None = None
    """The other fields of the item to write, as JSON for `gate` to read."""
    reason: str | None = None
    fingerprint: str | None = None
    """Equal for proposals that ask for the same, so that a retry opens no second one."""

    # What it pins.
    path: tuple[str, ...]
    source: str | None = None
    source_version: str | None = None
    replaces: str | None = None
    replaced_version: str | None = None
    folds: tuple[str, ...] = ()
    citations: tuple[str, ...] = ()
    """For each line of a summary as it was proposed, its sources' positions in `folds`."""
    omitted: int | None = None
    vacant_slot: str | None = None
    """The key that it means to take, which no item held."""
    pending: str | None = None
    """The item that stands for a new one while it waits, and keeps its id when approved."""
    staleness: Staleness | None = None
    """Worked out when read, and only while it is undecided."""

    decisions: tuple[Decision, ...] = ()
    result: str | None = None

    @property
    def state(self) -> ProposalState:
        return ProposalState.STALE if self.staleness else self.status

    @property
    def verdict(self) -> Decision | None:
        """The decision that closed it."""
        decided = self.status in (ProposalState.APPROVED, ProposalState.REJECTED)
        return self.decisions[-1] if decided and self.decisions else None
