"""Doing again, on a restored backup, what was erased and revoked after it was taken.

Nothing is ever granted. A removal is passed over if it was later undone, or if the backup does not
hold what it removed. Each one is logged where it was logged the first time, in the host's name.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from pathlib import Path

from worklore import access, audit, jobs, privacy
from worklore.access import Actor, Caller, Role, Scope
from worklore.access.statements import (
    CHANGE_ACTOR,
    CHANGE_KEY,
    KEYS,
    REVOKE,
    ChangeParams,
    RoleParams,
)
from worklore.backup import journal
from worklore.backup.archive import Header
from worklore.backup.journal import Entry
from worklore.backup.statements import LOGGED, RowsParams
from worklore.core.errors import InvalidInput, PolicyViolation
from worklore.core.time import iso
from worklore.graph import ByIds, Graph, WriteTx
from worklore.knowledge import erasure as items
from worklore.privacy.closing import begin_deletion
from worklore.transfer import host

_BATCH = 2_000


@dataclass
class Replayed:
    journals: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=dict)
    """By the action's name in the audit log."""
    damaged: int = 0
    held: list[str] = field(default_factory=list)
    """Erased actors who are only deactivated, because the backup has a legal hold on them."""


@dataclass(frozen=True)
class Replay:
    places: Sequence[Path]
    """Journals, and folders that may hold some."""
    until: datetime | None = None

    def journals(self, header: Header) -> list[Path]:
        """Of the database that was backed up, and of any that has been restored from it."""
        places = [*self.places, *map(Path, header.journal_folders)]
        files = {file.resolve() for place in places for file in _files(place)}
        if found := sorted(file for file in files if header.lineage[-1] in _lineage(file)):
            return found
        raise InvalidInput(
            f"The journal {journal.path_of(Path(), header.lineage)} is neither beside the backup "
            "nor where the server kept it. Without it, whatever was erased or revoked since "
            f"{header.taken_at} would come back. Name it with --journal, or pass --no-replay."
        )

    def run(self, graph: Graph, header: Header) -> Replayed:
        journals = self.journals(header)
        done, counts = Replayed(list(map(str, journals))), Counter[str]()
        entries = _unlogged(graph, self._entries(journals, done))
        for entry in _standing(entries):
            try:
                counts[entry.action] += graph.write(partial(_redo, entry, REMOVING[entry.action]))
            except PolicyViolation:
                graph.write(partial(_redo, entry, _shut_out))
                done.held.append(entry.targets[0])
        jobs.Worker(graph, privacy.HANDLERS).run_due()
        done.counts = dict(+counts)
        return done

    def _entries(self, journals: Iterable[Path], done: Replayed) -> Iterator[Entry]:
        for path in journals:
            with path.open("rb") as file:
                for line in journal.lines(file):
                    if line is None:
                        done.damaged += 1
                    elif line.entry and not (self.until and line.entry.at >= iso(self.until)):
                        yield line.entry


def _files(place: Path) -> Iterable[Path]:
    return [place] if place.is_file() else place.glob(f"*{journal.SUFFIX}")


def _lineage(path: Path) -> list[str]:
    with path.open("rb") as file:
        return next((line.lineage for line in journal.lines(file) if line and line.lineage), [])


def _unlogged(graph: Graph, entries: Iterator[Entry]) -> list[Entry]:
    """Those that the backup's own log lacks, in order. Times alone would miss a late commit."""
    later: dict[str, Entry] = {}
    while batch := {entry.id: entry for _, entry in zip(range(_BATCH), entries, strict=False)}:
        params = RowsParams(rows=[[entry.organization, id] for id, entry in batch.items()])
        for id in graph.read(partial(lambda params, tx: tx.all(LOGGED, params), params)):
            del batch[id]
        later |= batch
    return sorted(later.values(), key=lambda entry: (entry.at, entry.id))


def _standing(entries: Sequence[Entry]) -> list[Entry]:
    last: dict[object, Entry] = {}
    for entry in entries:
        action = UNDOING.get(entry.action, entry.action)
        subject = (action, entry.scope if action.startswith("role.") else "", entry.targets)
        last.pop(subject, None)
        last[subject] = entry
    return [entry for entry in last.values() if entry.action in REMOVING]


