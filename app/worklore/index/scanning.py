"""The dense scan. A large one waits on memory more than it computes, so cores share it."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import accumulate
from typing import Any

import numpy as np

from worklore.index.segment import Floats, Segment

_ROWS_A_HELPER = 16_384
"""With fewer, waking a thread would cost about as much as it saves."""
_HELPERS = min(3, (os.cpu_count() or 1) - 1)
_pool = ThreadPoolExecutor(max(1, _HELPERS), "scan")


def scan(segments: Sequence[Segment[Any]], vector: Floats) -> Floats:
    """Every passage's dot product with `vector`, the same whichever thread computes it."""
    ends = list(accumulate(len(segment.vectors) for segment in segments))
    products = np.empty(ends[-1], np.float32)
    unclaimed = iter(list(zip(segments, ends, strict=True)))

    def work() -> None:
        for segment, end in unclaimed:
            np.matmul(segment.vectors, vector, out=products[end - len(segment.vectors) : end])

    helpers = [_pool.submit(work) for _ in range(min(_HELPERS, ends[-1] // _ROWS_A_HELPER))]
    work()
    for helper in helpers:
        if not helper.cancel():  # one that is still busy with another scan is not waited for
            helper.result()
    return products
