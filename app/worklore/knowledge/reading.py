"""Lookups, lists and history. What the caller may not read is simply absent."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime, timedelta
from itertools import chain
from typing import NamedTuple

from worklore import access, index, policy, proposals
from worklore.access import Caller
from worklore.core.errors import NotFound
from worklore.core.paging import Page, Paging, cut, newest_first
from worklore.graph import ByIds, Tx
from worklore.index import Index
from worklore.knowledge.filters import Filter
from worklore.knowledge.models import Item, KnowledgeKind, KnowledgeStatus, Version
from worklore.knowledge.shelving import shelves
from worklore.knowledge.statements import (
    HISTORY,
    ITEMS,
    UNAPPROVED,
    VERSIONS,
    PartitionsParams,
    VersionsParams,
)
from worklore.policy import Policy

_UNAPPROVED = {KnowledgeStatus.PENDING, KnowledgeStatus.REJECTED}


def load_items(tx: Tx, ids: Sequence[str]) -> dict[str, Item]:
    """Whoever asks. For deciding, never for showing."""
    return {item.id: item for item in tx.all(ITEMS, ByIds(ids=ids))} if ids else {}


def get_items(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Item]:
    items = load_items(tx, ids).values()
    allowed = access.readable(tx, caller, {item.partition for item in items if not item.awaits})
    shown = {item.id for item in _of_readable_proposals(tx, caller, items)}
    return {
        item.id: item
        for item in items
        if (item.id in shown if item.awaits else item.partition in allowed)
    }


def _of_readable_proposals(tx: Tx, caller: Caller, items: Collection[Item]) -> list[Item]:
    """What was never approved is for those who may read its proposal."""
    readable = proposals.get_proposals(tx, caller, [item.awaits for item in items if item.awaits])
    return [item for item in items if item.awaits in readable]


def get_item(tx: Tx, caller: Caller, id: str, field: str = "id") -> Item:
    if item := get_items(tx, caller, [id]).get(id):
        return item
    raise NotFound("item", field=field)


def get_versions(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Version]:
    versions = tx.all(VERSIONS, ByIds(ids=ids))
    items = get_items(tx, caller, list({version.knowledge for version in versions}))
    return {version.id: version for version in versions if version.knowledge in items}


def histories(
    tx: Tx, caller: Caller, ids: Sequence[str], paging: Paging
) -> dict[str, Page[Version]]:
    """A page of each item's versions, newest first."""
    items = {id: item for id, item in get_items(tx, caller, ids).items() if not item.awaits}
    params = VersionsParams(ids=list(items), below=paging.after or "", limit=paging.first + 1)
    found: defaultdict[str, list[Version]] = defaultdict(list)
    for version in tx.all(HISTORY, params):
        found[version.knowledge].append(version)
    return {id: cut(found[id], paging, items[id].version if id in items else 0) for id in ids}


class Listing(NamedTuple):
    catalog: Index[Item]
    filter: Filter
    paging: Paging
    as_of: datetime | None = None


def lists(tx: Tx, caller: Caller, scopes: Sequence[str], listing: Listing) -> dict[str, Page[Item]]:
    """A page of each scope's own items, newest first and before precedence.

    Lists read the same shelves as recall, so one filter serves both and a count costs no scan.
    """
    revisions = index.readable_in(tx, caller, scopes)
    by_scope: defaultdict[str, list[Iterable[Item]]] = defaultdict(list)
    for partition, shelf in shelves(tx, caller, listing.catalog, revisions, listing.as_of).items():
        by_scope[partition.scope].append(shelf)
    if not listing.as_of and _UNAPPROVED.intersection(listing.filter.statuses):
        found = tx.all(UNAPPROVED, PartitionsParams(partitions=list(revisions)))
        for item in _of_readable_proposals(tx, caller, found):
            by_scope[item.partition.scope].append([item])
    now = listing.as_of or tx.now()
    selected = {scope: listing.filter.select(chain(*by_scope[scope]), now) for scope in scopes}
    for id, scope in policy.load_scopes(tx, scopes).items():
        if id in selected:
            selected[id] = _retained(selected[id], policy.at(tx, scope), now)
    return {scope: newest_first(items, listing.paging) for scope, items in selected.items()}


def _retained(items: list[Item], rules: Policy, now: datetime) -> list[Item]:
    """Past its retention, an item does not wait for the job to go."""
    periods = {kind: days for kind in KnowledgeKind if (days := rules.kept_days(kind))}
    since = {kind: now - timedelta(days=days) for kind, days in periods.items()}
    return [item for item in items if item.kind not in since or item.updated_at > since[item.kind]]
