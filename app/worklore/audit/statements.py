from collections.abc import Sequence
from typing import Any

from worklore.audit.models import AuditEntry, Chain, Filter, SealedEntry
from worklore.core.values import Input
from worklore.graph import ById, ByIds, Read, Write

Stored = dict[str, Any]
"""An entry's properties just as the graph holds them, which is what a hash covers."""


class RecordParams(Input):
    entry: AuditEntry


class PageParams(Filter):
    organization: str
    scope: str
    environment: str
    reader: str
    below: str
    limit: int


class SomeParams(ById):
    limit: int


class Seal(Input):
    id: str
    position: int
    salt: str
    hash: str


class SealParams(ById):
    seals: Sequence[Seal]


class HeadsParams(Input):
    heads: Sequence[tuple[str, int]]


class StretchParams(Input):
    organization: str
    after: int
    through: int


class FeedParams(StretchParams):
    scope: str
    topics: Sequence[str]
    environment: str
    owners: Sequence[str]
    limit: int


class TallyParams(ById):
    organization: str
    hour: str
    most: int


RECORD = Write("audit/record", params=RecordParams, row=str)
PAGE = Read("audit/page", params=PageParams, row=AuditEntry)
TALLY_DENIAL = Write("audit/tally_denial", params=TallyParams, row=int)
PURGE = Write("audit/purge", params=SomeParams, row=int)
PURGE_CHAIN = Write("audit/purge_chain", params=ById, row=str)

LOCK_CHAIN = Write("audit/lock_chain", params=ById, row=Chain)
WAITING = Read("audit/waiting", params=Input, row=str)
UNSEALED = Read("audit/unsealed", params=SomeParams, row=Stored)
SEAL = Write("audit/seal", params=SealParams, row=str)
MOVED = Read("audit/moved", params=HeadsParams, row=str)
STRETCH = Read("audit/stretch", params=StretchParams, row=Stored)
STRAY = Read("audit/stray", params=ById, row=bool)

FEED = Read("audit/feed", params=FeedParams, row=SealedEntry)
TOMBSTONES = Read("audit/tombstones", params=ByIds, row=tuple[str, str])
