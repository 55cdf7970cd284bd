"""Live updates."""

import asyncio
import time
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from datetime import datetime
from typing import Annotated, cast

import strawberry

from worklore import access, audit
from worklore.api.base import Mirror, Node, find, link
from worklore.api.context import Context, Info
from worklore.api.lazy import ActorRef, ScopeRef
from worklore.audit import Change, ChangeTopic, Cursors, Place
from worklore.core.errors import InvalidInput, Unavailable

_CHUNK = 100
_FRESH_SECONDS = 0.5
"""How long a look at the subscriber's rights is trusted while it is slow to take its events."""

Subtree = Annotated[
    str | None,
    strawberry.argument(description="The top of the subtree. By default, the organization."),
]


@strawberry.type
class ChangeEvent(Mirror[audit.AuditEntry]):
    """One change to one item, workflow or proposal."""

    cursor: str
    """Pass it as `after` to go on from just after this event."""
    topic: ChangeTopic
    """What sort of thing changed."""
    action: str
    """What happened, such as `knowledge.create` or `knowledge.forget`."""
    at: datetime
    """When it happened."""
    node_id: strawberry.ID
    """The id of what changed."""
    node: Node | None
    """What changed, as it is now. Null for an item that has been forgotten."""
    scope: ScopeRef | None = link(lambda entry: entry.scope)
    """Where it happened."""
    actor: ActorRef | None = link(lambda entry: entry.actor)
    """Who did it."""


@strawberry.type
class ChangeQueries:
    @strawberry.field
    async def change_cursor(self, info: Info, scope: Subtree = None) -> str:
        """A cursor for this moment. Take it, read what you need, then subscribe to `changes`
        after it, and nothing falls between."""
        _, cursors, now = await _open(info.context, scope)
        return cursors.write(now)


@strawberry.type
class Subscription:
    """Streams, over graphql-transport-ws or server-sent events."""

    @strawberry.subscription
    async def changes(
        self,
        info: Info,
        scope: Subtree = None,
        topics: Annotated[
            list[ChangeTopic] | None,
            strawberry.argument(description="Only these. By default, all."),
        ] = None,
        after: Annotated[
            str | None,
            strawberry.argument(
                description="An event's `cursor`, or a `changeCursor`. By default, now."
            ),
        ] = None,
    ) -> AsyncGenerator[ChangeEvent, None]:
        """The changes at or beneath a scope to what the caller may read now, in order. It ends with
        UNAUTHENTICATED when the key is revoked, or it or the token expires."""
        if topics == []:
            raise InvalidInput("Name a topic, or leave it out for all.", field="topics")
        events = _follow(info.context, scope, list(set(topics or ChangeTopic)), after)
        await anext(events)  # so that a refusal comes now, and the starting point is fixed
        return cast(AsyncGenerator[ChangeEvent, None], events)


async def _open(context: Context, ref: str | None) -> tuple[access.Scope, Cursors, Place]:
    caller = await context.caller()
    scope = await context.read(access.get_scope, ref or caller.organization)
    chain = await context.on_graph(audit.seal, scope.organization)
    return scope, Cursors(chain, caller.epoch), Place(chain.position)


async def _follow(
    context: Context, ref: str | None, topics: Sequence[ChangeTopic], after: str | None
) -> AsyncGenerator[ChangeEvent | None, None]:
    """Yields None once the subscription stands, and from then on its events."""
    scope, cursors, now = await _open(context, ref)
    place = now if after is None else cursors.read(after)
    watcher = context.services.watcher
    with watcher.watching(await context.caller(), scope.organization, now.position) as watch:
        yield None
        while True:
            watch.bell.clear()
            async with watcher.turns:
                await _look_again(context)
                await context.read(access.get_scope, scope.id)
                found, place = await context.read(audit.changes, scope, topics, place, watch.head)
            async for event in _events(context, found, cursors):
                yield event
            if place >= Place(watch.head):
                await watch.bell.wait()


async def _events(
    context: Context, changes: Sequence[Change], cursors: Cursors
) -> AsyncIterator[ChangeEvent]:
    done = 0
    while chunk := changes[done : done + _CHUNK]:
        async with context.services.watcher.turns:
            await _look_again(context)
            nodes = await asyncio.gather(*(_find(context, change.node) for change in chunk))
            absent = [change.node for change, node in zip(chunk, nodes, strict=True) if not node]
            forgotten = await context.read(access.once_readable, absent) if absent else set()
        stale_at = time.monotonic() + _FRESH_SECONDS
        for change, node in zip(chunk, nodes, strict=True):
            done += 1
            if node or change.node in forgotten:
                event = ChangeEvent.of(change.entry)
                event.cursor, event.topic = cursors.write(change.place), change.topic
                event.node_id, event.node = strawberry.ID(change.node), node
                yield event
            if time.monotonic() > stale_at:
                break


async def _look_again(context: Context) -> None:
    if context.services.watcher.closed:
        raise Unavailable("This server is stopping. Subscribe again after your last cursor.")
    context.refresh()
    await context.caller()


async def _find(context: Context, id: str) -> Node | None:
    found = find(context, id)
    node: Node | None = await found if asyncio.iscoroutine(found) else found
    return node
