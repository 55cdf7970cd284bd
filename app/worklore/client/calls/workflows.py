"""Workflows, their versions, and where each came from."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Any, Literal, TypedDict, Unpack

from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Operation, Pages, Plan, node, paged
from worklore.client.results import ActorRef, Page, Result, ScopeRef

Format = Literal["BPMN", "JSON", "MERMAID"]


class WorkflowRef(Result, frozen=True):
    id: str
    name: str
    scope: ScopeRef

    def __str__(self) -> str:
        return f"{self.name} in {self.scope}"


class VersionRef(Result, frozen=True):
    id: str
    number: int
    message: str | None
    author: ActorRef | None
    created_at: datetime


class Workflow(WorkflowRef, frozen=True):
    head: VersionRef
    upstream: WorkflowRef | None
    archived_at: datetime | None


class Contract(Result, frozen=True):
    task: str | None
    model: str | None
    input_schema: Any
    output_schema: Any
    settings: Any


class StepRef(Result, frozen=True):
    key: str
    kind: str
    name: str | None


class Step(StepRef, frozen=True):
    contract: Contract | None


class Edge(Result, frozen=True):
    key: str
    kind: str
    source: str
    target: str
    label: str | None
    condition: str | None

    @property
    def guard(self) -> str | None:
        return self.condition or self.label


class PlacedVersion(VersionRef, frozen=True):
    workflow: WorkflowRef


class WorkflowVersion(PlacedVersion, frozen=True):
    steps: list[Step]
    edges: list[Edge]

    def onward(self) -> dict[str, list[Edge]]:
        """The edges that leave each step, by its key."""
        found: dict[str, list[Edge]] = {step.key: [] for step in self.steps}
        for edge in self.edges:
            found.setdefault(edge.source, []).append(edge)
        return found


class Relative(Result, frozen=True):
    distance: int
    version: PlacedVersion


class FieldChange(Result, frozen=True):
    field: str
    before: Any
    after: Any


class Part(Result, frozen=True):
    key: str


class PartChange(Result, frozen=True):
    after: Part
    fields: list[FieldChange]


class Changes(Result, frozen=True):
    added: list[Part]
    removed: list[Part]
    changed: list[PartChange]


class Diff(Result, frozen=True):
    steps: Changes
    edges: Changes
    elements: Changes
    fields: list[FieldChange]

    def lines(self) -> list[str]:
        """A line for each difference, with values quoted."""
        lines = [f"~ workflow {_change(field)}" for field in self.fields]
        for noun, parts in (("step", self.steps), ("edge", self.edges), ("element", self.elements)):
            lines += [f"+ {noun} {part.key!r}" for part in parts.added]
            lines += [f"- {noun} {part.key!r}" for part in parts.removed]
            for part in parts.changed:
                lines += [f"~ {noun} {part.after.key!r} {_change(field)}" for field in part.fields]
        return lines


def _change(change: FieldChange) -> str:
    return f"{change.field}: {change.before!r} -> {change.after!r}"


class _Exported(Result, frozen=True):
    export: Annotated[str, "(format: $format)"]


class Naming(TypedDict, total=False):
    name: str | None
    message: str | None


class Merging(TypedDict, total=False):
    version: str | None
    ours: Sequence[str] | None
    theirs: Sequence[str] | None
    expected_head: str | None
    message: str | None


_VERSION = "node(id: $id) { ... on WorkflowVersion { %s } }"

GET = node("Workflow", Workflow, "workflow")
GET_VERSION = node("WorkflowVersion", WorkflowVersion, "version")
LIST = paged(
    "workflows($page, under: $under, archived: $archived) {...}",
    Page[Workflow],
    under="String",
    archived="Boolean!",
)
VERSIONS = paged(
    "workflow(id: $id) { versions($page) {...} }", Page[VersionRef], "workflow", id="ID!"
)
ANCESTORS = paged(_VERSION % "ancestors($page) {...}", Page[Relative], "version", id="ID!")
DESCENDANTS = paged(_VERSION % "descendants($page) {...}", Page[Relative], "version", id="ID!")
DIFF = Operation(
    f"query($id: ID!, $old: ID!) {{ {_VERSION % 'diff(from: $old) {...}'} }}", Diff, "version"
)
EXPORT = Operation(
    "query($id: ID!, $format: WorkflowFormat!) { node(id: $id) { ... on WorkflowVersion {...} } }",
    _Exported,
    "version",
)
CREATE = Mutation("workflowCreate.workflow", Workflow)
IMPORT = Mutation("workflowImport.workflow", Workflow)
COMMIT = Mutation("workflowCommit.workflow", Workflow)
FORK = Mutation("workflowFork.workflow", Workflow)
MERGE = Mutation("workflowMerge.workflow", Workflow)
REVERT = Mutation("workflowRevert.workflow", Workflow)
RENAME = Mutation("workflowRename.workflow", Workflow)
ARCHIVE = Mutation("workflowArchive.workflow", Workflow)
RESTORE = Mutation("workflowRestore.workflow", Workflow)


class WorkflowCalls:
    @listing
    def workflows(self, under: str | None = None, *, archived: bool = False) -> Pages[Workflow]:
        """The workflows at or beneath a scope, by default the organization."""
        return Pages(LIST, {"under": under, "archived": archived})

    @call
    def workflow(self, id: str) -> Plan[Workflow]:
        """One workflow. Its `head` is its present version."""
        return GET(id=id)

    @call
    def workflow_version(self, id: str) -> Plan[WorkflowVersion]:
        """One version, with its steps and edges."""
        return GET_VERSION(id=id)

    @listing
    def workflow_versions(self, workflow: str) -> Pages[VersionRef]:
        """A workflow's own versions, newest first."""
        return Pages(VERSIONS, {"id": workflow})

    @listing
    def ancestors(self, version: str) -> Pages[Relative]:
        """The versions that this one derives from, through forks and merges, nearest first."""
        return Pages(ANCESTORS, {"id": version})

    @listing
    def descendants(self, version: str) -> Pages[Relative]:
        """The versions that derive from this one, nearest first."""
        return Pages(DESCENDANTS, {"id": version})

    @call
    def diff(self, old: str, new: str) -> Plan[Diff]:
        """What changed from one version to another, layout aside."""
        return DIFF(id=new, old=old)

    @call
    def export_workflow(self, version: str, format: Format = "JSON") -> Plan[str]:
        """A version as the text of a file."""
        return (yield from EXPORT(id=version, format=format)).export

    @call
    def import_workflow(
        self,
        content: bytes,
        *,
        scope: str,
        workflow: str | None = None,
        base: str | None = None,
        **naming: Unpack[Naming],
    ) -> Plan[Workflow]:
        """Store a BPMN, n8n or native file as a new workflow, or as `workflow`'s next version."""
        return IMPORT(content_base64=content, scope=scope, workflow=workflow, base=base, **naming)

    @call
    def create_workflow(
        self, definition: Any, *, scope: str, **naming: Unpack[Naming]
    ) -> Plan[Workflow]:
        """Store a definition in the native JSON form."""
        return CREATE(definition=definition, scope=scope, **naming)

    @call
    def commit_workflow(
        self, base: str, definition: Any, message: str | None = None
    ) -> Plan[Workflow]:
        """Save a definition that was edited from version `base`, merged with any later changes."""
        return COMMIT(base=base, definition=definition, message=message)

    @call
    def fork_workflow(
        self, version: str, *, scope: str, **naming: Unpack[Naming]
    ) -> Plan[Workflow]:
        """Start a new workflow from a version."""
        return FORK(version=version, scope=scope, **naming)

    @call
    def merge_workflow(self, workflow: str, **how: Unpack[Merging]) -> Plan[Workflow]:
        """Merge a version into a workflow: by default, the head of the one it was forked from."""
        return MERGE(workflow=workflow, **how)

    @call
    def revert_workflow(self, to: str, message: str | None = None) -> Plan[Workflow]:
        """Append a version that equals an earlier one."""
        return REVERT(to=to, message=message)

    @call
    def rename_workflow(self, workflow: str, name: str) -> Plan[Workflow]:
        """Give a workflow another name."""
        return RENAME(workflow=workflow, name=name)

    @call
    def archive_workflow(self, workflow: str) -> Plan[Workflow]:
        """Take a workflow out of lists, reversibly."""
        return ARCHIVE(workflow=workflow)

    @call
    def restore_workflow(self, workflow: str) -> Plan[Workflow]:
        """Undo `archive_workflow`."""
        return RESTORE(workflow=workflow)
