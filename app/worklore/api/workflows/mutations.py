"""Changing workflows."""

import strawberry
from strawberry.scalars import JSON

from worklore import workflows
from worklore.api.base import field_of, given
from worklore.api.context import Info
from worklore.api.workflows.edits import WorkflowEdit
from worklore.api.workflows.types import Workflow
from worklore.core.values import parse


@given
class Versioning:
    message: str | None
    """Why, for the history."""


@given
class WorkflowCreateInput(Versioning):
    """A new workflow."""

    scope: str
    """Its workspace, by path or id."""
    name: str | None
    """By default, the definition's."""
    definition: JSON | None
    """Its steps, edges and layout, in Worklore's JSON."""


@given
class WorkflowImportInput(Versioning):
    """One file, which is one workflow."""

    scope: str
    """The workspace, by path or id."""
    content_base64: str
    """The file's bytes. Its format is told from its content."""
    name: str | None
    """By default the file's own, or the name that the workflow has."""
    workflow: strawberry.ID | None
    """Make the file this workflow's next version."""
    base: strawberry.ID | None
    """The version that the file was edited from, to merge it with what was saved since.
    Without this, the file replaces the head."""


@given
class WorkflowCommitInput(Versioning):
    """Either `edits` or a whole `definition`."""

    base: strawberry.ID
    """The version that was edited."""
    edits: list[WorkflowEdit] | None
    """All are applied, or none. Only the result has to be valid."""
    definition: JSON | None
    """The edited workflow, in Worklore's JSON. Its keys are taken as they are."""


@given
class WorkflowForkInput(Versioning):
    """A copy that remembers where it came from."""

    version: strawberry.ID
    """The version to start from."""
    scope: str
    """The fork's workspace, by path or id."""
    name: str | None
    """By default, the original's."""


@given
class WorkflowMergeInput(Versioning):
    """What to merge into a workflow, and how to settle its conflicts."""

    workflow: strawberry.ID
    """The workflow that changes."""
    version: strawberry.ID | None
    """A version that shares an ancestor with it. By default, the head of its upstream."""
    ours: list[str] | None
    """The keys of parts that stay wholly as the workflow has them."""
    theirs: list[str] | None
    """The keys of parts that become wholly as `version` has them."""
    definition: JSON | None
    """The result, if the caller merged by itself. It needs `version` and `expectedHead`."""
    expected_head: strawberry.ID | None
    """Refuse with CONFLICT if the head is no longer this."""


@given
class WorkflowRevertInput(Versioning):
    """The version to go back to."""

    to: strawberry.ID
    """A version of the workflow."""
    expected_head: strawberry.ID | None
    """Refuse with CONFLICT if the head is no longer this."""


@given
class WorkflowRenameInput:
    """A workflow's new name."""

    workflow: strawberry.ID
    """The workflow."""
    name: str
    """Its name for people."""


@given
class WorkflowArchiveInput:
    """A workflow to archive."""

    workflow: strawberry.ID
    """The workflow."""


@given
class WorkflowRestoreInput:
    """A workflow to restore."""

    workflow: strawberry.ID
    """The workflow."""


@strawberry.type
class Changed:
    workflow: Workflow
    """The workflow, as this change left it."""


@strawberry.type
class WorkflowCreatePayload(Changed):
    """The result of `workflowCreate`."""


@strawberry.type
class WorkflowImportPayload(Changed):
    """The result of `workflowImport`."""


@strawberry.type
class WorkflowCommitPayload(Changed):
    """The result of `workflowCommit`."""


@strawberry.type
class WorkflowForkPayload(Changed):
    """The result of `workflowFork`."""


@strawberry.type
class WorkflowMergePayload(Changed):
    """The result of `workflowMerge`."""


@strawberry.type
class WorkflowRevertPayload(Changed):
    """The result of `workflowRevert`."""


@strawberry.type
class WorkflowRenamePayload(Changed):
    """The result of `workflowRename`."""


