"""Where ingested items stand in their sources."""

from collections.abc import Sequence

from worklore import knowledge
from worklore.access import Caller
from worklore.graph import Tx
from worklore.ingest.models import Citation
from worklore.ingest.statements import CITATIONS, CitationsParams

TURNS = 20
"""A fact may come up in any number of conversations. Its earliest turns are listed."""


def get_citations(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Citation]:
    readable = list(knowledge.get_items(tx, caller, ids))
    return {one.item: one for one in tx.all(CITATIONS, CitationsParams(ids=readable, limit=TURNS))}
