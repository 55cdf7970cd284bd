"""Sealing entries into their organization's hash chain, after they have committed.

Writers never touch the chain. Sealers take turns at its lock, so positions have no gaps, and an
entry that commits late gets a later position instead of being passed over.
"""

import hashlib
import secrets
from collections.abc import Mapping

import orjson

from worklore.audit.models import Chain
from worklore.audit.statements import (
    LOCK_CHAIN,
    MOVED,
    SEAL,
    UNSEALED,
    WAITING,
    HeadsParams,
    Seal,
    SealParams,
    SomeParams,
    Stored,
)
from worklore.core.values import Input
from worklore.graph import ById, Graph, Tx, WriteTx

BATCH = 1_000
_CHAINS = 20
_NOT_HASHED = ("position", "hash", "unsealed")


def link(previous: str, entry: Stored) -> str:
    content = {name: value for name, value in entry.items() if name not in _NOT_HASHED}
    canonical = orjson.dumps(content, default=repr, option=orjson.OPT_SORT_KEYS)
    return hashlib.sha256(previous.encode() + canonical).hexdigest()


def seal(graph: Graph, organization: str) -> Chain:
    """Seal whatever has committed. Every entry up to the returned head can then be read."""
    while True:
        chain, sealed = graph.write(lambda tx: _seal_batch(tx, organization))
        if sealed < BATCH:
            return chain


def seal_some(tx: WriteTx) -> bool:
    """Seal a batch each for a few organizations, and say whether a backlog is left."""
    organizations = sorted(waiting(tx))
    sealed = [_seal_batch(tx, organization)[1] for organization in organizations[:_CHAINS]]
    return len(organizations) > _CHAINS or sum(sealed) >= BATCH


def waiting(tx: Tx) -> list[str]:
    return tx.all(WAITING, Input())


def moved(tx: Tx, heads: Mapping[str, int]) -> list[str]:
    """The organizations that have entries beyond these positions, sealed or not."""
    return tx.all(MOVED, HeadsParams(heads=list(heads.items())))


def _seal_batch(tx: WriteTx, organization: str) -> tuple[Chain, int]:
    (chain,) = tx.run(LOCK_CHAIN, ById(id=organization))
    position, hash, seals = chain.position, chain.hash, []
    for entry in tx.all(UNSEALED, SomeParams(id=organization, limit=BATCH)):
        # The salt is never served. Without it, an auditor could rebuild a hash from the entries
        # that it sees, and so tell where hidden ones lie.
        salt = secrets.token_hex(8)
        position, hash = position + 1, link(hash, entry | {"salt": salt})
        seals.append(Seal(id=entry["id"], position=position, salt=salt, hash=hash))
    if seals:
        tx.run(SEAL, SealParams(id=organization, seals=seals))
    return chain.model_copy(update={"position": position, "hash": hash}), len(seals)
