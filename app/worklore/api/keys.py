"""API keys."""

from datetime import datetime

import strawberry

from worklore import access
from worklore.access import Environment
from worklore.api.base import Mirror, Node, field_of, given, link, node
from worklore.api.context import Info
from worklore.api.lazy import ActorRef
from worklore.core.values import parse
from worklore.invocations import settings

SECRET = "Send it as `Authorization: Bearer <secret>`. It is shown this once, and never stored."


@node("key", access.get_keys)
class ApiKey(Node, Mirror[access.ApiKey]):
    """Lets its holder act as one actor, in one environment."""

    environment: Environment
    """The only environment that it reads and writes."""
    name: str | None
    """What it is for."""
    hint: str
    """The last four characters of its secret, or of a link's subject."""
    issuer: str | None
    """For a link to single sign-on, whose tokens open it."""
    subject: str | None
    """Set if it is a link to single sign-on, which has no secret: the `sub` of those tokens."""
    actor: ActorRef | None = link(lambda key: key.actor)
    """Whom it acts as. Null to the operator, for an organization's first key."""
    created_by: ActorRef | None = link(lambda key: key.created_by)
    """Who issued it, and so has seen its secret. Null for the operator or a deleted actor."""
    created_at: datetime
    """When it was issued."""
    expires_at: datetime | None
    """When it stops working, if ever."""
    revoked_at: datetime | None
    """When it was revoked, if it was."""


@given
class KeyCreateInput:
    """A key to issue."""

    actor: str
    """A member or an agent, by handle or id."""
    environment: Environment = Environment.PRODUCTION
    """The only environment that it will read and write."""
    name: str | None
    """What it is for."""
    expires_at: datetime | None
    """When it stops working. By default, never."""


@given
class KeyUpdateInput:
    """Changes to a key. What is left out stays, and null clears."""

    id: strawberry.ID
    """The key."""
    name: str | None
    """What it is for."""
    expires_at: datetime | None
    """When it stops working."""


@given
class KeyRevokeInput:
    """A key to revoke."""

    id: strawberry.ID
    """The key."""


@strawberry.type
class KeyCreatePayload:
    """A new key."""

    key: ApiKey
    """The key."""
    secret: str = strawberry.field(description=SECRET)


@strawberry.type
class KeyUpdatePayload:
    """The result of `keyUpdate`."""

    key: ApiKey
    """The key as it is now."""


@strawberry.type
class KeyRevokePayload:
    """The result of `keyRevoke`."""

    key: ApiKey
    """The revoked key."""


@strawberry.type
class KeyMutations:
    @strawberry.mutation
    async def key_create(self, info: Info, input: KeyCreateInput) -> KeyCreatePayload | None:
        """Issue a key. Needs ADMIN over all that its actor may do, and the actor sees it."""
        key, secret = await info.context.write(settings.create_key, parse(access.NewKey, input))
        return KeyCreatePayload(key=ApiKey.of(key), secret=secret)

    @strawberry.mutation
    async def key_update(self, info: Info, input: KeyUpdateInput) -> KeyUpdatePayload | None:
        """Rename a key or change its expiry. Needs what issuing it would."""
        key = await info.context.write(settings.update_key, parse(access.KeyChange, input))
        return KeyUpdatePayload(key=ApiKey.of(key))

    @strawberry.mutation
    async def key_revoke(self, info: Info, input: KeyRevokeInput) -> KeyRevokePayload | None:
        """Stop a key for good, from the next request on. Anybody may revoke their own."""
        key = await info.context.write(access.revoke_key, field_of(input, "id"))
        return KeyRevokePayload(key=ApiKey.of(key))
