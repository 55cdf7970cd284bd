from collections.abc import Sequence
from typing import Any

from worklore.backup.journal import Entry
from worklore.core.values import Input, Value
from worklore.graph import ByIds, Read, Write


class Store(Value):
    embedder: str
    reembedding_to: str | None
    lineage: list[str]
    """The databases that this one was restored from, oldest first, and then itself."""
    journal_folders: list[str]


class RangeParams(Input):
    start: int
    end: int


class NumbersParams(Input):
    numbers: Sequence[int]


class RowsParams(Input):
    rows: list[Any]


class LimitParams(Input):
    limit: int


class RemovalsParams(Input):
    actions: Sequence[str]
    since: str


STORE = Read("backup/store", params=Input, row=Store)
EXTENT = Read("backup/extent", params=Input, row=int)
STAMPS = Read("backup/stamps", params=RangeParams, row=list[Any])
NODES = Read("backup/nodes", params=NumbersParams, row=list[Any])
LINKS = Read("backup/links", params=RangeParams, row=list[Any])

OCCUPIED = Read("backup/occupied", params=Input, row=bool)
CLEAR = Write("backup/clear", params=LimitParams, row=int)
FORGET_MIGRATIONS = Write("backup/forget_migrations", params=ByIds, row=str)
CREATE_NODES = Write("backup/create_nodes", params=RowsParams, row=list[tuple[int, int]])
CREATE_LINKS = Write("backup/create_links", params=RowsParams, row=int)
BRANCH = Write("backup/branch", params=Input, row=str)

NOTE_FOLDERS = Write("backup/note_folders", params=ByIds, row=str)
REMOVALS = Read("backup/removals", params=RemovalsParams, row=Entry)
LOGGED = Read("backup/logged", params=RowsParams, row=str)