@dataclass(frozen=True)
class _Again:
    """One removal, in the transaction that does it again."""

    tx: WriteTx
    entry: Entry
    caller: Caller
    scope: Scope
    """Where it is logged."""

    @property
    def actor(self) -> Actor | None:
        id = self.entry.targets[0]
        return access.load_actors(self.tx, self.entry.organization, [id]).get(id)

    def log(self, action: str | None = None) -> int:
        action, targets = action or self.entry.action, self.entry.targets
        audit.record(self.tx, self.caller, action, self.scope, *targets, every_environment=True)
        return 1


def _redo(entry: Entry, remove: Callable[[_Again], int], tx: WriteTx) -> int:
    scopes = access.load_scopes(tx, [entry.organization, entry.scope])
    if not (organization := scopes.get(entry.organization)):
        return 0
    caller = host.as_admin(tx, organization)
    return remove(_Again(tx, entry, caller, scopes.get(entry.scope, organization)))


def _forget(again: _Again) -> int:
    return items.destroy(again.tx, again.caller, again.entry.targets)


def _end_key(again: _Again) -> int:
    entry = again.entry
    key = again.tx.first(KEYS, ByIds(ids=entry.targets[:1]))
    if key is None or key.revoked_at:
        return 0
    if entry.action == "key.revoke":
        changes = {"revokedAt": entry.at}
    elif entry.until and not (key.expires_at and iso(key.expires_at) <= entry.until):
        changes = {"expiresAt": entry.until}
    else:
        return 0
    again.tx.run(CHANGE_KEY, ChangeParams(id=key.id, changes=changes))
    return again.log()


def _revoke(role: Role, again: _Again) -> int:
    actor, scope = again.actor, again.entry.scope
    if not (actor and any((grant.scope, grant.role) == (scope, role) for grant in actor.grants)):
        return 0
    again.tx.run(REVOKE, RoleParams(actor=actor.id, scope=scope, role=role))
    return again.log()


def _deactivate(again: _Again) -> Actor | None:
    """Even the last admin, whose successor the backup may not know."""
    if (actor := again.actor) and not actor.deactivated_at:
        changes = {"deactivatedAt": again.entry.at}
        again.tx.run(CHANGE_ACTOR, ChangeParams(id=actor.id, changes=changes))
        return actor
    return None


def _shut_out(again: _Again) -> int:
    actor = _deactivate(again)
    return again.log(f"{'agent' if actor.is_agent else 'user'}.deactivate") if actor else 0


def _opt_out(again: _Again) -> int:
    if not (user := again.actor) or user.opted_out:
        return 0
    again.tx.run(CHANGE_ACTOR, ChangeParams(id=user.id, changes={"optedOut": True}))
    return again.log()


def _erase(again: _Again) -> int:
    if not (actor := again.actor) or actor.erasing:
        return 0
    _deactivate(again)
    erase = privacy.erase_agent if actor.is_agent else privacy.erase_user
    erase(again.tx, again.caller, actor.id)
    return 1


def _delete_organization(again: _Again) -> int:
    """Whatever hold the backup has, since it was lifted before the deletion."""
    id = again.entry.targets[0]
    if id not in access.load_scopes(again.tx, [id]):
        return 0
    begin_deletion(again.tx, again.caller, id, again.scope)
    return 1


REMOVING: dict[str, Callable[[_Again], int]] = {
    "knowledge.forget": _forget,
    "user.delete": _erase,
    "agent.delete": _erase,
    "organization.delete": _delete_organization,
    "key.revoke": _end_key,
    "key.update": _end_key,
    "user.deactivate": _shut_out,
    "agent.deactivate": _shut_out,
    "user.opt_out": _opt_out,
    **{f"role.revoke.{role.lower()}": partial(_revoke, role) for role in Role},
}
"""The actions of the audit log that take something away, and how each is done again."""

UNDOING = {
    "user.reactivate": "user.deactivate",
    "agent.reactivate": "agent.deactivate",
    "user.opt_in": "user.opt_out",
    **{f"role.grant.{role.lower()}": f"role.revoke.{role.lower()}" for role in Role},
}
