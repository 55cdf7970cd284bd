"""LangGraph's conditions on values and on namespaces."""

import operator
from collections.abc import Mapping
from typing import Any

from langgraph.store.base import MatchCondition

from worklore.integrations.langgraph.routes import Namespace

_EQUALITIES = {"$eq": operator.eq, "$ne": operator.ne}
_ORDERINGS = {"$gt": operator.gt, "$gte": operator.ge, "$lt": operator.lt, "$lte": operator.le}


def matches(value: Mapping[str, Any], filter: Mapping[str, Any] | None) -> bool:
    return all(_fits(value.get(name), wanted) for name, wanted in (filter or {}).items())


def _fits(found: Any, wanted: Any) -> bool:
    if isinstance(wanted, dict):
        if any(name.startswith("$") for name in wanted):
            return all(_compare(found, name, bound) for name, bound in wanted.items())
        return isinstance(found, dict) and matches(found, wanted)
    if isinstance(wanted, list | tuple):
        return (
            isinstance(found, list) and len(found) == len(wanted) and all(map(_fits, found, wanted))
        )
    return bool(found == wanted)


def _compare(found: Any, name: str, bound: Any) -> bool:
    if name in _EQUALITIES:
        return bool(_EQUALITIES[name](found, bound))
    if name not in _ORDERINGS:
        raise ValueError(f"{name} is none of {', '.join(_EQUALITIES | _ORDERINGS)}.")
    limit = float(bound)
    try:
        return bool(_ORDERINGS[name](float(found), limit))
    except (TypeError, ValueError):
        return False


def satisfies(namespace: Namespace, condition: MatchCondition) -> bool:
    size = len(condition.path)
    start = 0 if condition.match_type == "prefix" else len(namespace) - size
    pairs = zip(condition.path, namespace[start:], strict=False)
    return size <= len(namespace) and all(wanted in ("*", label) for wanted, label in pairs)
