"""A copy does not follow its source, so a change to the source flags it for reassessment."""

from collections.abc import Sequence

from worklore.core.time import Instant
from worklore.graph import ByIds, Write, WriteTx
from worklore.knowledge.models import Flag


class FlagParams(ByIds):
    flag: Flag
    now: Instant


FLAG = Write("knowledge/flag", params=FlagParams, row=str)


def raise_on_copies(tx: WriteTx, sources: Sequence[str], flag: Flag) -> list[str]:
    """Flag everything that derives from the sources, and return its ids."""
    return tx.run(FLAG, FlagParams(ids=sources, flag=flag, now=tx.now())) if sources else []
