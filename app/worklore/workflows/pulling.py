"""Merging another workflow's changes into one, such as an upstream's into its fork."""

from collections.abc import Sequence

from worklore.access import Caller
from worklore.core.errors import Conflict, InvalidInput
from worklore.graph import Tx, WriteTx
from worklore.workflows import store
from worklore.workflows.ancestry import diverge
from worklore.workflows.definition import GROUPS, Definition
from worklore.workflows.editing import checked, hold, with_definitions
from worklore.workflows.inputs import Merge
from worklore.workflows.merging import merge
from worklore.workflows.models import Version, Workflow
from worklore.workflows.parts import AnyPart
from worklore.workflows.reading import get_version, get_workflows
from worklore.workflows.store import Draft
from worklore.workflows.walking import Walker

_NESTED_BASES = 3


def merge_into(tx: WriteTx, caller: Caller, change: Merge) -> Workflow:
    workflow = hold(tx, caller, change.workflow, change.expected_head)
    source = _source(tx, caller, workflow, change.version)
    if source.workflow == workflow.id:
        return workflow
    walker = Walker(tx, caller, [workflow.head.id, source.id])
    bases = diverge(walker, [workflow.head], [source]).bases
    if not bases:
        raise InvalidInput(
            "The two have no common ancestor that this key may read. Commit the edits instead.",
            field="version",
        )
    if source in bases:  # already merged
        return workflow

    ours, theirs = with_definitions(tx, workflow.head, source)
    if change.definition is None:
        base = _base(tx, walker, bases, _NESTED_BASES)
        base = _settled(base, ours.definition, theirs.definition, change)
        definition = merge(base, ours.definition, theirs.definition)
    else:
        definition = checked(change.definition)
    draft = Draft("workflow.merge", workflow, definition, [ours, theirs], message=change.message)
    return store.save(tx, caller, draft)


def _source(tx: Tx, caller: Caller, workflow: Workflow, version: str | None) -> Version:
    if version is not None:
        return get_version(tx, caller, version)
    for upstream in get_workflows(tx, caller, [workflow.upstream or ""]).values():
        return upstream.head
    raise InvalidInput("The workflow has no upstream. Name the version to merge.", field="version")


def _base(tx: Tx, walker: Walker, bases: Sequence[Version], depth: int) -> Definition:
    """Where both sides have merged the same two lines of work, the base is those two merged.

    Either alone would take the other's changes for new, and bring back what a side has undone.
    """
    first, *others = with_definitions(tx, *bases)
    merged, covered = first.definition, [first.version]
    for other in others:
        if depth and (older := diverge(walker, covered, [other.version]).bases):
            try:
                merged = merge(_base(tx, walker, older, depth - 1), merged, other.definition)
            except Conflict:
                continue
            covered.append(other.version)
    return merged


def _settled(base: Definition, ours: Definition, theirs: Definition, change: Merge) -> Definition:
    """A side wins a part if the base is made to say that the other side never touched it."""
    parts: dict[str, AnyPart | None] = {part.key: part for part in base.parts}
    known = {part.key for side in (base, ours, theirs) for part in side.parts}
    for field, keys, loser in (("ours", change.ours, theirs), ("theirs", change.theirs, ours)):
        if unknown := keys - known:
            raise InvalidInput(f"Neither side has the key {min(unknown)!r}. Check it.", field=field)
        parts |= dict.fromkeys(keys) | {part.key: part for part in loser.parts if part.key in keys}
    groups = {
        group: tuple(part for part in parts.values() if type(part) is sort)
        for sort, group in GROUPS.items()
    }
    return base.model_copy(update=groups)
