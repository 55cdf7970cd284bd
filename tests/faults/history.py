"""What the callers saw, and the promises that it must keep. Nothing here knows the server.

A write leaves marks, which a read can find. One that was not acknowledged may have landed or not,
and may yet land, but only whole.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import count
from math import inf
from typing import NamedTuple


class Mark(NamedTuple):
    scope: str
    what: str


@dataclass
class Write:
    marks: frozenset[Mark]
    shelf: str | None
    """The tag by which readers ask for it. With none, only the final survey looks for it."""
    acknowledged: float = inf


@dataclass(frozen=True)
class Read:
    """All that one caller was given of one shelf in one scope."""

    scope: str
    shelf: str
    began: int
    found: frozenset[Mark]
    allowed: bool = True


@dataclass
class History:
    writes: list[Write] = field(default_factory=list)
    reads: list[Read] = field(default_factory=list)
    surprises: list[str] = field(default_factory=list)
    """Answers that no fault excuses, such as INTERNAL."""
    now: object = field(default_factory=lambda: count().__next__)

    def violations(self, survey):
        """By promise. `survey` holds every mark that is there in the end."""
        found = {
            "lost": list(self._lost(survey)),
            "half there": list(self._half_there(survey)),
            "stale": list(self._stale()),
            "crossed a boundary": list(self._crossed()),
            "surprising": self.surprises,
        }
        return {promise: cases for promise, cases in found.items() if cases}

    def _lost(self, survey):
        for write in self.writes:
            if write.acknowledged < inf:
                yield from write.marks - survey

    def _half_there(self, survey):
        for write in self.writes:
            if write.marks & survey:
                yield from write.marks - survey
        for read, _, marks in self._meetings():
            if marks & read.found:
                yield from marks - read.found

    def _stale(self):
        for read, write, marks in self._meetings():
            if write.acknowledged < read.began:
                yield from marks - read.found

    def _crossed(self):
        for read in self.reads:
            yield from (mark for mark in read.found if mark.scope != read.scope or not read.allowed)

    def _meetings(self):
        """Each read with each write that it asked for, and that write's marks in its scope."""
        shelved = defaultdict(list)
        for write in self.writes:
            for scope in {mark.scope for mark in write.marks}:
                marks = {mark for mark in write.marks if mark.scope == scope}
                shelved[scope, write.shelf].append((write, marks))
        for read in self.reads:
            if read.allowed:
                yield from ((read, *one) for one in shelved[read.scope, read.shelf])
