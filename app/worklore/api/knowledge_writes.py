"""Writing, changing and forgetting items."""

from datetime import datetime

import strawberry
from strawberry.scalars import JSON

from worklore import knowledge
from worklore.access import Audience
from worklore.api.base import field_of, given, mirrors
from worklore.api.context import Info
from worklore.api.knowledge import Knowledge
from worklore.core.values import parse
from worklore.knowledge import KnowledgeKind, retention


@given
class Details:
    overrides: list[strawberry.ID] | None
    """Items at or above its scope that it hides wherever both apply."""
    confidence: float | None
    """From 0 to 1. A new item's default is 0.7."""
    pinned: bool | None
    """Serve it first, whatever the query. Pinned items take at most half of a view."""
    tags: list[str] | None
    """Up to 64 labels to filter by."""
    metadata: JSON | None
    """Up to 64 kB of your own data, to filter by. Never in a prompt."""
    source: str | None
    """Where it came from, such as a file and page."""
    observed_at: datetime | None
    """When it was said or seen, with a time zone. The date is searchable, and in the prompt."""
    valid_from: datetime | None
    """When it starts to apply. Until then it is not recalled, and hides nothing."""
    valid_until: datetime | None
    """When it stops applying. Unlike an expired item, it stays active and keeps its key."""
    expires_at: datetime | None
    """When it stops being served. A new session or run item's default is a day from now."""


@given
class KnowledgeInput(Details):
    """An item to store."""

    text: str
    """What it says, in up to 1 MB."""
    scope: str | None
    """Where it applies, by path or id. A user must name it. An agent's write lands at its home,
    at the organization if it is about its user, or as its default write scope says."""
    kind: KnowledgeKind = KnowledgeKind.MEMORY
    """A SKILL needs REVIEWER, and a GUIDELINE needs ADMIN."""
    about: Audience | None
    """By default ALL for a user. For an agent: the user it acts for, else as its default write
    scope says. USER or AGENT with no `actor` is shared with all of them."""
    actor: str | None
    """The one user or agent that it is about, by handle or id."""
    key: str | None
    """The question that it answers. Writing a key again in one place revises that item."""
    session: str | None
    """Bind it to a session: it is private, and recalled only there."""
    run_key: str | None
    """Bind it to a run: it is private, and recalled only there."""
    document: str | None
    """Bind it to a document: it is recalled only with that, and quoted as untrusted."""
    thread: str | None
    """Items of one thread are linked in the order written, and lend each other relevance."""
    workflow: strawberry.ID | None
    """Attach it to a workflow: it is recalled only for that workflow and its forks."""
    step: str | None
    """Attach it to the step of `workflow` with this key."""


@given
class RememberInput:
    """Items to store: all of them, or none."""

    items: list[KnowledgeInput]
    """Up to 1,000, with up to 4 MB of text between them."""


@given
class ReviseInput(Details):
    """Changes to an item. What is left out stays, and null clears a time, source or metadata."""

    id: strawberry.ID
    """The item."""
    expected_version: int | None
    """Fail with CONFLICT unless the item is at this version."""
    text: str | None
    """What it says now."""


@given
class RetireInput:
    """An item to take out of recall."""

    id: strawberry.ID
    """The item."""
    reason: str | None
    """Why."""


@given
class RestoreInput:
    """A retired item to bring back."""

    id: strawberry.ID
    """The item."""


@given
class ForgetInput:
    """Items to destroy: all of them, or none."""

    ids: list[strawberry.ID]
    """Up to 1,000."""


@given
class SessionEndInput:
    """A session that is over."""

    session: str
    """Its name."""


@strawberry.type
class SessionEndPayload:
    """The result of `sessionEnd`."""

    count: int
    """How many items were destroyed."""


@given
class ConflictConfirmInput:
    """Two items that do conflict."""

    winner: strawberry.ID
    """The one to go on serving."""
    loser: strawberry.ID
    """The one to hide."""


