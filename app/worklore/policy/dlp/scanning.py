"""Scanning a text or a JSON value, and refusing what is blocked."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from operator import attrgetter
from typing import Any, Generic, NamedTuple, TypeVar

from worklore.core.errors import PolicyViolation
from worklore.policy.dlp.folding import Unfolder, fold
from worklore.policy.dlp.models import DataClass, DlpAction, Finding, strictest
from worklore.policy.dlp.rules import Rules

T = TypeVar("T")

_KEY_CHARACTERS = 64
_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_DESCRIPTIONS = {
    DataClass.CREDENTIALS: "a credential",
    DataClass.PAYMENT_CARDS: "a payment card number",
    DataClass.NATIONAL_IDS: "a national id",
    DataClass.BANK_ACCOUNTS: "a bank account",
    DataClass.EMAILS: "an email address",
    DataClass.PHONES: "a phone number",
    DataClass.CUSTOM: "a match of a custom pattern",
}


class Scan(NamedTuple, Generic[T]):
    redacted: T
    """With a marker for whatever is redacted or blocked. What needs approval stays, to be read."""
    findings: Sequence[Finding] = ()
    action: DlpAction = DlpAction.ALLOW
    """The strictest among the findings."""


def scan(text: str, rules: Rules) -> Scan[str]:
    if not (findings := _find(text, rules, "")):
        return Scan(text)
    return Scan(_redact(text, findings), findings, strictest(f.action for f in findings))


def scan_json(value: Any, rules: Rules, called: str = "") -> Scan[Any]:
    """Keys, strings and numbers, of a value whose depth has been checked. It is not changed.

    A key says what its value is, as the words before it would in a sentence, and `called` says
    that of the whole. A redacted number becomes a string.
    """
    walk = _Walk(rules)
    redacted = walk.visit(value, "", called and _label(called))
    return Scan(redacted, walk.findings, strictest(f.action for f in walk.findings))


def enforce(scanned: Scan[T], field: str, *, reviewable: bool = True, redactable: bool = True) -> T:
    """What may be stored, or `PolicyViolation`. An action that cannot be taken is a refusal."""
    verdicts = {DlpAction.BLOCK: "blocks"}
    if not reviewable:
        verdicts[DlpAction.APPROVE] = "allows only where a reviewer can approve it"
    if not redactable:
        verdicts[DlpAction.REDACT] = "redacts, and a name cannot be redacted"
    action = strictest(f.action for f in scanned.findings if f.action in verdicts)
    if not (verdict := verdicts.get(action)):
        return scanned.redacted
    found = next(finding for finding in scanned.findings if finding.action is action)
    raise PolicyViolation(
        f"Holds {_DESCRIPTIONS[found.data_class]} ({found.name}) at characters {found.start} to "
        f"{found.end}, which policy {verdict}. Remove it, or ask an admin about the DLP settings.",
        field=field + found.path,
        dataClass=found.data_class.value,
        start=found.start,
        end=found.end,
        **({"pattern": found.pattern} if found.pattern else {}),
    )


def _find(text: str, rules: Rules, label: str) -> list[Finding]:
    if not (found := dict.fromkeys(rules.find(fold(text), label))):
        return []
    unfold = Unfolder(text)
    findings: list[Finding] = []
    reached: dict[tuple[str, DlpAction], int] = {}
    for finding in sorted(found, key=lambda f: (f.start, -f.end, f.name)):
        rule = finding.name, finding.action
        if finding.end > reached.get(rule, 0):  # else a second detector saw the same thing
            reached[rule] = finding.end
            start, end = unfold(finding.start, finding.end)
            findings.append(finding._replace(start=start, end=end))
    return findings


def _redact(text: str, findings: Sequence[Finding], *, everything: bool = False) -> str:
    pieces, done = [], 0
    for finding in sorted(findings, key=attrgetter("start")):
        if everything or finding.action is not DlpAction.APPROVE:
            if finding.start >= done:
                pieces += [text[done : finding.start], f"[REDACTED:{finding.name}]"]
            done = max(done, finding.end)
    return "".join([*pieces, text[done:]])


class _Walk:
    def __init__(self, rules: Rules) -> None:
        self.findings: list[Finding] = []
        self._find = cache(lambda text, label: _find(text, rules, label))  # keys repeat

    def visit(self, value: Any, path: str, label: str) -> Any:
        if isinstance(value, dict):
            return self._object(value, path)
        if isinstance(value, list | tuple):
            return [self.visit(each, f"{path}[{at}]", label) for at, each in enumerate(value)]
        if value is None or isinstance(value, bool):
            return value
        text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
        if not (found := self._find(text, label)):
            return value
        redacted = self._note(text, found, path)
        return value if redacted == text else redacted

    def _object(self, value: dict[str, Any], path: str) -> dict[str, Any]:
        redacted: dict[str, Any] = {}
        repeats: Counter[str] = Counter()
        for key, child in value.items():
            found = self._find(key, "")
            shown = _redact(key, found, everything=True) if found else key
            inner = f"{path}.{shown[:_KEY_CHARACTERS]}"
            name = marked = self._note(key, found, inner) if found else key
            while name != key and (name in redacted or name in value):
                repeats[marked] += 1
                name = f"{marked} {repeats[marked] + 1}"
            # Headers and form fields often come as {"name": ..., "value": ...}.
            called = value.get("name", value.get("key")) if key == "value" else None
            label = _label(called if isinstance(called, str) else shown)
            redacted[name] = self.visit(child, inner, label)
        return redacted

    def _note(self, text: str, found: Sequence[Finding], path: str) -> str:
        self.findings += (finding._replace(path=path) for finding in found)
        return _redact(text, found)


def _label(key: str) -> str:
    return f"{_HUMP.sub('_', fold(key[-_KEY_CHARACTERS:]))}: "
