"""Background jobs."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from worklore import access, jobs
from worklore.api.base import Mirror, Node, PageInfo, link, mirrors, node, paging
from worklore.api.context import Info
from worklore.api.lazy import ActorRef


@node("job", access.get_jobs)
class Job(Node, Mirror[jobs.Job]):
    """Work that goes on after the request that asked for it. Follow it with `node`."""

    kind: str
    """What it does."""
    state: jobs.JobState
    """How far it has come."""
    progress: JSON
    """What it has done so far, as counts by name."""
    receipt: JSON | None
    """What it has to report, once it is done."""
    error: str | None
    """Why its last attempt failed, if it did."""
    created_at: datetime
    """When it was asked for."""
    finished_at: datetime | None
    """When it was done or given up."""
    requested_by: ActorRef | None = link(lambda job: job.actor)
    """Who asked for it, unless they are gone."""


@strawberry.type
class JobConnection:
    """One page of jobs."""

    nodes: list[Job]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""


@strawberry.type
class JobQueries:
    @strawberry.field
    async def jobs(
        self,
        info: Info,
        kind: Annotated[str | None, strawberry.argument(description="Only this kind.")] = None,
        first: int = 20,
        after: str | None = None,
    ) -> JobConnection:
        """The caller's own jobs and those in scopes that it administers or audits, newest first."""
        page = await info.context.read(access.list_jobs, kind, paging(first, after))
        return JobConnection(nodes=mirrors(page.nodes, Job.of), page_info=PageInfo.of(page))
