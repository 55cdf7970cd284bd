from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from worklore.access import PLATFORM
from worklore.core.time import Instant
from worklore.core.values import Input, Value
from worklore.graph import ById, ByIds, Read, Write

State = Literal["STAGING", "PUBLISHED", "ABANDONED"]
Holder = Literal["PLATFORM", "OPERATOR", "TENANT"]


class RootsParams(ById):
    partitions: Sequence[str]
    through: int


class Found(Value):
    element: str
    labels: list[str]
    properties: dict[str, Any]
    partition: str | None


class Neighbour(NamedTuple):
    element: str
    source: str | None = None
    """Set, with all that follows, if the link leads to the neighbour."""
    link: str = ""
    type: str = ""
    properties: dict[str, Any] | None = None


class PauseParams(ById):
    organization: str
    until: Instant


class KnownParams(ByIds):
    platform: str = PLATFORM


class ErasedParams(Input):
    organization: str
    stems: Sequence[str]


class ClaimParams(ById):
    origin: str
    slug: str
    now: Instant
    stalled: Instant


class HoldParams(ById):
    now: Instant
    state: State


class StageParams(ById):
    rows: Sequence[dict[str, Any]]


class PublishParams(StageParams):
    platform: str = PLATFORM


class SweepParams(ById):
    limit: int


ROOTS = Read("transfer/roots", params=RootsParams, row=str)
NODES = Read("transfer/nodes", params=ByIds, row=Found)
LINKS = Read("transfer/links", params=ByIds, row=Neighbour)
PAUSE = Write("transfer/pause", params=PauseParams, row=str)
RESUME = Write("transfer/resume", params=PauseParams, row=str)
EMBEDDER = Read("transfer/embedder", params=Input, row=str)

KNOWN = Read("transfer/known", params=KnownParams, row=tuple[str, Holder])
WAS_HERE = Read("transfer/was_here", params=KnownParams, row=str)
ERASED = Read("transfer/erased", params=ErasedParams, row=str)
CLAIM = Write("transfer/claim", params=ClaimParams, row=str)
HOLD = Write("transfer/hold", params=HoldParams, row=str)
STAGE_NODES = Write("transfer/stage_nodes", params=StageParams, row=str)
STAGE_LINKS = Write("transfer/stage_links", params=StageParams, row=int)
PUBLISH = Write("transfer/publish", params=PublishParams, row=str)
ENDED = Read("transfer/ended", params=Input, row=str)
SWEEP = Write("transfer/sweep", params=SweepParams, row=int)
