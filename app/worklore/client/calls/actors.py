"""Users, agents and their roles."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, TypedDict, Unpack

from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Pages, Plan, paged
from worklore.client.results import ActorRef, Page, Result, ScopeRef

Role = Literal["READER", "WRITER", "REVIEWER", "ADMIN", "AUDITOR"]
AnyLevel = Literal["PLATFORM", "ORGANIZATION", "DEPARTMENT", "GROUP", "WORKSPACE"]
WriteScope = Literal[
    "SESSION",
    "RUN",
    "DOCUMENT",
    "USER",
    "AGENT",
    "WORKSPACE",
    "GROUP",
    "DEPARTMENT",
    "ORGANIZATION",
]


class User(Result, frozen=True):
    id: str
    handle: str
    name: str | None
    guest: bool
    created_at: datetime


class Agent(Result, frozen=True):
    id: str
    handle: str
    name: str | None
    home: ScopeRef | None
    write_scopes: list[str]
    default_write_scope: str
    acts_for_users: bool
    definition: str | None
    model: str | None
    recall_budget: int | None
    inherited_levels: list[str]
    created_at: datetime


class Grant(Result, frozen=True):
    actor: ActorRef
    role: str
    scope: ScopeRef | None


class UserChanges(TypedDict, total=False):
    handle: str
    name: str | None
    guest: bool


class AgentDetails(TypedDict, total=False):
    name: str | None
    write_scopes: Sequence[WriteScope]
    default_write_scope: WriteScope
    acts_for_users: bool
    definition: str | None
    model: str | None
    recall_budget: int | None
    inherited_levels: Sequence[AnyLevel]


class AgentChanges(AgentDetails, total=False):
    handle: str
    home: str


USERS = paged("users($page) {...}", Page[User])
GUESTS = paged("guests($page) {...}", Page[User])
CREATE_USER = Mutation("userCreate.user", User)
UPDATE_USER = Mutation("userUpdate.user", User)
DELETE_USER = Mutation("userDelete.id", str)
AGENTS = paged("agents($page) {...}", Page[Agent])
CREATE_AGENT = Mutation("agentCreate.agent", Agent)
UPDATE_AGENT = Mutation("agentUpdate.agent", Agent)
DELETE_AGENT = Mutation("agentDelete.id", str)
GRANTS_OF = paged(
    "actor(handle: $name) { grants($page) {...} }", Page[Grant], "user or agent", name="String!"
)
GRANTS_ON = paged(
    "scope(path: $name) { grants($page) {...} }", Page[Grant], "scope", name="String!"
)
GRANT = Mutation("roleGrant.scope", ScopeRef, repeatable=True)
REVOKE = Mutation("roleRevoke.scope", ScopeRef, input="RoleGrantInput")
SET_ROLE = Mutation("roleUpdate.scope", ScopeRef, input="RoleGrantInput", repeatable=True)


class ActorCalls:
    @listing
    def users(self, *, guests: bool = False) -> Pages[User]:
        """The organization's members, or else its guests, oldest first."""
        return Pages(GUESTS if guests else USERS)

    @call
    def create_user(self, handle: str, name: str | None = None) -> Plan[User]:
        """Add a member, who has no role or key yet."""
        return CREATE_USER(handle=handle, name=name)

    @call
    def update_user(self, user: str, **changes: Unpack[UserChanges]) -> Plan[User]:
        """What is left out stays. `guest=False` makes a guest a member."""
        return UPDATE_USER(user=user, **changes)

    @call
    def delete_user(self, user: str) -> Plan[str]:
        """Erase a user. It holds at once, and a job destroys their data. Returns their id."""
        return DELETE_USER(user=user)

    @listing
    def agents(self) -> Pages[Agent]:
        """The agents whose homes the caller may stand in, oldest first."""
        return Pages(AGENTS)

    @call
    def create_agent(self, handle: str, home: str, **details: Unpack[AgentDetails]) -> Plan[Agent]:
        """Add an agent, which has no key yet."""
        return CREATE_AGENT(handle=handle, home=home, **details)

    @call
    def update_agent(self, agent: str, **changes: Unpack[AgentChanges]) -> Plan[Agent]:
        """What is left out stays."""
        return UPDATE_AGENT(agent=agent, **changes)

    @call
    def delete_agent(self, agent: str) -> Plan[str]:
        """Erase an agent. It holds at once, and a job destroys its own items. Returns its id."""
        return DELETE_AGENT(agent=agent)

    @listing
    def roles_of(self, actor: str) -> Pages[Grant]:
        """The roles that a user or an agent holds."""
        return Pages(GRANTS_OF, {"name": actor})

    @listing
    def roles_on(self, scope: str) -> Pages[Grant]:
        """The roles that are granted on a scope itself."""
        return Pages(GRANTS_ON, {"name": scope})

    @call
    def grant_role(self, actor: str, role: Role, scope: str) -> Plan[ScopeRef]:
        """Add a role, which holds for the scope's whole subtree."""
        return GRANT(actor=actor, role=role, scope=scope)

    @call
    def set_role(self, actor: str, role: Role, scope: str) -> Plan[ScopeRef]:
        """Make this the actor's only role on the scope."""
        return SET_ROLE(actor=actor, role=role, scope=scope)

    @call
    def revoke_role(self, actor: str, role: Role, scope: str) -> Plan[ScopeRef]:
        """Take a role away, from the next request on."""
        return REVOKE(actor=actor, role=role, scope=scope)
