"""What an admin lets an agent do."""

from typing import Annotated

import strawberry

from worklore import invocations
from worklore.access import Role
from worklore.api.base import Mirror, given, mirrors
from worklore.api.context import Info
from worklore.core.values import parse
from worklore.invocations import permissions
from worklore.invocations.permissions import Approver, ToolEffect


@strawberry.type
class ToolResources(Mirror[permissions.Resources]):
    """The resources that one argument may name."""

    argument: str
    """The argument. Dots lead into an object."""
    patterns: list[str]
    """`*` stands for part of one name, and `**` for anything."""


@strawberry.type
class ToolRule(Mirror[permissions.ToolRule]):
    """What happens to some calls of one tool."""

    id: strawberry.ID
    """What the audit log cites. Equal rules have equal ids."""
    tool: str
    """The tool's exact name."""
    effect: ToolEffect
    """What happens."""
    resources: list[ToolResources]
    """Conditions that must all hold. With none, it is for every call."""
    user_role: Role | None
    """It permits nothing unless the agent acts for a member with this role where it works."""
    approver: Approver | None
    """For ASK, who decides. By default a reviewer."""


@strawberry.type
class InvocationLimits(Mirror[permissions.Limits]):
    """The most that one invocation may spend, over all its resumptions."""

    turns: int
    """Replies of the model."""
    tool_calls: int
    """Calls, denied ones too."""
    tokens: int
    """Input and output together."""
    seconds: int
    """Working time. A pause does not count."""


@strawberry.type
class AgentPermissions(Mirror[permissions.Permissions]):
    """What an agent may do when it is invoked, in every environment."""

    limits: InvocationLimits
    """The limits on an ordinary invocation."""
    autonomous: bool
    """Whether it may work toward a goal on its own."""
    autonomous_limits: InvocationLimits
    """The limits on such work."""
    approval_minutes: int
    """How long there is to decide and use an approval."""

    @strawberry.field
    def tools(self) -> list[ToolRule]:
        """Its rules. A call that none permits is denied."""
        return mirrors(self.model.tools, ToolRule.of)


@given
class ToolResourcesInput:
    """The resources that one argument may name."""

    argument: str
    """The argument: a string, an integer or a list of them. Dots lead into an object."""
    patterns: list[str]
    """Up to 32. `*` stands for part of one name, and `**` for anything."""


@given
class ToolRuleInput:
    """What happens to some calls of one tool."""

    tool: str
    """The tool's exact name."""
    effect: ToolEffect
    """What happens."""
    resources: list[ToolResourcesInput] | None
    """Up to 8 conditions that must all hold. With none, it is for every call."""
    user_role: Role | None
    """Permit nothing unless the agent acts for a member with this role where it works."""
    approver: Approver | None
    """For ASK, who decides. By default a reviewer."""


@given
class InvocationLimitsInput:
    """The most that one invocation may spend. What is left out stays."""

    turns: int | None
    """Replies of the model, up to 1,000."""
    tool_calls: int | None
    """Calls, up to 1,000."""
    tokens: int | None
    """Input and output together."""
    seconds: int | None
    """Working time, up to a day."""


@given
class AgentPermissionsSetInput:
    """Changes to what an agent may do. What is left out stays."""

    agent: str
    """The agent, by handle or id."""
    tools: list[ToolRuleInput] | None
    """Replaces its rules. Up to 200."""
    limits: InvocationLimitsInput | None
    """The limits on an ordinary invocation."""
    autonomous: bool | None
    """Whether it may work toward a goal on its own. False also stops such work in progress."""
    autonomous_limits: InvocationLimitsInput | None
    """The limits on such work."""
    approval_minutes: int | None
    """How long there is to decide and use an approval, up to 30 days."""


@strawberry.type
class AgentPermissionsSetPayload:
    """The result of `agentPermissionsSet`."""

    permissions: AgentPermissions
    """As they are now."""


@strawberry.type
class PermissionQueries:
    @strawberry.field
    async def agent_permissions(
        self,
        info: Info,
        agent: Annotated[str, strawberry.argument(description="Its handle, or its id.")],
    ) -> AgentPermissions | None:
        """What an agent may do: shown to itself and to whoever oversees its home."""
        found = await info.context.load(invocations.get_permissions, agent)
        return AgentPermissions.of(found) if found else None


@strawberry.type
class PermissionMutations:
    @strawberry.mutation
    async def agent_permissions_set(
        self, info: Info, input: AgentPermissionsSetInput
    ) -> AgentPermissionsSetPayload | None:
        """Set an agent's tools, limits and autonomy, from its next call on. For a person with
        ADMIN over all that the agent may do."""
        change = parse(invocations.PermissionsChange, input)
        changed = await info.context.write(invocations.set_permissions, change)
        return AgentPermissionsSetPayload(permissions=AgentPermissions.of(changed))
