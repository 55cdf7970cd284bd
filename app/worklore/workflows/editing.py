"""Creating, importing, committing to, forking, reverting and archiving workflows."""

from typing import Any

from worklore import access, audit
from worklore.access import Caller, Role, Scope, ScopeLevel
from worklore.core.errors import Conflict, InvalidInput, within
from worklore.core.values import Input, parse
from worklore.graph import ById, Tx, WriteTx
from worklore.workflows import files, store
from worklore.workflows.definition import Definition
from worklore.workflows.edits import Edit, apply_edits
from worklore.workflows.files import native
from worklore.workflows.identity import carry_identity
from worklore.workflows.inputs import Commit, Fork, Import, NewWorkflow, Renaming, Revert
from worklore.workflows.merging import merge
from worklore.workflows.models import Version, Workflow
from worklore.workflows.reading import get_version, get_workflow, load_definitions
from worklore.workflows.statements import CHANGE, LOCK, ChangeParams
from worklore.workflows.store import Draft, Parent


class _Edits(Input):
    edits: list[Edit]


def create(tx: WriteTx, caller: Caller, new: NewWorkflow) -> Workflow:
    scope = _workspace(tx, caller, new.scope)
    draft = Draft("workflow.create", scope, checked(new.definition), (), new.name, new.message)
    return store.save(tx, caller, draft)


def import_file(tx: WriteTx, caller: Caller, file: Import) -> Workflow:
    """A new workflow, or the next version of one, whose steps then keep their identity."""
    scope = _workspace(tx, caller, file.scope)
    with within("contentBase64"):
        definition = files.read(file.content_base64)
    if file.workflow is None:
        draft = Draft("workflow.import", scope, definition, (), file.name, file.message)
        return store.save(tx, caller, draft)

    if get_workflow(tx, caller, file.workflow).scope.id != scope.id:
        raise InvalidInput("The workflow lies in another workspace. Name its own.", field="scope")
    workflow = hold(tx, caller, file.workflow)
    base = workflow.head if file.base is None else get_version(tx, caller, file.base, "base")
    if base.workflow != workflow.id:
        raise InvalidInput("That is a version of another workflow. Name its own.", field="base")
    started, head = with_definitions(tx, base, workflow.head)
    definition = _onto(head, started, carry_identity(started.definition, definition))
    draft = Draft("workflow.import", workflow, definition, [head], file.name, file.message)
    return store.save(tx, caller, draft)


def commit(tx: WriteTx, caller: Caller, change: Commit) -> Workflow:
    """Apply what the caller did to `base` to whatever the head is by now."""
    base = get_version(tx, caller, change.base, "base")
    workflow = hold(tx, caller, base.workflow)
    started, head = with_definitions(tx, base, workflow.head)
    if change.definition is None:
        edited = apply_edits(started.definition, parse(_Edits, {"edits": change.edits}).edits)
    else:
        edited = checked(change.definition)
    definition = _onto(head, started, edited)
    draft = Draft("workflow.commit", workflow, definition, [head], message=change.message)
    return store.save(tx, caller, draft)


def fork(tx: WriteTx, caller: Caller, new: Fork) -> Workflow:
    version = get_version(tx, caller, new.version)
    scope = _workspace(tx, caller, new.scope)
    (source,) = with_definitions(tx, version)
    name = new.name or get_workflow(tx, caller, version.workflow).name
    draft = Draft("workflow.fork", scope, source.definition, [source], name, new.message)
    return store.save(tx, caller, draft)


def revert(tx: WriteTx, caller: Caller, change: Revert) -> Workflow:
    """Append a version with an earlier one's content. Nothing leaves the history."""
    version = get_version(tx, caller, change.to, "to")
    workflow = hold(tx, caller, version.workflow, change.expected_head)
    earlier, head = with_definitions(tx, version, workflow.head)
    draft = Draft("workflow.revert", workflow, earlier.definition, [head], message=change.message)
    return store.save(tx, caller, draft)


def rename(tx: WriteTx, caller: Caller, change: Renaming) -> Workflow:
    return store.rename(tx, caller, hold(tx, caller, change.workflow), change.name)


def set_archived(tx: WriteTx, caller: Caller, id: str, archived: bool) -> Workflow:
    workflow = _lock(tx, caller, id)
    if (workflow.archived_at is not None) == archived:
        return workflow
    since = tx.now() if archived else None
    tx.run(CHANGE, ChangeParams(id=id, name=workflow.name, archived_at=since))
    action = "workflow.archive" if archived else "workflow.restore"
    audit.record(tx, caller, action, workflow.scope, id)
    return workflow.model_copy(update={"archived_at": since})


def hold(tx: WriteTx, caller: Caller, id: str, expected_head: str | None = None) -> Workflow:
    """A workflow that the caller may edit, as it is now that it is locked."""
    workflow = _lock(tx, caller, id)
    if workflow.archived_at:
        raise Conflict("The workflow is archived. Restore it, or fork it.")
    if expected_head not in (None, workflow.head.id):
        raise Conflict(
            f"The workflow is at version {workflow.head.number} by now. Read it again.",
            field="expectedHead",
        )
    return workflow


def with_definitions(tx: Tx, *versions: Version) -> list[Parent]:
    definitions = load_definitions(tx, (version.id for version in versions))
    return [Parent(version, definitions[version.id]) for version in versions]


def checked(definition: dict[str, Any]) -> Definition:
    with within("definition"):
        return native.read({"format": native.FORMAT} | definition)


def _onto(head: Parent, base: Parent, edited: Definition) -> Definition:
    if base.version.id == head.version.id:
        return edited
    return merge(base.definition, edited, head.definition)


def _lock(tx: WriteTx, caller: Caller, id: str) -> Workflow:
    access.require(caller, Role.WRITER, get_workflow(tx, caller, id).scope, "change this workflow")
    tx.run(LOCK, ById(id=id))
    return get_workflow(tx, caller, id)


def _workspace(tx: Tx, caller: Caller, ref: str) -> Scope:
    scope = access.get_scope(tx, caller, ref)
    if scope.level is not ScopeLevel.WORKSPACE:
        raise InvalidInput("A workflow lives in a workspace. Name one.", field="scope")
    access.require(caller, Role.WRITER, scope, "store a workflow")
    return scope
