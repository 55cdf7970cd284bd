"""The one way in for text that this package stores."""

from collections.abc import Sequence
from typing import Any

from worklore import access, policy
from worklore.access import Scope
from worklore.graph import Tx
from worklore.policy import dlp


def screened(tx: Tx, scope: str, text: str, field: str) -> str:
    """For what a person wrote, who can be told to write something else."""
    rules = policy.at(tx, access.load_scopes(tx, [scope])[scope]).dlp_rules
    return dlp.enforce(dlp.scan(text, rules), field, reviewable=False)


def masked(path: Sequence[Scope], value: Any) -> Any:
    """For what an agent is working on, which is never refused."""
    return dlp.scan_json(value, policy.along(path).policy.dlp_rules).redacted


def is_clean(path: Sequence[Scope], value: Any) -> bool:
    return dlp.scan_json(value, policy.along(path).policy.dlp_rules).action is dlp.DlpAction.ALLOW
