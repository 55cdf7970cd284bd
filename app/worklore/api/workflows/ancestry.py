"""How versions, workflows and steps are related."""

from typing import Annotated, Any

import strawberry

from worklore import workflows
from worklore.api.base import Mirror, PageInfo, link, mirrors, paging
from worklore.api.context import Info
from worklore.api.workflows.shared import WorkflowRef, WorkflowVersionRef, as_version
from worklore.core.errors import NotFound
from worklore.core.paging import Page
from worklore.workflows import StepAction


def _version(root: Any) -> Any:
    return as_version(root.model.version)


@strawberry.type
class Relative(Mirror[workflows.Relative]):
    version: WorkflowVersionRef = strawberry.field(resolver=_version)
    """The version."""
    distance: int
    """The fewest derivations between the two, through versions that the caller may read."""


@strawberry.type
class Ancestor(Relative):
    """A version that another derives from."""


@strawberry.type
class Descendant(Relative):
    """A version that derives from another."""


@strawberry.type
class AncestorConnection:
    """One page of ancestors. It has no count, which would cost a walk over all of them."""

    nodes: list[Ancestor]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""


@strawberry.type
class DescendantConnection:
    """One page of descendants. It has no count, which would cost a walk over all of them."""

    nodes: list[Descendant]
    """What is on this page."""
    page_info: PageInfo
    """How to get the next page."""


def _base(root: Any) -> Any:
    return next(map(as_version, root.model.bases), None)


@strawberry.type
class Divergence(Mirror[workflows.Divergence]):
    """How far two versions have drifted apart. Forks, merges and moved boxes are not counted."""

    common_ancestor: WorkflowVersionRef | None = strawberry.field(resolver=_base)
    """The latest version that both derive from. Null if there is none that the caller may read."""
    ahead: int
    """The changes that only this side has."""
    behind: int
    """The changes that only the other side has."""


@strawberry.type
class StepRevision(Mirror[workflows.StepRevision]):
    """One change to a step."""

    version: WorkflowVersionRef = strawberry.field(resolver=_version)
    """The version that made it, with its author and time."""
    action: StepAction
    """What it did."""


@strawberry.type
class WorkflowCall(Mirror[workflows.Call]):
    """A workflow that calls another."""

    workflow: WorkflowRef = link(lambda call: call.workflow.id)
    """The calling workflow."""
    steps: list[str]
    """The keys of the steps in its head that make the call."""


@strawberry.type
class SimilarWorkflow(Mirror[workflows.Lookalike]):
    """A workflow that resembles another."""

    workflow: WorkflowRef = link(lambda found: found.workflow)
    """The workflow."""
    similarity: float
    """The share of step kinds, words of names and connections that the two have in common."""


@strawberry.type
class Derived(Mirror[workflows.Version]):
    @strawberry.field
    async def ancestors(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> AncestorConnection:
        """Nearest first, each once. The walk stops at a version that the caller may not read."""
        page = await self._relatives(info, first, after, forwards=False)
        nodes = mirrors(page.nodes, Ancestor.of)
        return AncestorConnection(nodes=nodes, page_info=PageInfo.of(page))

    @strawberry.field
    async def descendants(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> DescendantConnection:
        """Nearest first, each once. The walk stops at a version that the caller may not read."""
        page = await self._relatives(info, first, after, forwards=True)
        nodes = mirrors(page.nodes, Descendant.of)
        return DescendantConnection(nodes=nodes, page_info=PageInfo.of(page))

    @strawberry.field
    async def divergence(
        self,
        info: Info,
        other: Annotated[
            strawberry.ID,
            strawberry.argument(name="from", description="Any version that the caller may read."),
        ],
    ) -> Divergence:
        """Its common ancestor with that version, and how far it is ahead and behind."""
        if found := await info.context.load(workflows.compare, (self.model.id, str(other))):
            return Divergence.of(found)
        raise NotFound("workflow version", field="from")

    async def _relatives(
        self, info: Info, first: int, after: str | None, *, forwards: bool
    ) -> Page[workflows.Relative]:
        wanted = paging(first, after)
        page = await info.context.load(workflows.relatives, self.model.id, wanted, forwards)
        return page or Page((), False, None)
