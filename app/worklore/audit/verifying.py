"""Walking a chain from its start, to see whether anybody has tampered with it."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from worklore.audit.chain import BATCH, link, seal
from worklore.audit.models import AuditEntry, Author, Chain
from worklore.audit.statements import LOCK_CHAIN, STRAY, STRETCH, Stored, StretchParams
from worklore.graph import ById, Graph, Tx, WriteTx


class AuditProblem(StrEnum):
    """What is wrong with an audit log."""

    ALTERED = "ALTERED"
    """An entry was changed, or entries were put in another order."""
    MISSING = "MISSING"
    """An entry was removed."""
    INSERTED = "INSERTED"
    """An entry was slipped in that is no part of the chain."""
    REWRITTEN = "REWRITTEN"
    """The chain does not hold the head that was kept: it was cut short or made anew."""


@dataclass(frozen=True)
class Verification:
    problem: AuditProblem | None
    entry: AuditEntry | None
    """The last sound entry that the reader may see."""
    head: str | None
    """That entry's hash. The chain's own last hash would show when hidden entries are made."""


def verify(graph: Graph, reader: Author, organization: str, kept: str | None) -> Verification:
    """`access` decides who may ask."""
    chain = seal(graph, organization)
    problem, last = graph.read(lambda tx: _walk(tx, reader, chain, kept))
    if not problem and _has_stray(graph, organization):
        problem = AuditProblem.INSERTED
    if last is None:
        return Verification(problem, None, None)
    return Verification(problem, AuditEntry.model_validate(last), last["hash"])


def _walk(
    tx: Tx, reader: Author, chain: Chain, kept: str | None
) -> tuple[AuditProblem | None, Stored | None]:
    position, hash, last = 0, "", None
    for entry in _entries(tx, chain):
        position, hash = position + 1, link(hash, entry)
        if entry["position"] != position:
            gap = entry["position"] > position
            return AuditProblem.MISSING if gap else AuditProblem.INSERTED, last
        if entry.get("hash") != hash:
            return AuditProblem.ALTERED, last
        if hash == kept:
            kept = None
        if _shown(entry, reader):
            last = entry
    if (position, hash) != (chain.position, chain.hash):
        return AuditProblem.MISSING, last
    return None if kept is None else AuditProblem.REWRITTEN, last


def _entries(tx: Tx, chain: Chain) -> Iterator[Stored]:
    for after in range(0, chain.position, BATCH):
        through = min(after + BATCH, chain.position)
        stretch = StretchParams(organization=chain.id, after=after, through=through)
        if not (entries := tx.all(STRETCH, stretch)):
            return
        yield from entries


def _shown(entry: Stored, reader: Author) -> bool:
    environment, owner = entry.get("environment"), entry.get("owner")
    return environment in (None, reader.environment) and owner in (None, reader.actor_id)


def _has_stray(graph: Graph, organization: str) -> bool:
    def look(tx: Tx) -> bool:
        return bool(tx.first(STRAY, ById(id=organization)))

    def look_under_lock(tx: WriteTx) -> bool:
        tx.run(LOCK_CHAIN, ById(id=organization))
        return look(tx)

    # An entry that is being sealed this instant can look like one.
    return graph.read(look) and graph.write(look_under_lock)
