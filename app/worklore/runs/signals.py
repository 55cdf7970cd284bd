"""A run's figures as one fixed-width record, so that numpy reads 100,000 of them at once."""

import math
from collections.abc import Iterable

import numpy as np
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


def pack(run: Run) -> bytes:
    amounts = (run.duration_ms, run.input_tokens, run.output_tokens)
    record = (
        run.started_at.timestamp(),
        *(math.nan if amount is None else amount for amount in amounts),
        run.unchecked_guidelines,
        STATUS[run.status],
        *(RESULT[result] for result in (run.schema_result, run.guideline_result, run.other_result)),
        VERDICT[run.verdict],
    )
    return np.array(record, RECORD).tobytes()


def unpack(packed: Iterable[bytes]) -> NDArray[np.void]:
    return np.frombuffer(b"".join(packed), RECORD)
