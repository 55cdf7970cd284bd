"""Walking from version to version, each once, and never through one that the caller cannot read."""

import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from cachetools import LRUCache, cached

from worklore.access import Caller, load_scopes
from worklore.graph import Tx
from worklore.workflows.models import Version
from worklore.workflows.reading import readable
from worklore.workflows.statements import NEWER, OLDER, NearParams, ScopeVersions

_FIRST_FETCH = 32
_CACHED_BYTES = 32_000_000
_VERSION_BYTES = 2_000


class Relative(NamedTuple):
    version: Version
    distance: int


def _weight(groups: Sequence[ScopeVersions]) -> int:
    versions = (version for group in groups for version in group.versions)
    return _VERSION_BYTES + sum(_VERSION_BYTES + len(one.message or "") for one in versions)


@cached(
    LRUCache(_CACHED_BYTES, _weight),
    key=lambda _, epoch, params: (epoch, tuple(params.ids), params.limit),
    lock=threading.Lock(),
)
def _older(tx: Tx, epoch: str, params: NearParams) -> list[ScopeVersions]:
    """A version's past never changes, so this holds until a restore. Its scopes may have moved.

    It is what the graph holds, whoever asks. Each walk decides afresh what its caller may read.
    """
    return tx.all(OLDER, params)


def forget_ancestry() -> None:
    _older.cache_clear()


class Walker:
    """Fetches versions as they are needed, twice as many each time.

    So a page costs what is near, and a whole history a logarithmic number of statements.
    """

    def __init__(
        self,
        tx: Tx,
        caller: Caller,
        starts: Sequence[str],
        *,
        forwards: bool = False,
        expecting: int = _FIRST_FETCH,
    ) -> None:
        self._tx, self._caller, self._forwards = tx, caller, forwards
        self._size = expecting
        self._versions: dict[str, Version | None] = {}
        """None for one that is hidden or missing."""
        self._children: dict[str, Sequence[str]] = {}
        self._fetch(starts, expecting)

    def get(self, id: str, coming: Iterable[str] = ()) -> Version | None:
        """If this has to be fetched, those that will be asked for next come with it."""
        if id not in self._versions:
            self._size *= 2
            ids = [id, *(one for one in islice(coming, self._size) if one not in self._versions)]
            self._fetch(ids, max(1, self._size // len(ids)))
        return self._versions[id]

    def parents(self, version: Version) -> list[Version]:
        return [parent for id in version.parents if (parent := self.get(id))]

    def outwards(self, start: str) -> Iterator[Relative]:
        """The start, and then all that it leads to, nearest first."""
        distances, queue = {start: 0}, deque([start])
        while queue:
            if version := self.get(queue.popleft(), queue):
                distance = distances[version.id]
                yield Relative(version, distance)
                for id in self._children[version.id] if self._forwards else version.parents:
                    if id not in distances:
                        distances[id] = distance + 1
                        queue.append(id)

    def _fetch(self, ids: Sequence[str], each: int) -> None:
        params = NearParams(ids=ids, limit=each)
        if self._forwards:
            groups = self._tx.all(NEWER, params)
        else:
            groups = _older(self._tx, self._caller.epoch, params)
            now = load_scopes(self._tx, (group.scope.id for group in groups))
            kept = (group for group in groups if group.scope.id in now)
            groups = [group.model_copy(update={"scope": now[group.scope.id]}) for group in kept]
        self._versions |= dict.fromkeys(ids)
        for group in groups:
            self._versions |= dict.fromkeys(version.id for version in group.versions)
            self._children |= {id: sorted(children) for id, children in group.children}
        self._versions |= {version.id: version for version in readable(self._caller, groups)}
