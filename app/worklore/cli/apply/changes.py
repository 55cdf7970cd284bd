"""One difference between the file and the server, and making it good."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import msgspec

from worklore.cli.apply.manifest import Manifest
from worklore.client import Worklore, WorkloreError
from worklore.client.calls.knowledge import NewItem

_BATCH_ITEMS = 200
_BATCH_BYTES = 3_000_000


class Change(NamedTuple):
    line: int
    description: str
    make: Callable[[], object] | NewItem
    """New items are given as they are, so that they can be stored in batches."""


Batches = Sequence[list[Change]]


def carry_out(
    lore: Worklore,
    manifest: Manifest,
    changes: Sequence[Change],
    track: Callable[[Batches], Iterable[list[Change]]],
) -> None:
    made = 0
    for batch in track(list(_batches(changes))):
        try:
            if callable(batch[0].make):
                batch[0].make()
            else:
                lore.remember_all(change.make for change in batch if not callable(change.make))
        except WorkloreError as error:
            position = re.match(r"items\[(\d+)\]\.?(: )?", str(error))
            failed = batch[int(position[1]) if position else 0]
            cause = str(error)[position.end() if position else 0 :]
            raise type(error)(
                f"{manifest.document.path}:{failed.line}: {cause}\n"
                f"{made:,} of {len(changes):,} changes were made. Applying again makes the rest.",
                error.details,
            ) from None
        made += len(batch)


def _batches(changes: Sequence[Change]) -> Iterator[list[Change]]:
    """New items wait until the end, when all that they name exists."""
    batch: list[Change] = []
    size = 0
    yield from ([change] for change in changes if callable(change.make))
    for change in (change for change in changes if not callable(change.make)):
        weight = len(msgspec.json.encode(change.make))
        if batch and (len(batch) == _BATCH_ITEMS or size + weight > _BATCH_BYTES):
            yield batch
            batch, size = [], 0
        batch.append(change)
        size += weight
    if batch:
        yield batch
