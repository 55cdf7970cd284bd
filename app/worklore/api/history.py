"""What changed in a view."""

from datetime import datetime

import strawberry

from worklore import recall
from worklore.api.base import Connection, Mirror, connect, given, link, paging
from worklore.api.context import Info
from worklore.api.knowledge import Knowledge, KnowledgeVersion
from worklore.api.recall import Situation
from worklore.core.paging import newest_first
from worklore.core.values import parse


@given
class ViewChangesInput(Situation):
    """A view, and two times to compare it at."""

    since: datetime
    """The earlier time."""
    until: datetime | None
    """The later time. By default, now."""


@strawberry.type
class ViewChange(Mirror[recall.ViewChange]):
    """One item whose part in a view differs between two times."""

    kind: recall.ViewChangeKind
    """How it differs."""
    knowledge: Knowledge | None = link(lambda change: change.id)
    """The item as it is now."""
    before: KnowledgeVersion | None = link(lambda c: c.before and c.before.version_id)
    """The version that was served at the earlier time, if any."""
    after: KnowledgeVersion | None = link(lambda c: c.after and c.after.version_id)
    """The version that was served at the later time, if any."""


@strawberry.type
class HistoryQueries:
    @strawberry.field
    async def view_changes(
        self, info: Info, input: ViewChangesInput, first: int = 20, after: str | None = None
    ) -> Connection[ViewChange]:
        """What a view gained, lost and had revised between two times, newest item first. It
        compares all that applies after precedence. A forgotten item was never there."""
        context, page = info.context, paging(first, after)
        views, asked = context.services.composer.views, parse(recall.Comparison, input)
        changes = await context.read(recall.view_changes, context.credentials, views, asked)
        return connect(newest_first(changes, page), ViewChange.of)
