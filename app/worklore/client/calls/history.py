"""What changed in a view."""

from datetime import datetime
from typing import Unpack

from worklore.client.calls.knowledge import Snippet
from worklore.client.calls.recall import Situation
from worklore.client.methods import listing
from worklore.client.operations import Pages, camel_keys, paged
from worklore.client.results import Page, Result


class Wording(Result, frozen=True):
    number: int
    text: str


class ViewChange(Result, frozen=True):
    kind: str
    knowledge: Snippet | None
    before: Wording | None
    after: Wording | None


CHANGES = paged(
    "viewChanges($page, input: $input) {...}", Page[ViewChange], input="ViewChangesInput!"
)


class HistoryCalls:
    @listing
    def view_changes(
        self, since: datetime, until: datetime | None = None, **where: Unpack[Situation]
    ) -> Pages[ViewChange]:
        """What a view gained, lost and had revised between two times, after precedence."""
        return Pages(CHANGES, {"input": camel_keys({"since": since, "until": until, **where})})
