"""Reviews of runs move the confidence of what those runs were served."""

from collections.abc import Collection, Sequence

from worklore import access, index
from worklore.access import Caller, StoredPartition
from worklore.core.values import Input, Value
from worklore.graph import ByIds, Read, Write, WriteTx

BOUND = 0.25
"""No number of reviews moves confidence further than this, either way."""
DOUBT = 2
"""Neutral voices that are always counted, so that the first reviewer moves it only part way."""


class Voice(Input):
    """What one reviewer made of the runs that used one text."""

    reviewer: str
    supporting: int = 0
    contrary: int = 0

    @property
    def leaning(self) -> float:
        """From -1 to 1, however many runs there were: repetition adds nothing."""
        return (self.supporting - self.contrary) / (self.supporting + self.contrary)

    def after(self, supports: bool, instead_of: bool | None) -> "Voice":
        return Voice(
            reviewer=self.reviewer,
            supporting=max(0, self.supporting - (instead_of is True)) + supports,
            contrary=max(0, self.contrary - (instead_of is False)) + (not supports),
        )


class Standing(Value):
    id: str
    partition: StoredPartition
    since: int
    voices: Sequence[Voice]


class Moved(Input):
    id: str
    since: int
    voice: Voice
    outcome: float
    revision: int


class OutcomesParams(Input):
    rows: Sequence[Moved]


STANDINGS = Read("knowledge/standings", params=ByIds, row=Standing)
SET_OUTCOMES = Write("knowledge/set_outcomes", params=OutcomesParams, row=str)


def outcome_of(voices: Collection[Voice]) -> float:
    return round(BOUND * sum(voice.leaning for voice in voices) / (len(voices) + DOUBT), 6)


def count_review(
    tx: WriteTx, caller: Caller, versions: Sequence[str], supports: bool, instead_of: bool | None
) -> None:
    """Count the caller's review of a run that used `versions`, `instead_of` an earlier one.

    It moves only what the reviewer may read, which spares other people's private items, and only
    inside the reviewer's organization, since every tenant shares the platform's.
    """
    if not versions:
        return
    served = ByIds(ids=versions)
    readable = access.readable(tx, caller, {one.partition for one in tx.all(STANDINGS, served)})
    ours = (p for p, scope in readable.items() if scope.organization == caller.organization)
    revisions = index.advance(tx, ours)
    rows = []
    for item in tx.all(STANDINGS, served):  # again, now that they cannot change
        if item.partition in revisions:
            voices = {voice.reviewer: voice for voice in item.voices}
            own = voices.get(caller.actor_id) or Voice(reviewer=caller.actor_id)
            own = voices[caller.actor_id] = own.after(supports, instead_of)
            outcome, revision = outcome_of(voices.values()), revisions[item.partition]
            rows.append(
                Moved(id=item.id, since=item.since, voice=own, outcome=outcome, revision=revision)
            )
    tx.run(SET_OUTCOMES, OutcomesParams(rows=rows))
