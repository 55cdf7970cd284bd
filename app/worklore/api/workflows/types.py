"""Workflows and their versions."""

import asyncio
from datetime import datetime
from typing import Annotated, Optional

import orjson
import strawberry
from strawberry.scalars import JSON

from worklore import workflows
from worklore.api.base import Connection, Mirror, Node, connect, link, links, mirrors, node, paging
from worklore.api.context import Info
from worklore.api.filters import KnowledgeFilter
from worklore.api.lazy import ActorRef, KnowledgeRef, ScopeRef
from worklore.api.workflows.ancestry import Derived, Divergence, SimilarWorkflow, WorkflowCall
from worklore.api.workflows.diffs import WorkflowDiff
from worklore.api.workflows.parts import Step, StepEdge, WorkflowElement
from worklore.api.workflows.shared import (
    WorkflowRef,
    WorkflowVersionRef,
    counted,
    definition_of,
    knowledge_on,
)
from worklore.core.errors import NotFound
from worklore.core.paging import oldest_first

strawberry.enum(workflows.Format, name="WorkflowFormat")


@node("wfversion", workflows.get_versions)
class WorkflowVersion(Node, Derived):
    """A workflow's content at one time. It never changes."""

    number: int
    """Counts from 1 in its own workflow."""
    message: str | None
    """Why it was made, in its author's words."""
    created_at: datetime
    """When it was made."""
    author: ActorRef | None = link(lambda version: version.author)
    """Who made it. Null for a deleted actor."""
    workflow: WorkflowRef = link(lambda version: version.workflow)
    """The workflow, as it is now."""
    parents: list[WorkflowVersionRef] = links(lambda version: version.parents)
    """The version that it follows or forks, then any that it merges, if the caller reads them."""

    @strawberry.field
    async def steps(self, info: Info) -> list[Step]:
        """All the nodes of all its processes, nested ones, events and gateways included."""
        definition = await definition_of(info, self.model.id)
        return counted(info, definition.steps, Step.within(self.model, definition))

    @strawberry.field
    async def step(
        self, info: Info, key: Annotated[str, strawberry.argument(description="Its key.")]
    ) -> Step | None:
        """One step, or null if this version has none with that key."""
        definition = await definition_of(info, self.model.id)
        found = (step for step in definition.steps if step.key == key)
        return next(map(Step.within(self.model, definition), found), None)

    @strawberry.field
    async def edges(self, info: Info) -> list[StepEdge]:
        """Its flows, messages and wiring."""
        definition = await definition_of(info, self.model.id)
        return counted(info, definition.edges, StepEdge.within(self.model, definition))

    @strawberry.field
    async def elements(self, info: Info) -> list[WorkflowElement]:
        """Its processes, pools, lanes, notes and the like."""
        definition = await definition_of(info, self.model.id)
        return counted(info, definition.elements, WorkflowElement.within(self.model, definition))

    @strawberry.field
    async def definition(self, info: Info) -> JSON:
        """All of it in Worklore's JSON, which `workflowCommit` takes back."""
        return JSON(orjson.loads(await _export(info, self.model.id, workflows.Format.JSON)))

    @strawberry.field
    async def export(
        self,
        info: Info,
        format: Annotated[workflows.Format, strawberry.argument(description="The sort of file.")],
    ) -> str:
        """The text of a file."""
        return await _export(info, self.model.id, format)

    @strawberry.field
    async def diff(
        self,
        info: Info,
        other: Annotated[
            strawberry.ID,
            strawberry.argument(name="from", description="Any version that the caller may read."),
        ],
    ) -> WorkflowDiff:
        """What turns that version into this one. Parts are compared by key."""
        if not (version := await info.context.load(workflows.get_versions, str(other))):
            raise NotFound("workflow version", field="from")
        old, new = await asyncio.gather(*(definition_of(info, id) for id in (other, self.model.id)))
        info.context.spend(len(old.parts) + len(new.parts))
        found = await asyncio.to_thread(workflows.diff, old, new)
        return WorkflowDiff(found=found, before=(version, old), after=(self.model, new))


async def _export(info: Info, version: str, format: workflows.Format) -> str:
    definition = await definition_of(info, version)
    info.context.spend(len(definition.parts))
    return await asyncio.to_thread(workflows.export, definition, format)


@node("workflow", workflows.get_workflows)
class Workflow(Node, Mirror[workflows.Workflow]):
    """A process that a workspace keeps, with every version that it has had."""

    name: str
    """Its name for people."""
    scope: ScopeRef = link(lambda workflow: workflow.scope.id)
    """Its workspace."""
    upstream: Optional["Workflow"] = link(lambda workflow: workflow.upstream)
    """The workflow that it was forked from. Null if there is none that the caller may read."""
    created_at: datetime
    """When it was created, imported or forked."""
    archived_at: datetime | None
    """Since when it takes no edits, and is left out of lists."""

    @strawberry.field
    def head(self) -> WorkflowVersion:
        """Its latest version."""
        return WorkflowVersion.of(self.model.head)

    @strawberry.field
    async def versions(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[WorkflowVersion]:
        """Its own versions, newest first."""
        page = await info.context.load(workflows.histories, self.model.id, paging(first, after))
        return connect(page, WorkflowVersion.of)

    @strawberry.field
    async def divergence(self, info: Info) -> Divergence | None:
        """How far it is ahead of its upstream and behind it. Null whenever `upstream` is."""
        found = await info.context.load(workflows.against_upstream, self.model.id)
        return Divergence.of(found) if found else None

    @strawberry.field
    async def callers(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[WorkflowCall]:
        """The readable workflows, other than archived ones, whose head calls it. Oldest first."""
        calls = await info.context.load(workflows.callers, self.model.id) or []
        page = oldest_first(calls, paging(first, after), lambda call: call.workflow.id)
        return connect(page, WorkflowCall.of)

    @strawberry.field
    async def similar(self, info: Info, first: int = 10) -> list[SimilarWorkflow]:
        """The readable workflows, other than archived ones, that are most like it. Best first."""
        found = await info.context.load(workflows.similar, self.model.id, paging(first, None).first)
        return mirrors(found or [], SimilarWorkflow.of)

    @strawberry.field
    async def knowledge(
        self,
        info: Info,
        first: int = 20,
        after: str | None = None,
        filter: KnowledgeFilter | None = None,
    ) -> Connection[KnowledgeRef]:
        """The readable items that are attached to it as a whole, or that it inherits. Newest
        first, and before precedence."""
        return await knowledge_on(info, (self.model.id, None), filter, paging(first, after))
