"""DLP over every text of an item."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import orjson

from worklore.access import PLATFORM, Scope
from worklore.core.errors import within
from worklore.graph import WriteTx
from worklore.knowledge.models import Draft
from worklore.policy import Policy, dlp
from worklore.policy.dlp import DlpAction, Rules

_NAMES = {"key": "key", "session": "session", "run_key": "runKey", "document": "document"}
_PROSE = ("text", "source", "thread")
_QUICK_CHARACTERS = 20_000
"""Scanning this much costs less than starting the transaction over."""


class Case(NamedTuple):
    draft: Draft
    rules: Rules
    before: Draft | None = None
    """What it revises. Only what differs from that is scanned."""
    field: str = ""


class Screened(NamedTuple):
    draft: Draft
    """As it may be stored."""
    needs_review: bool


def rules_at(scope: Scope, policy: Policy) -> Rules:
    return policy.dlp_rules.blocking_everything if scope.id == PLATFORM else policy.dlp_rules


def screen_all(tx: WriteTx, cases: Sequence[Case]) -> list[Screened]:
    size = sum(len(c.draft.text) + len(c.draft.metadata or "") + 200 for c in cases)
    return _screen_each(cases) if size <= _QUICK_CHARACTERS else tx.outside(_screen_each, cases)


def _screen_each(cases: Sequence[Case]) -> list[Screened]:
    return [screen(case) for case in cases]


def screen(case: Case) -> Screened:
    """Raises `PolicyViolation` for what is blocked."""
    draft, rules, before, _ = case
    changes: dict[str, Any] = {}
    actions: set[DlpAction] = set()

    def given(name: str) -> Any:
        value = getattr(draft, name)
        return None if before and getattr(before, name) == value else value

    def passed(scanned: dlp.Scan[Any], field: str, *, name: bool = False) -> Any:
        if not scanned.findings:
            return scanned.redacted
        actions.add(scanned.action)
        with within(case.field):
            return dlp.enforce(
                scanned, field, reviewable=not draft.partition.owner, redactable=not name
            )

    for name in _PROSE:
        if text := given(name):
            changes[name] = passed(dlp.scan(text, rules), name)
    # With a marker in it, one name would stand for many, and their items would merge.
    for name, field in _NAMES.items():
        if text := given(name):
            passed(dlp.scan(text, rules), field, name=True)
    if tags := given("tags"):
        kept = (passed(dlp.scan(tag, rules), f"tags[{at}]") for at, tag in enumerate(tags))
        changes["tags"] = tuple(dict.fromkeys(kept))
    if (metadata := given("metadata")) and (
        scanned := dlp.scan_json(orjson.loads(metadata), rules)
    ).findings:
        value = passed(scanned, "metadata")
        changes["metadata"] = orjson.dumps(value, option=orjson.OPT_SORT_KEYS).decode()
    return Screened(replace(draft, **changes) if actions else draft, DlpAction.APPROVE in actions)


def screen_note(
    note: str | None, rules: Rules, field: str, *, reviewable: bool = True
) -> str | None:
    """A reason or a note, as it may be stored."""
    return note and dlp.enforce(dlp.scan(note, rules), field, reviewable=reviewable)
