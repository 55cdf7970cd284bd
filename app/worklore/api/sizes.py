"""Keeping one large request, or one large answer, from holding up or exhausting the process.

All tenants share the event loop. So what cannot be interrupted is measured before it starts, and
what takes long in Python goes to a thread.
"""

from typing import Any

import graphql
import numpy as np
import orjson

from worklore.core import limits
from worklore.core.errors import LimitExceeded
from worklore.workflows.limits import EDITS

_FEW_VALUES = 1_000
_LONG_LISTS = {"edits", "ours", "theirs"}
"""A workflow's changes. Every other list's own limit is within `LIST_MEMBERS`."""


def require_few_values(text: bytearray | str) -> None:
    """Parsed, a few bytes such as `[],` take thirty times their size, and nothing else runs."""
    if len(text) <= limits.BODY_VALUES:
        return
    data = text.encode(errors="replace") if isinstance(text, str) else text
    found = np.frombuffer(data.replace(b"\\\\", b"").replace(b'\\"', b""), np.uint8)
    leads_a_value = (found == ord(",")) | (found == ord("[")) | (found == ord("{"))
    in_a_string = np.logical_xor.accumulate(found == ord('"'))
    if np.count_nonzero(leads_a_value & ~in_a_string) > limits.BODY_VALUES:
        raise LimitExceeded(
            f"The request's JSON holds over {limits.BODY_VALUES:,} values. Use several requests."
        )


def is_bulky(variables: dict[str, Any]) -> bool:
    """Whether checking them against the schema would take more than a few milliseconds."""
    left = _FEW_VALUES
    pending: list[Any] = [variables]
    while pending:
        holder = pending.pop()
        if (left := left - len(holder)) < 0:
            return True
        values = holder.values() if isinstance(holder, dict) else holder
        pending += [value for value in values if isinstance(value, dict | list)]
    return False


def require_short_lists(value: Any, type: Any, field: str) -> None:
    """Each list's own limit applies only after graphql-core has checked every member of it."""
    type = graphql.get_nullable_type(type)
    if isinstance(type, graphql.GraphQLList):
        members = value if isinstance(value, list) else [value]
        if len(members) > (EDITS if field in _LONG_LISTS else limits.LIST_MEMBERS):
            raise LimitExceeded("is too long; split it into several requests.", field=field)
        if field not in _LONG_LISTS and not graphql.is_leaf_type(graphql.get_named_type(type)):
            for member in members:
                require_short_lists(member, type.of_type, field)
    elif isinstance(type, graphql.GraphQLInputObjectType) and isinstance(value, dict):
        for name, inner in value.items():
            if isinstance(inner, dict | list) and name in type.fields:
                require_short_lists(inner, type.fields[name].type, name)


class MeasuringExecutor(graphql.Executor[Any]):
    """Aliases and nested lists can repeat one long text a hundred thousand times."""

    size = 0

    def complete_leaf_value(self, kind: graphql.GraphQLLeafType, result: Any) -> Any:  # type: ignore[override]
        return self.measured(super().complete_leaf_value(kind, result))

    def measured(self, value: Any) -> Any:
        if isinstance(value, (dict, list)) and self.size <= limits.ANSWER_BYTES:
            self.grow(len(orjson.dumps(value)))
        else:
            self.grow(len(value) if isinstance(value, str) else 0)
        return value

    def grow(self, size: int) -> None:
        self.size += size
        if self.size > limits.ANSWER_BYTES:
            raise LimitExceeded(
                f"The answer is over {limits.ANSWER_BYTES:,} bytes. Lower `first`, or select less."
            )
