"""An organization's rules: set at its top, tightened beneath it, versioned and audited."""

from worklore.policy.changing import PolicyChange, ScopePolicy, histories, policies, set_policy
from worklore.policy.inheritance import along, at, in_force
from worklore.policy.models import Capture, Policy, PolicyVersion

__all__ = [
    "Capture",
    "Policy",
    "PolicyChange",
    "PolicyVersion",
    "ScopePolicy",
    "along",
    "at",
    "histories",
    "in_force",
    "policies",
    "set_policy",
]