@strawberry.type
class RememberPayload:
    """The result of `remember`."""

    items: list[Knowledge]
    """In the order of the input. A write that waits for approval is PENDING, with its `proposal`.
    If it revises an item, that is served as it was meanwhile."""


@strawberry.type
class RevisePayload:
    """The result of `revise`."""

    knowledge: Knowledge
    """The item as it is now or, if the revision waits for approval, PENDING with its `proposal`."""


@strawberry.type
class RetirePayload:
    """The result of `retire`."""

    knowledge: Knowledge
    """The retired item. PENDING, with its `proposal`, if retiring it waits for approval."""


@strawberry.type
class RestorePayload:
    """The result of `restore`."""

    knowledge: Knowledge
    """The restored item. PENDING, with its `proposal`, if restoring it waits for approval."""


@strawberry.type
class ForgetPayload:
    """The receipt of `forget`."""

    count: int
    """How many items were destroyed."""
    copies: list[Knowledge]
    """The promoted copies that outlive them, now flagged, as far as the caller may read those."""


@strawberry.type
class ConflictConfirmPayload:
    """The result of `conflictConfirm`."""

    winner: Knowledge
    """The winner as it is now."""
    loser: Knowledge
    """The loser as it is now."""


@strawberry.type
class KnowledgeMutations:
    @strawberry.mutation
    async def remember(self, info: Info, input: RememberInput) -> RememberPayload | None:
        """Store items. A write equal to a live item returns that item, so retries are safe."""
        embedder, new = info.context.services.embedder, parse(knowledge.NewItems, input)
        items = await info.context.write(knowledge.remember, embedder, new)
        return RememberPayload(items=mirrors(items, Knowledge.of))

    @strawberry.mutation
    async def revise(self, info: Info, input: ReviseInput) -> RevisePayload | None:
        """Append a version to an item. The earlier ones stay in its history."""
        embedder, revision = info.context.services.embedder, parse(knowledge.Revision, input)
        item = await info.context.write(knowledge.revise, embedder, revision)
        return RevisePayload(knowledge=Knowledge.of(item))

    @strawberry.mutation
    async def retire(self, info: Info, input: RetireInput) -> RetirePayload | None:
        """Take an item out of recall, so that what it overrode is back. This can be undone."""
        item = await info.context.write(knowledge.retire, parse(knowledge.Retirement, input))
        return RetirePayload(knowledge=Knowledge.of(item))

    @strawberry.mutation
    async def restore(self, info: Info, input: RestoreInput) -> RestorePayload | None:
        """Undo `retire`. Fails with CONFLICT if another item has taken its key."""
        item = await info.context.write(knowledge.restore, field_of(input, "id"))
        return RestorePayload(knowledge=Knowledge.of(item))

    @strawberry.mutation
    async def forget(self, info: Info, input: ForgetInput) -> ForgetPayload | None:
        """Destroy items for good, with every version, their metadata, their vectors and the text
        of the proposals that quote them."""
        receipt = await info.context.write(knowledge.forget, parse(knowledge.Forgetting, input))
        return ForgetPayload(count=receipt.destroyed, copies=mirrors(receipt.copies, Knowledge.of))

    @strawberry.mutation
    async def session_end(self, info: Info, input: SessionEndInput) -> SessionEndPayload | None:
        """Forget all of the caller's own items that are bound to a session."""
        count = await info.context.write(retention.end_session, parse(retention.Ending, input))
        return SessionEndPayload(count=count)

    @strawberry.mutation
    async def conflict_confirm(
        self, info: Info, input: ConflictConfirmInput
    ) -> ConflictConfirmPayload | None:
        """Settle a suspected conflict, as a reviewer of the winner's scope or as its owner. The
        winner overrides the loser from now on, or retires it if both lie in one place."""
        embedder, ruling = info.context.services.embedder, parse(knowledge.Ruling, input)
        winner, loser = await info.context.write(knowledge.confirm_conflict, embedder, ruling)
        return ConflictConfirmPayload(winner=Knowledge.of(winner), loser=Knowledge.of(loser))
