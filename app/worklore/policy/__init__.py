"""An organization's rules: set at its top, tightened beneath it, versioned and audited."""

from worklore.policy.changing import PolicyChange, ScopePolicy, histories, policies, set_policy
from worklore.policy.inheritance import along, at, governed, in_force, load_scopes, throughout
from worklore.policy.kinds import ApprovalRule, DaysByKind, KnowledgeKind, Writer
from worklore.policy.models import Capture, Policy, PolicyVersion

__all__ = [
    "ApprovalRule",
    "Capture",
    "DaysByKind",
    "KnowledgeKind",
    "Policy",
    "PolicyChange",
    "PolicyVersion",
    "ScopePolicy",
    "Writer",
    "along",
    "at",
    "governed",
    "histories",
    "in_force",
    "load_scopes",
    "policies",
    "set_policy",
    "throughout",
]
