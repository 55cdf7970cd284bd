"""The scope tree."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

from worklore import audit
from worklore.access import rules
from worklore.access.descriptions import describe
from worklore.access.lookup import get_scope, load_scopes
from worklore.access.models import PLATFORM, Caller, Scope, ScopeLevel
from worklore.access.statements import (
    CHANGE_SCOPE,
    CHILDREN,
    CREATE_SCOPE,
    DELETE_SCOPE,
    IN_SIGHT,
    LOCK_SCOPE,
    REPATH,
    ChangeParams,
    CreateScopeParams,
    RepathParams,
    SightParams,
)
from worklore.core import limits
from worklore.core.errors import Conflict, Forbidden, InvalidInput, LimitExceeded
from worklore.core.ids import new_id
from worklore.core.paging import Page, Paging, cut, oldest_first
from worklore.core.values import Input, Label, Note, Ref, Slug, at_most
from worklore.graph import ById, ByIds, Tx, WriteTx

_EVERYTHING = Paging.model_construct(first=2**31)

MAY_HOLD = {
    ScopeLevel.ORGANIZATION: (ScopeLevel.DEPARTMENT, ScopeLevel.GROUP, ScopeLevel.WORKSPACE),
    ScopeLevel.DEPARTMENT: (ScopeLevel.DEPARTMENT, ScopeLevel.GROUP, ScopeLevel.WORKSPACE),
    ScopeLevel.GROUP: (ScopeLevel.GROUP, ScopeLevel.WORKSPACE),
}


ModelName = Annotated[str, at_most(limits.LABEL_BYTES)]
"""An empty one stands for none."""


class ScopeSettings(Input):
    default_model: ModelName | None = None
    description: Note | None = None
    """Stored by `invocations`, which screens it."""


class NewScope(ScopeSettings):
    parent: Ref
    level: ScopeLevel
    slug: Slug
    name: Label | None = None


class ScopeChange(ScopeSettings):
    scope: Ref
    slug: Slug | None = None
    name: Label | None = None


def lock_organization(tx: WriteTx, caller: Caller) -> None:
    """Changes to the tree, members, grants and keys are rare, so they simply take turns."""
    tx.run(LOCK_SCOPE, ById(id=caller.organization))


def create_scope(tx: WriteTx, caller: Caller, new: NewScope) -> Scope:
    lock_organization(tx, caller)
    parent = get_scope(tx, caller, new.parent, "parent")
    rules.require_admin(caller, parent, "create a scope")
    if new.level not in MAY_HOLD.get(parent.level, ()):
        raise InvalidInput(
            f"A {new.level} cannot lie in a {parent.level}. Beneath an organization, which "
            "organizationCreate makes, the order is departments, groups, workspaces.",
            field="level",
        )
    scope = insert_scope(tx, parent, new.level, new.slug, new.name)
    scope = _set_model(tx, scope, new.default_model)
    audit.record(tx, caller, "scope.create", scope, scope.id, every_environment=True)
    return scope


def insert_scope(
    tx: WriteTx, parent: Scope | None, level: ScopeLevel, slug: str, name: str | None
) -> Scope:
    id = new_id("scope") if parent else PLATFORM
    above = parent.lineage if parent else ()
    if len(above) > limits.SCOPE_DEPTH:
        raise LimitExceeded(f"Scopes nest at most {limits.SCOPE_DEPTH} deep.", field="parent")
    scope = Scope(
        id=id,
        level=level,
        path=free_path(tx, parent.path if parent and len(above) > 1 else "", slug),
        name=name or slug,
        organization=parent.organization if parent and len(above) > 1 else id,
        created_at=tx.now(),
        lineage=(id, *above),
    )
    stored = scope.model_dump(exclude={"lineage"})
    tx.run(CREATE_SCOPE, CreateScopeParams(scope=stored, label=level.title(), parent=scope.parent))
    return scope


def _set_model(tx: WriteTx, scope: Scope, model: str | None) -> Scope:
    if model is None:
        return scope
    tx.run(CHANGE_SCOPE, ChangeParams(id=scope.id, changes={"defaultModel": model or None}))
    return scope.model_copy(update={"default_model": model or None})


def free_path(tx: Tx, parent: str, slug: str) -> str:
    path = f"{parent}/{slug}" if parent else slug
    if load_scopes(tx, [path]):
        raise Conflict(f"{path} already exists. Choose another slug.", field="slug")
    return path


def update_scope(tx: WriteTx, caller: Caller, change: ScopeChange) -> Scope:
    """Rename a scope. Knowledge and grants point at its id, so they stay with it."""
    lock_organization(tx, caller)
    scope = get_scope(tx, caller, change.scope)
    rules.require_admin(caller, scope, "change a scope")
    if change.slug not in (None, scope.slug):
        _require_parent_admin(tx, caller, scope, "change a slug")
        path = free_path(tx, scope.path.rpartition("/")[0], change.slug)
        tx.run(REPATH, RepathParams(id=scope.id, path=path))
    if change.name:
        tx.run(CHANGE_SCOPE, ChangeParams(id=scope.id, changes={"name": change.name}))
    _set_model(tx, scope, change.default_model)
    audit.record(tx, caller, "scope.update", scope, scope.id, every_environment=True)
    return get_scope(tx, caller, scope.id)


def delete_scope(tx: WriteTx, caller: Caller, ref: str) -> Scope:
    lock_organization(tx, caller)
    scope = get_scope(tx, caller, ref)
    rules.require_admin(caller, scope, "delete a scope")
    _require_parent_admin(tx, caller, scope, "delete a scope")
    tx.run(LOCK_SCOPE, ById(id=scope.id))
    describe(tx, scope.id, "")
    if not tx.run(DELETE_SCOPE, ById(id=scope.id)):
        raise Conflict(
            f"{scope.path} is not empty. It holds scopes, agents, items, workflows, runs or "
            "proposals, in some environment. Remove those first, or move it out of the way.",
            field="scope",
        )
    audit.record(tx, caller, "scope.delete", scope, scope.id, every_environment=True)
    return scope


def _require_parent_admin(tx: Tx, caller: Caller, scope: Scope, action: str) -> None:
    """A slug is a name among siblings, which the scope's own admins may not know of."""
    if scope.parent in (None, PLATFORM):
        raise Forbidden(f"You cannot {action} at the level of the {scope.level.lower()}.")
    rules.require_admin(caller, get_scope(tx, caller, scope.parent), action)


