"""The ways to find a workflow."""

from typing import Annotated

import strawberry

from worklore import workflows
from worklore.api.base import Connection, paging
from worklore.api.context import Info
from worklore.api.workflows.shared import connect_ids
from worklore.api.workflows.types import Workflow


@strawberry.type
class WorkflowQueries:
    @strawberry.field
    async def workflow(self, info: Info, id: strawberry.ID) -> Workflow | None:
        """A workflow, or null if there is none that the caller may read."""
        found = await info.context.load(workflows.get_workflows, str(id))
        return Workflow.of(found) if found else None

    @strawberry.field
    async def workflows(
        self,
        info: Info,
        under: Annotated[
            str | None,
            strawberry.argument(description="A scope's path or id. By default, the organization."),
        ] = None,
        archived: Annotated[
            bool, strawberry.argument(description="List the archived ones instead.")
        ] = False,
        first: int = 20,
        after: str | None = None,
    ) -> Connection[Workflow]:
        """The workflows at or beneath a scope that the caller may read, oldest first."""
        page = paging(first, after)
        return await connect_ids(
            info, await info.context.read(workflows.list_workflows, under, archived, page)
        )
