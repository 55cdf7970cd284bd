"""What changed in a view between two times, under today's tree and permissions."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple, Self

from pydantic import model_validator

from worklore import access
from worklore.access import Caller, Credentials
from worklore.core.time import GivenInstant
from worklore.graph import Tx
from worklore.knowledge import Item
from worklore.recall.models import Situation
from worklore.recall.views import Views


class Comparison(Situation):
    since: GivenInstant
    until: GivenInstant | None = None

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.until and self.until < self.since:
            raise ValueError("`until` is before `since`; swap them")
        return self


class ViewChangeKind(StrEnum):
    """How an item's part in a view changed."""

    ADDED = "ADDED"
    """It came to be served: it was written or restored, began to apply, or what hid it went."""
    REVISED = "REVISED"
    """It is served at both times, in different versions."""
    REMOVED = "REMOVED"
    """It ceased to be served: it was retired or overridden, expired, or stopped applying."""


class ViewChange(NamedTuple):
    id: str
    before: Item | None
    after: Item | None

    @property
    def kind(self) -> ViewChangeKind:
        if self.before and self.after:
            return ViewChangeKind.REVISED
        return ViewChangeKind.ADDED if self.after else ViewChangeKind.REMOVED


def view_changes(
    tx: Tx, _caller: Caller, credentials: Credentials, views: Views, asked: Comparison
) -> list[ViewChange]:
    """Compares all that could be served after precedence, whatever the query and the budget."""
    standpoint = access.stand(tx, credentials, asked.scope, asked.agent)

    def shown(as_of: datetime | None) -> dict[str, Item]:
        if (opened := views.open(tx, standpoint, asked, as_of)) is None:
            return {}
        stack, view = opened
        positions = [*view.guidelines, *view.pinned.tolist(), *view.others.tolist()]
        return {stack[position].id: stack[position] for position in positions}

    before, after = shown(asked.since), shown(asked.until)
    changes = (ViewChange(id, before.get(id), after.get(id)) for id in before | after)
    return [
        c for c in changes if not (c.before and c.after and c.before.version == c.after.version)
    ]
