"""Lookups and lists. What the caller may not read is simply absent."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from worklore import access
from worklore.access import Caller, Environment, Partition, Scope
from worklore.core.errors import NotFound
from worklore.core.paging import Page, Paging, cut, oldest_first
from worklore.graph import ByIds, Tx
from worklore.workflows.definition import Definition
from worklore.workflows.models import Version, Workflow
from worklore.workflows.statements import (
    DEFINITIONS,
    HISTORY,
    IN_SCOPES,
    KNOWN_STEPS,
    VERSIONS,
    WORKFLOWS,
    HistoryParams,
    InScopesParams,
    Listed,
    ScopeVersions,
    StepRef,
    StepsParams,
)


def may_read(caller: Caller, environment: Environment, scope: Scope) -> bool:
    """A workflow is read by those who read its workspace's shared knowledge."""
    return access.may_read(caller, Partition(environment, scope.id), scope, None)


def readable(caller: Caller, groups: Iterable[ScopeVersions]) -> Iterator[Version]:
    for group in groups:
        allowed = {
            environment
            for environment in {version.environment for version in group.versions}
            if may_read(caller, environment, group.scope)
        }
        yield from (version for version in group.versions if version.environment in allowed)


def get_workflows(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Workflow]:
    found = tx.all(WORKFLOWS, ByIds(ids=list(set(ids)))) if ids else []
    return {one.id: one for one in found if may_read(caller, one.environment, one.scope)}


def get_versions(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Version]:
    groups = tx.all(VERSIONS, ByIds(ids=list(set(ids)))) if ids else []
    return {version.id: version for version in readable(caller, groups)}


def get_workflow(tx: Tx, caller: Caller, id: str, field: str = "workflow") -> Workflow:
    if workflow := get_workflows(tx, caller, [id]).get(id):
        return workflow
    raise NotFound("workflow", field=field)


def get_version(tx: Tx, caller: Caller, id: str, field: str = "version") -> Version:
    if version := get_versions(tx, caller, [id]).get(id):
        return version
    raise NotFound("workflow version", field=field)


def load_definitions(tx: Tx, ids: Iterable[str]) -> dict[str, Definition]:
    """The content of versions that the caller is already known to read."""
    rows = tx.all(DEFINITIONS, ByIds(ids=list(set(ids))))
    return {id: Definition.from_stored(text) for id, text in rows}


def get_definitions(tx: Tx, caller: Caller, ids: Sequence[str]) -> dict[str, Definition]:
    return load_definitions(tx, get_versions(tx, caller, ids))


def known_steps(tx: Tx, steps: Iterable[StepRef]) -> set[StepRef]:
    """Those of the steps that exist, in workflows that the caller is already known to read."""
    wanted = list(set(steps))
    return set(tx.all(KNOWN_STEPS, StepsParams(steps=wanted))) if wanted else set()


def histories(
    tx: Tx, caller: Caller, ids: Sequence[str], paging: Paging
) -> dict[str, Page[Version]]:
    """A page of each workflow's own versions, newest first."""
    workflows = get_workflows(tx, caller, ids)
    params = HistoryParams(ids=list(workflows), below=paging.after or "", limit=paging.first + 1)
    found: defaultdict[str, list[Version]] = defaultdict(list)
    for version in tx.all(HISTORY, params):
        found[version.workflow].append(version)
    return {id: cut(found[id], paging, one.head.number) for id, one in workflows.items()}


def under(tx: Tx, caller: Caller, scope: str | None) -> list[tuple[Listed, Scope]]:
    """Every readable workflow at or beneath a scope, which by default is the organization."""
    scopes = {
        one.id: one
        for one in access.subtree(tx, caller, scope)
        if may_read(caller, caller.environment, one)
    }
    params = InScopesParams(scopes=list(scopes), environment=caller.environment)
    return [(listed, scopes[listed.scope]) for listed in tx.all(IN_SCOPES, params)]


def list_workflows(
    tx: Tx, caller: Caller, scope: str | None, archived: bool, paging: Paging
) -> Page[str]:
    ids = [listed.id for listed, _ in under(tx, caller, scope) if listed.archived == archived]
    return oldest_first(ids, paging, str)
