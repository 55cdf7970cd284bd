"""What access to the host can mend: lost keys, and vectors of a model that is being replaced."""

from worklore.recovery.alone import require_alone
from worklore.recovery.keys import (
    Recovered,
    Rotated,
    ensure_operator_key,
    is_operator_key,
    locked_out,
    recover_admin,
    rotate_operator_keys,
)
from worklore.recovery.reembedding import Reembedded, reembed

__all__ = [
    "Recovered",
    "Reembedded",
    "Rotated",
    "ensure_operator_key",
    "is_operator_key",
    "locked_out",
    "recover_admin",
    "reembed",
    "require_alone",
    "rotate_operator_keys",
]
