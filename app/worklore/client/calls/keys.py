"""Keys, and who the present one is."""

from datetime import datetime
from typing import Literal, TypedDict, Unpack

import msgspec

from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Operation, Pages, Plan, paged
from worklore.client.results import ActorRef, Page, Ref, Result, ScopeRef

Environment = Literal["PRODUCTION", "TEST", "DEVELOPMENT"]


class Key(Result, frozen=True):
    id: str
    name: str | None
    hint: str
    subject: str | None
    """Set on a link to single sign-on."""
    environment: str
    actor: ActorRef | None
    created_by: ActorRef | None
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


class NewKey(Result, frozen=True):
    key: Key
    secret: str

    def __repr__(self) -> str:
        """Without the secret, which a log or a saved notebook would keep."""
        return f"{type(self).__name__}(key={self.key!r}, secret=...)"


class Identity(ActorRef, frozen=True):
    type: str = msgspec.field(name="__typename")
    """`User` or `Agent`."""


class Viewer(Result, frozen=True):
    actor: Identity
    acting_for: ActorRef | None
    organization: ScopeRef
    environment: str


class KeyDetails(TypedDict, total=False):
    name: str | None
    expires_at: datetime | None


VIEWER = Operation("query { viewer {...} }", Viewer)
LIST = paged(
    "actor(handle: $actor) { keys($page) {...} }", Page[Key], "user or agent", actor="String!"
)
CREATE = Mutation("keyCreate", NewKey)
UPDATE = Mutation("keyUpdate.key", Key)
# A key that has just revoked itself can read nothing more.
REVOKE = Mutation("keyRevoke.key", Ref)


class KeyCalls:
    @call
    def whoami(self) -> Plan[Viewer]:
        """The actor, organization and environment of this key."""
        return VIEWER()

    @listing
    def keys(self, actor: str) -> Pages[Key]:
        """Every key that was issued in an actor's name."""
        return Pages(LIST, {"actor": actor})

    @call
    def create_key(
        self, actor: str, environment: Environment = "PRODUCTION", **details: Unpack[KeyDetails]
    ) -> Plan[NewKey]:
        """Issue a key. Its secret is shown this once."""
        return CREATE(actor=actor, environment=environment, **details)

    @call
    def update_key(self, id: str, **changes: Unpack[KeyDetails]) -> Plan[Key]:
        """What is left out stays, and None clears."""
        return UPDATE(id=id, **changes)

    @call
    def revoke_key(self, id: str) -> Plan[Ref]:
        """Stop a key for good, from the next request on."""
        return REVOKE(id=id)
