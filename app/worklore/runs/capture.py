"""What is kept of the text in runs and reviews."""

from typing import Any, TypeVar

import orjson

from worklore.access import Caller
from worklore.core.values import Value
from worklore.policy import Capture, Policy, dlp

V = TypeVar("V", bound=Value)

_JSON = {"input", "output", "arguments", "result", "correction"}
_CONTENT = {*_JSON, "failure", "detail"}
"""Fields that quote the work itself."""
_PLAIN = {"failure", "detail", "name", "model", "run_key", "step"}


def for_caller(policy: Policy, caller: Caller) -> Policy:
    """The content of a run outlives its session, and tells of the user that it was for."""
    user = caller.represented
    unwanted = user is not None and (user.opted_out or not policy.record_user_knowledge)
    if policy.capture is Capture.FULL and (policy.session_only or unwanted):
        return policy.model_copy(update={"capture": Capture.METADATA})
    return policy


def admit(policy: Policy, value: V) -> V:
    """A run or trace as it may be stored. DLP redacts, so that the record is kept."""
    rules = policy.dlp_rules.redacting
    changes: dict[str, object] = {}
    for name, field in value:
        if name in ("tools", "checks"):
            changes[name] = tuple(admit(policy, part) for part in field)
        elif type(field) is not str:  # a check's `result` is not text
            continue
        elif name in _CONTENT and policy.capture is not Capture.FULL:
            changes[name] = None
        elif name in _PLAIN:
            changes[name] = dlp.scan(field, rules).redacted
        elif name in _JSON and (scanned := dlp.scan_json(orjson.loads(field), rules)).findings:
            changes[name] = _text(scanned.redacted)
    return value.model_copy(update=changes)


def admit_review(
    policy: Policy, correction: str | None, note: str | None
) -> tuple[str | None, str | None]:
    """A reviewer can be told to write something else, so what DLP blocks is refused."""
    rules = policy.dlp_rules
    if correction and (scanned := dlp.scan_json(orjson.loads(correction), rules)).findings:
        correction = _text(dlp.enforce(scanned, "correction", reviewable=False))
    return correction, note and dlp.enforce(dlp.scan(note, rules), "note", reviewable=False)


def _text(value: Any) -> str:
    return orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()
