"""A policy's DLP settings, compiled."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from typing import Any

import re2

from worklore.policy.dlp import cards, credentials, custom, national_ids, personal
from worklore.policy.dlp.detector import Detector
from worklore.policy.dlp.models import DataClass, DlpAction, DlpActions, DlpPattern, Finding

_DETECTORS: Mapping[DataClass, Sequence[Detector]] = {
    DataClass.CREDENTIALS: credentials.DETECTORS,
    DataClass.PAYMENT_CARDS: cards.DETECTORS,
    DataClass.NATIONAL_IDS: national_ids.DETECTORS,
    DataClass.BANK_ACCOUNTS: personal.BANK_ACCOUNTS,
    DataClass.EMAILS: personal.EMAILS,
    DataClass.PHONES: personal.PHONES,
}


class Rules:
    """Safe to share between threads. What is allowed is not looked for."""

    def __init__(self, actions: DlpActions, patterns: tuple[DlpPattern, ...]) -> None:
        self._actions, self._patterns = actions, patterns
        every = {DataClass(name.upper()): action for name, action in actions}
        self._watched = {kind: act for kind, act in every.items() if act is not DlpAction.ALLOW}
        self._sieve, self._detectors = _sieve(tuple(self._watched))
        self._custom = [
            (own, custom.compiled(own.pattern))
            for own in patterns
            if own.action is not DlpAction.ALLOW
        ]

    @cached_property
    def redacting(self) -> "Rules":
        """For a record that must be kept, and cannot wait: a trace or an imported workflow."""
        return self._with({DlpAction.APPROVE, DlpAction.BLOCK}, DlpAction.REDACT)

    @cached_property
    def blocking_everything(self) -> "Rules":
        """For what leaves the tenant: every class and every pattern, whatever its action."""
        return self._with(set(DlpAction), DlpAction.BLOCK)

    def _with(self, old: set[DlpAction], new: DlpAction) -> "Rules":
        actions = {name: new for name, action in self._actions if action in old}
        patterns = (
            own.model_copy(update={"action": new}) if own.action in old else own
            for own in self._patterns
        )
        return Rules(self._actions.model_copy(update=actions), tuple(patterns))

    def find(self, text: str, label: str) -> Iterator[Finding]:
        """In folded text. The built-in detectors read `label` as if it stood just before."""
        labelled, shift = label + text, len(label)
        for hit in self._sieve.Match(labelled) or ():
            kind, program, detector = self._detectors[hit]
            for start, end in detector.spans(program, labelled):
                if end > shift:
                    yield Finding(kind, self._watched[kind], max(0, start - shift), end - shift)
        for own, program in self._custom:
            for start, end in custom.matches(program, text):
                yield Finding(DataClass.CUSTOM, own.action, start, end, own.name)


@lru_cache(maxsize=1024)
def rules_for(actions: DlpActions, patterns: tuple[DlpPattern, ...] = ()) -> Rules:
    return Rules(actions, patterns)


@cache
def _sieve(kinds: tuple[DataClass, ...]) -> tuple[Any, list[tuple[DataClass, Any, Detector]]]:
    """One pass over a text says which detectors are worth running. For most texts, none is."""
    detectors = [(kind, re2.compile(d.pattern), d) for kind in kinds for d in _DETECTORS[kind]]
    sieve = re2.Set.SearchSet()
    for _, _, detector in detectors:
        sieve.Add(detector.pattern)
    sieve.Compile()
    return sieve, detectors
