"""An agent's definition and a scope's description.

They are long, and every request reads its caller's node and those of its path. So each text has a
node of its own.
"""

from collections.abc import Sequence
from typing import Annotated

from worklore.core.values import at_most
from worklore.graph import ById, ByIds, Read, Tx, Write, WriteTx

Definition = Annotated[str, at_most(64_000)]


class DescribeParams(ById):
    text: str


DESCRIBE = Write("access/describe", params=DescribeParams, row=str)
DESCRIPTIONS = Read("access/descriptions", params=ByIds, row=tuple[str, str])


def describe(tx: WriteTx, id: str, text: str) -> None:
    """Replace the text of an agent or a scope. A blank one removes it."""
    tx.run(DESCRIBE, DescribeParams(id=id, text=text.strip()))


def load_descriptions(tx: Tx, ids: Sequence[str]) -> dict[str, str]:
    return dict(tx.all(DESCRIPTIONS, ByIds(ids=ids)))
