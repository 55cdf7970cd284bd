"""From a key to a caller, and from a caller to what reaches it where it stands."""

import hashlib
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from worklore import audit
from worklore.access import rules
from worklore.access.actors import insert_actor
from worklore.access.lookup import organization_of
from worklore.access.models import Actor, Caller, Environment, Scope, Standpoint, TokenAudience
from worklore.access.statements import IDENTIFY, IdentifyParams, Identity
from worklore.core.errors import Forbidden, InvalidInput, NotFound, Unauthenticated, within
from worklore.core.ids import new_id, prefix_of
from worklore.core.values import Handle, Value, parse
from worklore.graph import Tx, WriteTx

USER_HEADER = "Worklore-User"
EXPIRED = "This token has expired. Sign in again."


@dataclass(frozen=True, slots=True)
class Token:
    """What a bearer token said, once `sso` has verified it."""

    issuer: str
    subject: str
    audience: TokenAudience
    expires_at: datetime


@dataclass(frozen=True, slots=True)
class Credentials:
    hash: str
    user: str | None = None
    token: Token | None = None

    @classmethod
    def of(cls, secret: str, user: str | None = None) -> "Credentials":
        # A secret is 256 random bits, so a fast hash protects it as well as a slow one.
        return cls(hashlib.sha256(secret.encode()).hexdigest(), user)

    @classmethod
    def of_token(cls, token: Token, user: str | None = None) -> "Credentials":
        to = token.audience
        hash = link_hash(to.organization, to.environment, token.issuer, token.subject)
        return cls(hash, user, token)


def link_hash(organization: str, environment: Environment, issuer: str, subject: str) -> str:
    """What goes into it is no secret, so the prefix keeps it apart from every secret's hash."""
    named = f"{organization} {environment} {issuer} {subject}"
    return f"link:{hashlib.sha256(named.encode()).hexdigest()}"


class _Guest(Value):
    handle: Handle


def identify(tx: Tx, credentials: Credentials) -> Caller:
    return _read(tx, credentials)[0]


def identify_writer(tx: WriteTx, credentials: Credentials) -> Caller:
    """Like `identify`, but a guest comes to exist with the first write made for them."""
    caller = identify(tx, credentials)
    if caller.newcomer and caller.represented:
        insert_actor(tx, caller.represented)
        where = organization_of(tx, caller)
        audit.record(tx, caller, "guest.create", where, *caller.selves[1:], every_environment=True)
    return caller


def stand(tx: Tx, credentials: Credentials, scope: str | None, agent: str | None) -> Standpoint:
    """Identify the caller and place it in `scope`, or see that scope as `agent` would."""
    caller, found = _read(tx, credentials, stand=True, scope=scope, agent=agent)
    previewed = found.actors[2]
    if agent is not None and not (
        previewed and previewed.is_agent and rules.may_see_actor(caller, previewed)
    ):
        raise NotFound("agent", field="agent")
    if scope is None and not found.path:
        raise InvalidInput("Name the scope to stand in, such as acme/finance.", field="scope")
    if not found.path or not rules.may_stand(caller, found.path[0]):
        raise NotFound("scope", field="scope")

    viewer = _preview(caller, previewed, found.path[0]) if previewed else caller
    scopes = {scope.id: scope for scope in found.path}
    revisions = {
        partition: revision
        for partition, revision in found.revisions
        if rules.addresses(partition, viewer)
        and rules.may_read(caller, partition, scopes[partition.scope], previewed)
    }
    return Standpoint.model_construct(
        caller=caller, path=found.path, revisions=revisions, viewer=viewer.actor
    )


def _preview(caller: Caller, agent: Actor, scope: Scope) -> Caller:
    if agent.id == caller.actor.id:
        return caller
    if not any(rules.oversees(caller, site.lineage) for site in (scope, agent.home) if site):
        raise Forbidden(f"To preview an agent you need REVIEWER on {scope.path}.", field="agent")
    viewer = caller.model_copy(update={"actor": agent, "represented": None})
    if not rules.may_stand(viewer, scope):
        raise InvalidInput(
            "That agent cannot stand there. Leave it out for its home.", field="scope"
        )
    return viewer


def _read(tx: Tx, credentials: Credentials, **place: Any) -> tuple[Caller, Identity]:
    token = credentials.token
    params = IdentifyParams(
        hash=credentials.hash,
        now=tx.now(),
        user=credentials.user,
        audience=token.audience.address if token else None,
        **place,
    )
    if token and token.expires_at <= params.now:
        raise Unauthenticated(EXPIRED)
    found = tx.first(IDENTIFY, params)
    if found is None and token:
        raise Unauthenticated(
            f"This token leads to no active member in {token.audience.environment}. Ask an admin "
            f"to link your subject: {token.subject}"
        )
    if found is None:
        raise Unauthenticated(
            "This key is unknown, expired or revoked, or its actor is deactivated. Ask an admin."
        )
    actor, user, _ = found.actors
    represented = None if params.user is None else _represented(actor, user, params)
    caller = Caller(
        key=found.key,
        environment=found.environment,
        actor=actor,
        represented=represented,
        newcomer=represented is not user,
        epoch=found.epoch,
        erasing=found.erasing,
        until=token.expires_at if token else None,
    )
    return caller, found


def _represented(agent: Actor, user: Actor | None, params: IdentifyParams) -> Actor:
    if not agent.acts_for_users:
        raise Forbidden("Only an agent with actsForUsers may send it.", field=USER_HEADER)
    if user and user.organization == agent.organization:
        if user.is_agent:
            raise InvalidInput("That is an agent. Name a user.", field=USER_HEADER)
        if user.deactivated_at:
            raise Forbidden(
                "That user is deactivated or being erased, so nobody acts for them. Ask an admin.",
                field=USER_HEADER,
            )
        return user
    if prefix_of(params.user or ""):
        raise NotFound("user", field=USER_HEADER)
    with within(USER_HEADER):
        handle = parse(_Guest, {"handle": params.user}).handle
    return Actor(
        id=new_id("user"),
        organization=agent.organization,
        handle=handle,
        guest=True,
        created_at=params.now,
    )
