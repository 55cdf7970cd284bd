"""Guidelines are served whole and outside any budget, so each scope's are capped when written."""

from collections.abc import Sequence

from worklore.access import Scope
from worklore.core import limits
from worklore.core.errors import LimitExceeded
from worklore.graph import WriteTx
from worklore.knowledge.models import Item, KnowledgeKind
from worklore.knowledge.statements import GUIDELINE_TOKENS, GuidelinesParams


def check_cap(tx: WriteTx, written: Sequence[tuple[Scope, Item]]) -> None:
    """Call it after the write, which a refusal rolls back."""
    scopes = {
        f"{item.partition.environment}/{scope.id}": scope
        for scope, item in written
        if item.kind is KnowledgeKind.GUIDELINE
    }
    for commons, scope in scopes.items():
        tokens = tx.one(GUIDELINE_TOKENS, GuidelinesParams(commons=commons, now=tx.now()))
        if tokens > limits.GUIDELINE_TOKENS:
            raise LimitExceeded(
                f"The guidelines of {scope.path} would take {tokens:,} tokens, and the cap is "
                f"{limits.GUIDELINE_TOKENS:,}. Shorten or retire some, or write this as a skill.",
                field="text",
            )
