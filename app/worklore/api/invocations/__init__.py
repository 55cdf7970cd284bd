"""Agents at work."""

import strawberry

from worklore.api.invocations.approvals import ApprovalMutations, ApprovalQueries
from worklore.api.invocations.context import ContextQueries
from worklore.api.invocations.permissions import PermissionMutations, PermissionQueries
from worklore.api.invocations.types import OpenInvocationQueries
from worklore.api.invocations.writes import WorkMutations


@strawberry.type
class InvocationQueries(ApprovalQueries, ContextQueries, OpenInvocationQueries, PermissionQueries):
    pass


@strawberry.type
class InvocationMutations(ApprovalMutations, PermissionMutations, WorkMutations):
    pass
