"""The items and queries that every system is given."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, count, cycle, islice
from pathlib import Path
from typing import Any

from benchmarks import data
from benchmarks.peers.protocol import Item, Scope

_CHAIN = ("acme", "division", "department", "unit", "group", "team", "desk")
VIEW = tuple(Scope(path) for path in accumulate(_CHAIN, "{}/{}".format))
SIBLING = Scope(f"{VIEW[-2].path}/secrets")


@dataclass(frozen=True)
class Size:
    items: int  # visible to the caller
    queries: int  # timed one after another
    seconds: float  # of concurrent clients
    conversations: int | None  # the first so many of LoCoMo; None for all
    turns: int | None = None  # the first so many of each
    rounds: int = 10  # that share the queries and the seconds
    answers: int = 8  # the fewest that each concurrent client waits for in a round
    patience: float = 20  # the seconds that the machine gets to fall idle before a turn


SIZES = {
    "smoke": Size(
        140, queries=20, seconds=1, conversations=1, turns=60, rounds=2, answers=1, patience=0
    ),
    "standard": Size(5_000, queries=600, seconds=10, conversations=2),
    "whole": Size(5_000, queries=1_000, seconds=30, conversations=None),
}


@dataclass(frozen=True)
class Question:
    text: str
    scope: Scope
    evidence: frozenset[str]


@dataclass(frozen=True)
class Workload:
    size: Size
    conversations: dict[Scope, list[Item]]
    questions: list[Question]
    visible: dict[Scope, list[Item]]
    decoys: list[Item]
    timed: list[str]
    stems: list[str]

    @property
    def scopes(self) -> list[Scope]:
        return [Scope("locomo"), *self.conversations, *VIEW, SIBLING]

    def more_queries(self) -> Iterator[str]:
        """Endless, for the concurrent clients. None is among the timed ones or the questions."""
        return map("{} [{}]".format, cycle(self.stems), count())

    def describe(self) -> str:
        turns = sum(map(len, self.conversations.values()))
        return (
            f"{self.size.items:,} visible items over {len(VIEW)} scopes, and "
            f"{turns + len(self.decoys):,} hidden; {len(self.timed):,} timed queries in "
            f"{self.size.rounds} rounds. "
            f"LoCoMo: {len(self.questions):,} questions on {turns:,} turns."
        )


def build(folder: Path, size: Size) -> Workload:
    collections = list(data.locomo(folder))
    conversations, questions = {}, []
    for number, collection in enumerate(collections[: size.conversations]):
        scope = Scope(f"locomo/conversation{number}")
        turns = enumerate(collection.items[: size.turns])
        items = conversations[scope] = [_item(f"{scope.name}-{at}", turn) for at, turn in turns]
        questions += [
            Question(text, scope, frozenset(items[at].id for at in right))
            for text, right in collection.questions
            if max(right) < len(items)
        ]

    every_turn = [turn for collection in collections for turn in collection.items]
    visible: dict[Scope, list[Item]] = {scope: [] for scope in VIEW}
    for number, turn in enumerate(islice(cycle(every_turn), size.items)):
        numbered = turn | {"text": f"{turn['text']} ({number})"}
        visible[VIEW[number * len(VIEW) // size.items]].append(_item(f"item-{number}", numbered))

    stems = list(dict.fromkeys(text for one in collections for text, _ in one.questions))
    asked = {question.text for question in questions}
    timed = [stem for stem in stems if stem not in asked][: size.queries]
    timed += map("{} ({})".format, cycle(stems), range(size.queries - len(timed)))
    # A decoy is a timed query word for word, so a system that looks beyond the view ranks it first.
    decoys = [
        _item(f"decoy-{number}", every_turn[number] | {"text": query})
        for number, query in enumerate(timed)
    ]
    return Workload(size, conversations, questions, visible, decoys, timed, stems)


def _item(id: str, turn: dict[str, Any]) -> Item:
    return Item(id, turn["text"], turn["thread"], turn["observedAt"])
