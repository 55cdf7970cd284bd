"""What an item shows of how it came through the gate."""

from datetime import datetime
from inspect import isawaitable
from typing import TYPE_CHECKING, Annotated, Any

import strawberry

from worklore import gate
from worklore.api.base import Mirror, find
from worklore.api.context import Info
from worklore.api.lazy import KnowledgeRef
from worklore.knowledge import Flag

if TYPE_CHECKING:
    from worklore.api.gate.types import Proposal

ProposalRef = Annotated["Proposal", strawberry.lazy("worklore.api.gate.types")]


@strawberry.type
class Reassessment(Mirror[gate.Provenance]):
    """A flag on a promoted copy. `flagClear` takes it off, and so does new text."""

    flag: Flag
    """What happened to its source."""
    flagged_at: datetime
    """When."""


def _trail(name: str) -> Any:
    async def resolve(root: Any, info: Info) -> Any:
        if not (id := root.model.awaits if name == "proposal" else None):
            id = getattr(await info.context.load(gate.provenances, root.model.id), name, None)
        node = find(info.context, id)
        return await node if isawaitable(node) else node

    return strawberry.field(resolver=resolve)


async def _reassessment(root: Any, info: Info) -> Any:
    found = await info.context.load(gate.provenances, root.model.id)
    return Reassessment.of(found) if found and found.flag else None


@strawberry.type
class Gated:
    promoted_from: KnowledgeRef | None = _trail("source")
    """The item that it is a copy of. Null if there is none, or if the caller may not read it."""
    proposal: ProposalRef | None = _trail("proposal")
    """The proposal that it waits for or, once active, that created it, if the caller may read
    that. `lineage` has any later ones."""
    reassessment: Reassessment | None = strawberry.field(resolver=_reassessment)
    """Set if an item that it derives from was revised, retired or forgotten. Shown to its scope's
    reviewers, and to those who may read where that item lay."""
