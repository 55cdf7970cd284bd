"""What the workflow types have in common. They refer to each other, so some names are lazy."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import strawberry

from worklore import workflows
from worklore.api.base import Connection, PageInfo, find, mirrors
from worklore.api.context import Info
from worklore.api.filters import KnowledgeFilter
from worklore.core.errors import NotFound
from worklore.core.paging import Page, Paging
from worklore.core.values import parse
from worklore.knowledge import Filter
from worklore.knowledge.impact import Subject, attached_to

if TYPE_CHECKING:
    from worklore.api.workflows.types import Workflow, WorkflowVersion

M = TypeVar("M")
T = TypeVar("T")

WorkflowRef = Annotated["Workflow", strawberry.lazy("worklore.api.workflows.types")]
WorkflowVersionRef = Annotated["WorkflowVersion", strawberry.lazy("worklore.api.workflows.types")]


def as_version(version: workflows.Version) -> Any:
    """For a version that is at hand, which `link` would load a second time."""
    from worklore.api.workflows.types import WorkflowVersion

    return WorkflowVersion.of(version)


async def definition_of(info: Info, version: str, field: str | None = None) -> workflows.Definition:
    if definition := await info.context.load(workflows.get_definitions, version):
        return definition
    raise NotFound("workflow version", field=field)


def counted(info: Info, models: Sequence[M], mirror: Callable[[M], T]) -> list[T]:
    """A list that comes whole, since a canvas draws all of it."""
    info.context.spend(len(models))
    return mirrors(models, mirror)


async def knowledge_on(
    info: Info, subject: Subject, filter: KnowledgeFilter | None, wanted: Paging
) -> Connection[Any]:
    page = await info.context.load(attached_to, subject, parse(Filter, filter or {}), wanted)
    if page is None:
        return await connect_ids(info, None)
    ids = [item.id for item in page.nodes]
    return await connect_ids(info, Page(ids, page.has_next_page, page.end_cursor, page.total_count))


async def find_node(info: Info, id: str) -> Any:
    node = find(info.context, id)
    return await node if asyncio.iscoroutine(node) else node


async def connect_ids(info: Info, page: Page[str] | None) -> Connection[Any]:
    """The nodes that a page of ids names."""
    page = page or Page((), False, None)
    nodes = await asyncio.gather(*(find_node(info, id) for id in page.nodes))
    return Connection(
        nodes=[node for node in nodes if node is not None],
        page_info=PageInfo.of(page),
        total_count=page.total_count or 0,
    )
