"""Public data sets, read from a folder that the caller names. None of them is in this project."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Collection:
    """The items of one scope, and questions with the positions of their right answers."""

    items: list[dict[str, Any]]
    questions: list[tuple[str, set[int]]]


def _read(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def locomo(folder: Path) -> Iterator[Collection]:
    """One memory a turn, with its session as the thread. Questions of categories 1 to 4."""
    for sample in _read(folder / "locomo" / "conversations.json"):
        conversation, items, positions = sample["conversation"], [], {}
        for session, turns in conversation.items():
            if not isinstance(turns, list):
                continue
            when = f"{conversation[f'{session}_date_time']} +0000"
            observed = datetime.strptime(when, "%I:%M %p on %d %B, %Y %z").isoformat()
            for turn in turns:
                text = f"{turn['speaker']}: {turn['text']} {turn.get('blip_caption', '')}".strip()
                positions[turn["dia_id"]] = len(items)
                items.append({"text": text, "thread": session, "observedAt": observed})
        asked = (qa for qa in sample["qa"] if qa["category"] <= 4)
        evidence = ((qa["question"], re.findall(r"D\d+:\d+", str(qa["evidence"]))) for qa in asked)
        answers = ((q, {positions[id] for id in ids if id in positions}) for q, ids in evidence)
        yield Collection(items, [(question, right) for question, right in answers if right])


def or_sharc(folder: Path) -> Iterator[Collection]:
    rules = _read(folder / "or-sharc" / "id2snippet.json")
    positions = {id: position for position, id in enumerate(rules)}
    lines = (folder / "or-sharc" / "dev.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [
        (f"{row['question']} {row['scenario']}", {positions[row["gold_snippet_id"]]})
        for row in map(json.loads, lines)
    ]
    yield Collection([{"text": text} for text in rules.values()], questions)


def prefeval(folder: Path) -> Iterator[Collection]:
    rows = [row for file in sorted((folder / "prefeval").glob("*.json")) for row in _read(file)]
    questions = [(row["question"], {position}) for position, row in enumerate(rows)]
    yield Collection([{"text": row["preference"]} for row in rows], questions)


def xquad(file: Path) -> Iterator[Collection]:
    paragraphs = [one for article in _read(file)["data"] for one in article["paragraphs"]]
    questions = [(qa["question"], {at}) for at, one in enumerate(paragraphs) for qa in one["qas"]]
    yield Collection([{"text": one["context"]} for one in paragraphs], questions)
