"""Agents at work: their context, their tools and the limits on both."""

from worklore.invocations.authorizing import authorize, decide
from worklore.invocations.context import Context, ContextRequest, NewInvocation, assemble
from worklore.invocations.ending import SWEEP, erase, finish, sweep
from worklore.invocations.holding import opening
from worklore.invocations.lifecycle import cancel, pause, report, resume, start
from worklore.invocations.placing import forget_places
from worklore.invocations.reading import (
    decidable,
    get_approvals,
    get_invocations,
    list_approvals,
    list_invocations,
)
from worklore.invocations.settings import PermissionsChange, get_permissions, set_permissions

__all__ = [
    "SWEEP",
    "Context",
    "ContextRequest",
    "NewInvocation",
    "PermissionsChange",
    "assemble",
    "authorize",
    "cancel",
    "decidable",
    "decide",
    "erase",
    "finish",
    "forget_places",
    "get_approvals",
    "get_invocations",
    "get_permissions",
    "list_approvals",
    "list_invocations",
    "opening",
    "pause",
    "report",
    "resume",
    "set_permissions",
    "start",
    "sweep",
]
