"""What an item shows of the workflow that it is attached to."""

import strawberry

from worklore import knowledge, workflows
from worklore.api.base import Connection, Mirror, link, paging
from worklore.api.context import Info
from worklore.api.workflows.shared import connect_ids
from worklore.api.workflows.types import Workflow
from worklore.knowledge.impact import impacts


@strawberry.type
class Attached:
    workflow: Workflow | None = link(lambda item: item.workflow)
    """The workflow that it is attached to. Null if there is none that the caller may read."""

    @strawberry.field
    async def step(self: Mirror[knowledge.Item], info: Info) -> str | None:
        """The key of the step that it is attached to. Null whenever `workflow` is."""
        item = self.model
        if item.workflow and item.step:
            return (
                item.step
                if await info.context.load(workflows.get_workflows, item.workflow)
                else None
            )
        return None

    @strawberry.field
    async def impact(
        self: Mirror[knowledge.Item],
        info: Info,
        first: int = 20,
        after: str | None = None,
    ) -> Connection[Workflow]:
        """The readable workflows that would lose it if it were retired, oldest first: the one it is
        attached to and the forks that inherit it or, if it is not attached, all beneath its scope.
        A workflow whose head lacks its step is left out."""
        page = await info.context.load(impacts, self.model.id, paging(first, after))
        return await connect_ids(info, page)
