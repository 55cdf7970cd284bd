"""Items and their versions, as callers read them."""

from datetime import datetime
from typing import Any

import orjson
import strawberry
from strawberry.scalars import JSON

from worklore import knowledge
from worklore.access import Audience
from worklore.api.base import Connection, Mirror, Node, connect, link, links, node, paging
from worklore.api.context import Info
from worklore.api.ingest import Ingested
from worklore.api.knowledge_gate import Gated
from worklore.api.knowledge_workflows import Attached
from worklore.api.lazy import ActorRef, KnowledgeRef, ScopeRef
from worklore.api.upkeep.standing import Kept
from worklore.knowledge import KnowledgeKind, KnowledgeStatus


def _metadata(root: Any) -> Any:
    return root.model.metadata and orjson.loads(root.model.metadata)


@strawberry.type
class Content:
    text: str
    """What it says, exactly as written."""
    pinned: bool
    """Whether recall serves it first."""
    tags: list[str]
    """Labels to filter by."""
    metadata: JSON | None = strawberry.field(resolver=_metadata)
    """The writer's own data. Never in a prompt."""
    thread: str | None
    """The conversation that it belongs to."""
    source: str | None
    """Where it came from, in the writer's words."""
    observed_at: datetime | None
    """When it was said or seen, if the writer gave that."""
    valid_from: datetime | None
    """When it starts to apply. Until then it is listed, but not recalled."""
    valid_until: datetime | None
    """When it stops applying. It then stays active and listed, but is not recalled."""
    expires_at: datetime | None
    """When it stops being served."""
    author: ActorRef | None = link(lambda content: content.author)
    """Who wrote this version. Null for a deleted actor, and to a tenant for the operator."""
    overrides: list[KnowledgeRef] = links(lambda content: content.overrides)
    """The items that it names as overridden, as far as the caller may read them."""


@node("version", knowledge.get_versions)
class KnowledgeVersion(Node, Content, Mirror[knowledge.Version]):
    """An item's content at one time. It never changes."""

    number: int
    """Counts from 1."""
    confidence: float
    """From 0 to 1, as its writer gave it."""
    created_at: datetime
    """When it was written."""
    knowledge: KnowledgeRef = link(lambda version: version.knowledge)
    """The item, as it is now."""


@node("item", knowledge.get_items)
class Knowledge(Node, Content, Attached, Gated, Kept, Ingested, Mirror[knowledge.Item]):
    """One thing that is known, with where it applies and whom it is about."""

    kind: KnowledgeKind
    """What it is."""
    version: int
    """The number of its present version."""
    key: str | None
    """The question that it answers. Of items with one key, recall serves the one that precedes."""
    scope: ScopeRef = link(lambda item: item.partition.scope)
    """Where it applies, with everything beneath."""
    actor: ActorRef | None = link(lambda item: item.partition.actor)
    """The one user or agent that it is about, if any."""
    session: str | None
    """The session that it is bound to."""
    run_key: str | None
    """The run that it is bound to."""
    document: str | None
    """The document that it is bound to."""
    unreviewed: bool
    """An agent wrote it and no person approved it. Such a memory hides no learning or skill."""
    retired_reason: str | None
    """Why it is retired."""
    created_at: datetime
    """When it was first written."""
    updated_at: datetime
    """When it was last revised."""

    @strawberry.field
    def status(self, info: Info) -> KnowledgeStatus:
        """Where it is in its life."""
        return self.model.status_at(info.context.now)

    @strawberry.field
    def confidence(self) -> float:
        """From 0 to 1: what its writer gave, moved by the reviews of runs that used it."""
        return self.model.trust

    @strawberry.field
    def about(self) -> Audience:
        """Whom it is about."""
        return self.model.partition.about

    @strawberry.field
    def private(self) -> bool:
        """Whether only its owner reads it: it is about one user, or bound to a session or run."""
        return self.model.partition.owner is not None

    @strawberry.field
    async def versions(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[KnowledgeVersion]:
        """Its history, newest first."""
        page = await info.context.load(knowledge.histories, self.model.id, paging(first, after))
        return connect(page, KnowledgeVersion.of)
