"""All that evaluation needs of a run, as one value.

Neo4j takes longer to read one more property than numpy takes for all of the arithmetic. So this
is a fixed-width record of figures, followed by JSON that many runs have in common.
"""

import math
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from worklore.runs.models import CheckResult, Run, RunStatus, Verdict

# The graph holds these bytes. Changing the layout or a code needs a migration.
RECORD = np.dtype(
    [
        ("started", "<f8"),
        ("duration_ms", "<f8"),
        ("input_tokens", "<f8"),
        ("output_tokens", "<f8"),
        ("unchecked_guidelines", "<u2"),
        ("status", "u1"),
        ("schema", "u1"),
        ("guideline", "u1"),
        ("other", "u1"),
        ("verdict", "u1"),
    ]
)
STATUS = {RunStatus.CANCELLED: 0, RunStatus.SUCCEEDED: 1, RunStatus.FAILED: 2}
RESULT = {CheckResult.UNCHECKED: 0, CheckResult.PASSED: 1, CheckResult.FAILED: 2}
VERDICT = {None: 0, Verdict.CONFIRMED: 1, Verdict.CORRECTED: 2, Verdict.REJECTED: 3}
"""In each, 0 stands for a run that counts in no rate."""


class Traits(NamedTuple):
    agent: str
    step: str | None
    model: str | None
    corrected_fields: Sequence[str]


class Table(NamedTuple):
    """A row for each run."""

    records: NDArray[np.void]
    traits_of: NDArray[np.intp]
    """An index into `traits`."""
    traits: Sequence[Traits]


def pack(run: Run, corrected_fields: Iterable[str] = ()) -> bytes:
    amounts = (run.duration_ms, run.input_tokens, run.output_tokens)
    record = (
        run.started_at.timestamp(),
        *(math.nan if amount is None else amount for amount in amounts),
        run.unchecked_guidelines,
        STATUS[run.status],
        *(RESULT[result] for result in (run.schema_result, run.guideline_result, run.other_result)),
        VERDICT[run.verdict],
    )
    traits = orjson.dumps((run.step, run.model, sorted(corrected_fields)))
    return np.array(record, RECORD).tobytes() + traits


def unpack(by_agent: Collection[tuple[str, Sequence[bytes]]]) -> Table:
    width = RECORD.itemsize
    numbers: dict[tuple[str, bytes], int] = {}
    traits_of = [
        numbers.setdefault((agent, packed[width:]), len(numbers))
        for agent, runs in by_agent
        for packed in runs
    ]
    figures = [packed[:width] for packed in chain.from_iterable(runs for _, runs in by_agent)]
    return Table(
        np.frombuffer(b"".join(figures), RECORD),
        np.array(traits_of, np.intp),
        [Traits(agent, *orjson.loads(traits)) for agent, traits in numbers],
    )
