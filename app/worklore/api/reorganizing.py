"""Moving a scope, and its dry run."""

import strawberry

from worklore import privacy
from worklore.access.moving import Move, ScopeMove
from worklore.api.base import (
    Connection,
    Mirror,
    PageInfo,
    connect,
    given,
    link,
    links,
    mirrors,
    paging,
)
from worklore.api.context import Info
from worklore.api.knowledge import Knowledge
from worklore.api.lazy import ActorRef, ScopeRef
from worklore.core.paging import newest_first
from worklore.core.values import parse


@given
class ScopeMoveInput:
    """A scope's new place in its organization."""

    scope: str
    """The department, group or workspace to move, with all beneath it, by path or id."""
    parent: str
    """The scope that is to hold it, by path or id."""
    slug: str | None
    """A new slug, for when its own is taken there."""


@strawberry.type
class AccessShift(Mirror[privacy.Shift]):
    """The shared items of one scope that one actor would start, or stop, being able to read."""

    actor: ActorRef | None = link(lambda shift: shift.actor)
    """The member or agent, acting for nobody."""
    scope: ScopeRef | None = link(lambda shift: shift.scope)
    """Where the items lie."""
    gained: bool
    """True if the actor would gain them, and false if it would lose them."""

    @strawberry.field
    def knowledge(self, first: int = 20, after: str | None = None) -> Connection[Knowledge]:
        """The active items concerned that the caller may read, newest first."""
        return connect(newest_first(self.model.items, paging(first, after)), Knowledge.of)


@strawberry.type
class AccessShiftConnection:
    """One page of what a move would change."""

    nodes: list[AccessShift]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""


@strawberry.type
class ScopeMovePreview(Mirror[Move]):
    """What a move would do."""

    path: str
    """The scope's path afterwards."""
    stops_inheriting: list[ScopeRef] = links(lambda move: [scope.id for scope in move.left])
    """The scopes whose knowledge, roles and policy would no longer reach it."""
    starts_inheriting: list[ScopeRef] = links(lambda move: [scope.id for scope in move.entered])
    """The scopes whose knowledge, roles and policy would newly reach it."""

    @strawberry.field
    def policy_changes(self) -> list[str]:
        """The settings that would have another value there. A shorter retention destroys data."""
        return privacy.changed_settings(self.model)

    @strawberry.field
    async def shifts(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> AccessShiftConnection:
        """Who would gain and lose which knowledge in this key's environment, by actor and scope.
        Private items take no part."""
        catalog = info.context.services.catalog
        page = await info.context.read(privacy.shifts, self.model, catalog, paging(first, after))
        return AccessShiftConnection(
            nodes=mirrors(page.nodes, AccessShift.of), page_info=PageInfo.of(page)
        )


@strawberry.type
class ScopeMovePayload(Mirror[str]):
    """The result of `scopeMove`."""

    scope: ScopeRef = link(lambda id: id)
    """The scope in its new place."""


@strawberry.type
class ReorganizingQueries:
    @strawberry.field
    async def scope_move_preview(
        self, info: Info, input: ScopeMoveInput
    ) -> ScopeMovePreview | None:
        """A dry run of `scopeMove`, which refuses what that would and changes nothing."""
        wanted = parse(ScopeMove, input)
        return ScopeMovePreview.of(await info.context.read(privacy.preview_move, wanted))


@strawberry.type
class ReorganizingMutations:
    @strawberry.mutation
    async def scope_move(self, info: Info, input: ScopeMoveInput) -> ScopeMovePayload | None:
        """Move a scope inside its organization, with its knowledge and roles, from the next request
        on. Needs ADMIN on its present parent and on the new one."""
        moved = await info.context.write(privacy.move_scope, parse(ScopeMove, input))
        return ScopeMovePayload.of(moved.id)