def children(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, list[Scope]]:
    found: dict[str, list[Scope]] = {id: [] for id in ids}
    for child in tx.all(CHILDREN, ByIds(ids=ids)):
        if rules.may_see(caller, child):
            found[child.lineage[1]].append(child)
    return found


def subtree(tx: Tx, caller: Caller, ref: str | None) -> list[Scope]:
    """A scope and everything beneath it that the caller may see. By default, its organization."""
    return list(subtree_page(tx, caller, ref, _EVERYTHING).nodes)


def subtree_page(tx: Tx, caller: Caller, ref: str | None, paging: Paging) -> Page[Scope]:
    """Oldest first. What is out of sight is not even walked."""
    top = get_scope(tx, caller, ref or caller.organization, "under")
    root = [PLATFORM] if top.id == PLATFORM else []
    if root:  # beneath it lies only the caller's organization
        top = get_scope(tx, caller, caller.organization)
    whole, alone = ([], []) if top.id == PLATFORM else rules.in_sight(caller, top)
    params = SightParams(
        whole=whole, alone=alone + root, after=paging.after or "", limit=paging.first + 1
    )
    total, scopes = tx.one(IN_SIGHT, params)
    page = cut(scopes, paging, total)
    # One may have moved out of sight just now.
    return replace(page, nodes=[scope for scope in page.nodes if rules.may_see(caller, scope)])


def is_leaf(tx: Tx, scope: Scope) -> bool:
    return scope.level is ScopeLevel.WORKSPACE or not tx.all(CHILDREN, ByIds(ids=[scope.id]))


def organizations(tx: Tx, caller: Caller, paging: Paging) -> Page[Scope]:
    """The operator sees that each tenant exists, and nothing inside it."""
    if caller.organization != PLATFORM:
        return oldest_first([get_scope(tx, caller, caller.organization)], paging)
    return oldest_first(tx.all(CHILDREN, ByIds(ids=[PLATFORM])), paging)
