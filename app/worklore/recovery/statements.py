from collections.abc import Sequence

from worklore.access import PLATFORM
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ById, Read, Write


class LockedOutParams(Input):
    now: Instant
    platform: str = PLATFORM


class Progress(Value):
    embedder: str
    reembedding_to: str | None = None
    reembedded_through: str | None = None
    """The id of the last version that has the new model's vectors."""


class ProgressParams(Input):
    progress: Progress


class TextsParams(Input):
    after: str
    limit: int


class Embedded(Value):
    id: str
    cuts: list[int]
    vectors: bytes


class VectorsParams(Input):
    rows: Sequence[Embedded]


LOCKED_OUT = Read("recovery/locked_out", params=LockedOutParams, row=str)

PROGRESS = Read("recovery/progress", params=Input, row=Progress)
SET_PROGRESS = Write("recovery/set_progress", params=ProgressParams, row=str)
COUNT_VERSIONS = Read("recovery/count_versions", params=ById, row=int)
TEXTS = Read("recovery/texts", params=TextsParams, row=tuple[str, str])
SET_VECTORS = Write("recovery/set_vectors", params=VectorsParams, row=str)
