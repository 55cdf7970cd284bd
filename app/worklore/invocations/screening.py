"""The one way in for text that this package stores."""

from worklore.access import Caller
from worklore.graph import WriteTx


def screened(tx: WriteTx, caller: Caller, scope: str, text: str, field: str) -> str:
    return text