@strawberry.type
class WorkflowArchivePayload(Changed):
    """The result of `workflowArchive`."""


@strawberry.type
class WorkflowRestorePayload(Changed):
    """The result of `workflowRestore`."""


@strawberry.type
class WorkflowMutations:
    @strawberry.mutation
    async def workflow_create(
        self, info: Info, input: WorkflowCreateInput
    ) -> WorkflowCreatePayload | None:
        """Start a workflow, empty or from a definition. Needs WRITER on the workspace."""
        workflow = await info.context.write(workflows.create, parse(workflows.NewWorkflow, input))
        return WorkflowCreatePayload(workflow=Workflow.of(workflow))

    @strawberry.mutation
    async def workflow_import(
        self, info: Info, input: WorkflowImportInput
    ) -> WorkflowImportPayload | None:
        """Store a BPMN 2.0, n8n or Worklore file as a new workflow, or as one's next version."""
        workflow = await info.context.write(workflows.import_file, parse(workflows.Import, input))
        return WorkflowImportPayload(workflow=Workflow.of(workflow))

    @strawberry.mutation
    async def workflow_commit(
        self, info: Info, input: WorkflowCommitInput
    ) -> WorkflowCommitPayload | None:
        """Save edits made to `base`. They merge with whatever was saved since, and any that
        overlap give CONFLICT, with `steps` and `conflicts` in the error's extensions."""
        workflow = await info.context.write(workflows.commit, parse(workflows.Commit, input))
        return WorkflowCommitPayload(workflow=Workflow.of(workflow))

    @strawberry.mutation
    async def workflow_fork(
        self, info: Info, input: WorkflowForkInput
    ) -> WorkflowForkPayload | None:
        """Start a workflow from any readable version, in a workspace that the caller writes."""
        workflow = await info.context.write(workflows.fork, parse(workflows.Fork, input))
        return WorkflowForkPayload(workflow=Workflow.of(workflow))

    @strawberry.mutation
    async def workflow_merge(
        self, info: Info, input: WorkflowMergeInput
    ) -> WorkflowMergePayload | None:
        """Bring in what a related workflow has changed since their common ancestor. With no
        `version`, this pulls the head of the workflow's upstream."""
        workflow = await info.context.write(workflows.merge_into, parse(workflows.Merge, input))
        return WorkflowMergePayload(workflow=Workflow.of(workflow))

    @strawberry.mutation
    async def workflow_revert(
        self, info: Info, input: WorkflowRevertInput
    ) -> WorkflowRevertPayload | None:
        """Append a version with an earlier one's content."""
        workflow = await info.context.write(workflows.revert, parse(workflows.Revert, input))
        return WorkflowRevertPayload(workflow=Workflow.of(workflow))

    @strawberry.mutation
    async def workflow_rename(
        self, info: Info, input: WorkflowRenameInput
    ) -> WorkflowRenamePayload | None:
        """Give a workflow another name, which makes no version."""
        workflow = await info.context.write(workflows.rename, parse(workflows.Renaming, input))
        return WorkflowRenamePayload(workflow=Workflow.of(workflow))

    @strawberry.mutation
    async def workflow_archive(
        self, info: Info, input: WorkflowArchiveInput
    ) -> WorkflowArchivePayload | None:
        """Close a workflow to edits and take it off lists. It can still be read and forked."""
        id = field_of(input, "workflow")
        workflow = await info.context.write(workflows.set_archived, id, archived=True)
        return WorkflowArchivePayload(workflow=Workflow.of(workflow))

    @strawberry.mutation
    async def workflow_restore(
        self, info: Info, input: WorkflowRestoreInput
    ) -> WorkflowRestorePayload | None:
        """Bring an archived workflow back."""
        id = field_of(input, "workflow")
        workflow = await info.context.write(workflows.set_archived, id, archived=False)
        return WorkflowRestorePayload(workflow=Workflow.of(workflow))
