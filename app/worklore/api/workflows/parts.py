"""Steps, edges and elements, each as one version holds it."""

import asyncio
from collections.abc import Callable
from typing import Any, Self, TypeVar

import strawberry
from strawberry.scalars import JSON

from worklore import workflows
from worklore.api.base import Connection, Mirror, connect, mirrors, paging
from worklore.api.context import Info
from worklore.api.filters import KnowledgeFilter
from worklore.api.lazy import KnowledgeRef
from worklore.api.workflows.ancestry import StepRevision
from worklore.api.workflows.drawing import Shape
from worklore.api.workflows.shared import WorkflowRef, find_node, knowledge_on
from worklore.core.paging import cut
from worklore.workflows import EdgeKind, ElementKind, StepKind

P = TypeVar("P", workflows.Step, workflows.Edge, workflows.Element)


class Held(Mirror[P]):
    version: workflows.Version
    definition: workflows.Definition

    @classmethod
    def within(
        cls, version: workflows.Version, definition: workflows.Definition
    ) -> Callable[[P], Self]:
        def mirror(part: P) -> Self:
            held = cls.of(part)
            held.version, held.definition = version, definition
            return held

        return mirror


def _shape(root: Any) -> Any:
    shape = root.definition.layout.shapes.get(root.model.key)
    return shape and Shape.of(shape)


@strawberry.type
class Part:
    key: str
    """The id under which it was first imported or added. It stays the same across versions."""
    settings: JSON
    """Its configuration, as its own tool has it."""


@strawberry.type
class TaskContract(Mirror[workflows.TaskContract]):
    """What an agent step is given, is to do, and must return."""

    task: str | None
    """Its instructions."""
    input_schema: JSON | None
    """The JSON Schema of what it is given."""
    output_schema: JSON | None
    """The JSON Schema of what it must return."""
    # `model` is taken by what a mirror mirrors.
    model_name: str | None = strawberry.field(name="model", resolver=lambda root: root.model.model)
    """The model that it runs on."""
    settings: JSON
    """The model's settings, such as its temperature."""


@strawberry.type
class Step(Part, Held[workflows.Step]):
    """One node of a workflow: a task, an event, a gateway or a sub-workflow."""

    kind: StepKind
    """What does its work."""
    name: str | None
    """Its name for people."""
    type: str | None
    """What its own tool calls it, such as `bpmn:userTask`."""
    container: str | None
    """The key of the sub-workflow step that it lies in."""
    attached_to: str | None
    """For a boundary event, the key of the step that it watches."""
    lane: str | None
    """The key of its lane."""
    process: str | None
    """The key of its process."""
    calls: str | None
    """What it calls, as written: a workflow's id, a BPMN process id or an n8n workflow id."""
    shape: Shape | None = strawberry.field(resolver=_shape)
    """Where it is drawn."""

    @strawberry.field
    def contract(self) -> TaskContract | None:
        """For an agent step, its task contract."""
        return TaskContract.of(self.model.contract) if self.model.contract else None

    @strawberry.field
    async def called(self, info: Info) -> WorkflowRef | None:
        """The readable workflow that `calls` names. Of several, the one nearest to this."""
        if not self.model.calls:
            return None
        call = (self.model.calls, self.version.workflow, self.version.scope)
        found = await info.context.load(workflows.called, call)
        return await find_node(info, found.id) if found else None

    @strawberry.field
    async def upstream(self, info: Info) -> list["ReachedStep"]:
        """Every other step that can lead to it: each once, nearest first."""
        return await self._reach(info, workflows.upstream)

    @strawberry.field
    async def downstream(self, info: Info) -> list["ReachedStep"]:
        """Every other step that can follow it: each once, nearest first."""
        return await self._reach(info, workflows.downstream)

    @strawberry.field
    async def history(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[StepRevision]:
        """The changes that made it what it is, through forks and merges. Newest first."""
        wanted, revisions = paging(first, after), await self._revisions(info)
        rest = [one for one in revisions if after is None or one.version.id < after]
        page = cut(rest, wanted, len(revisions), lambda one: one.version.id)
        return connect(page, StepRevision.of)

    @strawberry.field
    async def last_change(self, info: Info) -> StepRevision:
        """The first entry of its history, which says who last changed it."""
        return StepRevision.of((await self._revisions(info))[0])

    @strawberry.field
    async def knowledge(
        self,
        info: Info,
        first: int = 20,
        after: str | None = None,
        filter: KnowledgeFilter | None = None,
    ) -> Connection[KnowledgeRef]:
        """The readable items that are attached to it today, here or in a workflow that this one
        inherits from. Newest first, and before precedence."""
        subject = (self.version.workflow, self.model.key)
        return await knowledge_on(info, subject, filter, paging(first, after))

    async def _revisions(self, info: Info) -> list[workflows.StepRevision]:
        step = (self.version.id, self.model.key)
        return await info.context.load(workflows.step_histories, step) or []

    async def _reach(
        self, info: Info, walk: Callable[[workflows.Definition, str], list[workflows.Reached]]
    ) -> list["ReachedStep"]:
        info.context.spend(len(self.definition.steps))
        found = await asyncio.to_thread(walk, self.definition, self.model.key)
        mirror = Step.within(self.version, self.definition)
        return [ReachedStep(step=mirror(step), distance=distance) for step, distance in found]


@strawberry.type
class ReachedStep:
    """A step before or after another."""

    step: Step
    """The step."""
    distance: int
    """The fewest hops between the two."""


@strawberry.type
class StepEdge(Part, Held[workflows.Edge]):
    """An arrow from one step to another."""

    source: str
    """The key of the step that it leaves. A message may leave a pool."""
    target: str
    """The key of the step that it reaches. A message may reach a pool."""
    kind: EdgeKind
    """What it means."""
    label: str | None
    """Its name for people."""
    condition: str | None
    """When it is taken, in its own tool's language."""
    is_default: bool
    """Whether it is taken when no condition holds."""
    source_port: int
    """Which of the source's outputs it leaves, from 0."""
    target_port: int
    """Which of the target's inputs it reaches, from 0."""

    @strawberry.field
    def points(self) -> list[list[float]] | None:
        """Its line, as pairs of x and y."""
        route = self.definition.layout.routes.get(self.model.key)
        return mirrors(route.points, list) if route else None


@strawberry.type
class WorkflowElement(Part, Held[workflows.Element]):
    """What is neither step nor edge, such as a process, pool, lane or note."""

    kind: ElementKind
    """What it is."""
    name: str | None
    """Its name for people."""
    type: str | None
    """What its own tool calls it."""
    parent: str | None
    """The key of what it lies in."""
    process: str | None
    """For a pool, the key of the process that runs in it."""
    source: str | None
    """For an association, the key of one end."""
    target: str | None
    """For an association, the key of the other end."""
    shape: Shape | None = strawberry.field(resolver=_shape)
    """Where it is drawn."""
