"""An old export must not bring back somebody who has been erased since.

Their private items are dropped unwritten. For all else, the import asks `privacy` to erase them as
it publishes, so that what an erasure covers is decided in one place.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from worklore import jobs, privacy
from worklore.access import Caller, Partition
from worklore.graph import Graph, WriteTx
from worklore.transfer.ids import stem
from worklore.transfer.records import Node
from worklore.transfer.spool import Spool
from worklore.transfer.statements import ERASED, ErasedParams


@dataclass
class Skipped:
    actor: str
    """The id that the file has for them. Their handle is theirs, and is not repeated."""
    items: int = 0


def skip(graph: Graph, spool: Spool, organization: str) -> list[Skipped]:
    """By the stem of an id, which copies share. Not by handle, which a newcomer may take."""
    ids = {stem(id): id for node in spool.nodes("Actor") if (id := node.properties["id"])}
    params = ErasedParams(organization=stem(organization), stems=list(ids))
    erased = {ids[one]: Skipped(ids[one]) for one in graph.read(lambda tx: tx.all(ERASED, params))}
    if not erased:
        return []
    # `privacy` finds the copies that were promoted from an item through that item.
    promoted = {proposal.properties.get("source") for proposal in spool.nodes("Proposal")}
    doomed: list[int] = []
    for item in spool.nodes("Knowledge"):
        if holder := erased.get(Partition.parse(item.properties["partition"]).holder or ""):
            holder.items += 1
            if item.properties["id"] not in promoted:
                doomed += (node.number for node in _with_its_parts(spool, item))
    for number in doomed:
        spool.drop(number)
    return list(erased.values())


def _with_its_parts(spool: Spool, item: Node) -> list[Node]:
    return [item, *spool.before(item, "VERSION_OF"), *spool.before(item, "ENDS_WITH")]


def erase_again(tx: WriteTx, admin: Caller, actors: Sequence[str]) -> None:
    for id in actors:
        (privacy.erase_agent if id.startswith("agent_") else privacy.erase_user)(tx, admin, id)


def finish(graph: Graph) -> None:
    """Do the erasures' jobs now, since there may be no server to do them."""
    jobs.Worker(graph, privacy.HANDLERS).run_due()
