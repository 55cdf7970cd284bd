"""Single sign-on. To use a token, pass it wherever a key goes."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict

from worklore.client.calls.keys import Environment, Key
from worklore.client.methods import call
from worklore.client.operations import Mutation, Operation, Plan
from worklore.client.results import Result


class TokenAudience(Result, frozen=True):
    name: str
    environment: str
    explorer: bool


class SingleSignOn(Result, frozen=True):
    issuer: str
    audiences: list[TokenAudience]
    keys_forbidden: bool


class SignOnStatus(Result, frozen=True):
    single_sign_on: SingleSignOn | None
    allowed_issuers: list[str]


class Revoked(Result, frozen=True):
    revoked: int


class Permitted(Result, frozen=True):
    organization_id: str


class NewAudience(TypedDict):
    name: str
    environment: NotRequired[Environment]
    explorer: NotRequired[bool]


STATUS = Operation("query {...}", SignOnStatus)
SET = Mutation("singleSignOnSet.singleSignOn", SingleSignOn, repeatable=True)
REMOVE = Operation("mutation { singleSignOnRemove {...} }", Revoked)
LINK = Mutation("userLink.key", Key, repeatable=True)
FORBID = Operation("mutation { keysForbid {...} }", Revoked)
PERMIT = Mutation("keysPermit", Permitted)


class SignOnCalls:
    @call
    def sign_on(self) -> Plan[SignOnStatus]:
        """This organization's single sign-on, and the issuers that it may choose from."""
        return STATUS()

    @call
    def set_sign_on(self, issuer: str, audiences: Sequence[NewAudience]) -> Plan[SingleSignOn]:
        """Accept an issuer's tokens for just these audiences. A new issuer revokes every link."""
        return SET(issuer=issuer, audiences=list(audiences))

    @call
    def remove_sign_on(self) -> Plan[Revoked]:
        """Stop accepting tokens, and revoke every link."""
        return REMOVE()

    @call
    def link_user(
        self, user: str, subject: str, environment: Environment = "PRODUCTION"
    ) -> Plan[Key]:
        """Let a subject's tokens act as a member. `revoke_key` ends the link."""
        return LINK(user=user, subject=subject, environment=environment)

    @call
    def forbid_keys(self) -> Plan[Revoked]:
        """Revoke every person's keys, and allow no new ones. Only the operator can undo it."""
        return FORBID()

    @call
    def permit_keys(self, organization: str) -> Plan[Permitted]:
        """For the operator: let an organization give people keys again."""
        return PERMIT(organization=organization)
