"""Adding and changing users and agents."""

import strawberry

from worklore import access
from worklore.access import ScopeLevel, WriteScope
from worklore.api.actors import Agent, User
from worklore.api.base import given
from worklore.api.context import Info
from worklore.api.privacy import PrivacyMutations
from worklore.core.values import parse
from worklore.invocations import settings


@given
class UserCreateInput:
    """A new member."""

    handle: str
    """Unique in the organization, across users and agents. Case counts."""
    name: str | None
    """Their name for people."""


@given
class UserUpdateInput:
    """Changes to a user. What is left out stays."""

    user: str
    """The user, by handle or id."""
    handle: str | None
    """A new handle."""
    name: str | None
    """A new name."""
    guest: bool | None
    """False makes a guest a member, who keeps their private items."""


@given
class AgentSettings:
    definition: str | None
    """Its role and instructions, up to 64 kB. Empty for none."""
    model: str | None
    """The model that it works with, such as `openai:gpt-5`. Empty for its scope's default."""
    recall_budget: int | None
    """The token budget of its recalls and contexts when they name none."""
    inherited_levels: list[ScopeLevel] | None
    """The levels whose shared knowledge it is told: all, at first. Guidelines always apply."""


@given
class AgentCreateInput(AgentSettings):
    """A new agent."""

    handle: str
    """Unique in the organization, across users and agents. Case counts."""
    name: str | None
    """Its name for people."""
    home: str
    """The scope that it lives in, by path or id."""
    write_scopes: list[WriteScope] = strawberry.field(
        default_factory=lambda: [
            WriteScope.SESSION,
            WriteScope.RUN,
            WriteScope.USER,
            WriteScope.AGENT,
        ]
    )
    """The sorts of write that it may make. Needs ADMIN on the widest scope that they reach."""
    default_write_scope: WriteScope = WriteScope.AGENT
    """Where a write lands that does not say. Never ORGANIZATION."""
    acts_for_users: bool = False
    """Whether it may act for any user that it names. Needs ADMIN on the organization."""


@given
class AgentUpdateInput(AgentSettings):
    """Changes to an agent. What is left out stays."""

    agent: str
    """The agent, by handle or id."""
    handle: str | None
    """A new handle."""
    name: str | None
    """A new name."""
    home: str | None
    """A new home. What it wrote stays where it is."""
    write_scopes: list[WriteScope] | None
    """Replaces its write scopes."""
    default_write_scope: WriteScope | None
    """A new default write scope."""
    acts_for_users: bool | None
    """Whether it may act for users."""


@strawberry.type
class UserCreatePayload:
    """The result of `userCreate`."""

    user: User
    """The new member, who has no role or key yet."""


@strawberry.type
class UserUpdatePayload:
    """The result of `userUpdate`."""

    user: User
    """The user as they are now."""


@strawberry.type
class AgentCreatePayload:
    """The result of `agentCreate`."""

    agent: Agent
    """The new agent, which has no key yet."""


@strawberry.type
class AgentUpdatePayload:
    """The result of `agentUpdate`."""

    agent: Agent
    """The agent as it is now."""


@strawberry.type
class ActorMutations(PrivacyMutations):
    @strawberry.mutation
    async def user_create(self, info: Info, input: UserCreateInput) -> UserCreatePayload | None:
        """Add a member. Needs ADMIN on some scope."""
        user = await info.context.write(settings.create_user, parse(access.NewUser, input))
        return UserCreatePayload(user=User.of(user))

    @strawberry.mutation
    async def user_update(self, info: Info, input: UserUpdateInput) -> UserUpdatePayload | None:
        """Change a user. Needs ADMIN over all of their roles."""
        user = await info.context.write(settings.update_user, parse(access.UserChange, input))
        return UserUpdatePayload(user=User.of(user))

    @strawberry.mutation
    async def agent_create(self, info: Info, input: AgentCreateInput) -> AgentCreatePayload | None:
        """Add an agent. Needs ADMIN on its home."""
        agent = await info.context.write(settings.create_agent, parse(access.NewAgent, input))
        return AgentCreatePayload(agent=Agent.of(agent))

    @strawberry.mutation
    async def agent_update(self, info: Info, input: AgentUpdateInput) -> AgentUpdatePayload | None:
        """Change an agent. Needs ADMIN over all that it may do, before and after."""
        agent = await info.context.write(settings.update_agent, parse(access.AgentChange, input))
        return AgentUpdatePayload(agent=Agent.of(agent))
