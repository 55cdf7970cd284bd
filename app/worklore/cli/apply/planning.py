"""Comparing the file with the server. What the file does not mention is left alone."""

import json
from collections.abc import Callable, Mapping
from functools import cache, partial
from typing import Any

import msgspec

from worklore.cli.apply.changes import Change
from worklore.cli.apply.document import Where
from worklore.cli.apply.manifest import Item, Manifest, Scope, User
from worklore.cli.apply.settings import own_settings, typed_settings
from worklore.cli.text import opening, words
from worklore.client import InvalidInput, Worklore
from worklore.client.calls.knowledge import Knowledge, NewItem
from worklore.client.operations import camel

_RANKS = ["PLATFORM", "ORGANIZATION", "DEPARTMENT", "GROUP", "WORKSPACE"]
_PLACE = {"scope", "kind", "about", "actor", "key"}
_BY_PART = {"dlp", "retentionDays", "reviewIntervalDays"}
"""Settings whose parts stay as they are if the file leaves them out."""


def plan(lore: Worklore, manifest: Manifest) -> list[Change]:
    planner = _Planner(lore, manifest)
    planner.scopes()
    planner.users()
    planner.agents()
    planner.policy()
    planner.knowledge()
    if planner.problems:
        raise manifest.document.refusal(planner.problems)
    return planner.changes


class _Planner:
    def __init__(self, lore: Worklore, manifest: Manifest) -> None:
        self.changes: list[Change] = []
        self.problems: list[tuple[Where, str]] = []
        self._lore = lore
        self._wanted, self._document = manifest
        self._viewer = lore.whoami()
        top = self._viewer.organization.path
        # The operator is shown the organizations too, but may change nothing in them.
        found = [lore.scope(top)] if top == "platform" else lore.scopes()
        self._existing = {scope.path: scope for scope in found}
        self._levels = {path: scope.level for path, scope in self._existing.items()}
        self._agents = {agent.handle: agent for agent in lore.agents()}

    def scopes(self) -> None:
        wanted = self._wanted.scopes
        named_by: dict[str, str] = {}  # a parent that the file leaves out is implied
        for path in wanted:
            parts = path.split("/")
            for depth in range(1, len(parts) + 1):
                named_by.setdefault("/".join(parts[:depth]), path)
        parents = {path.rpartition("/")[0] for path in named_by}
        for path, child in named_by.items():
            where = ("scopes", path if path in wanted else child)
            details = wanted.get(path, Scope()).model_dump(by_alias=False, exclude_none=True)
            level = details.pop("level", None)
            above = self._levels.get(path.rpartition("/")[0])
            if present := self._existing.get(path):
                if level not in (None, present.level):
                    self._refuse(where, f"{path} is a {words(present.level)}, for good.")
                elif changed := _changed(details, msgspec.structs.asdict(present)):
                    update = partial(self._lore.update_scope, path, **changed)
                    self._change(where, f"~ scope {path}: {_names(changed)}", update)
            elif "/" not in path:
                self._refuse(where, self._foreign(path))
            elif above:
                inner = "GROUP" if above == "GROUP" else "DEPARTMENT"
                chosen: Any = level or (inner if path in parents else "WORKSPACE")
                if above == "WORKSPACE" or _RANKS.index(chosen) < _RANKS.index(above):
                    self._refuse(where, f"A {words(above)} cannot hold a {words(chosen)}.")
                self._levels[path] = chosen
                create = partial(self._lore.create_scope, path, chosen, **details)
                self._change(where, f"+ {words(chosen)} {path}", create)

    def users(self) -> None:
        members = {user.handle: user for user in self._lore.users()} if self._wanted.users else {}
        for handle, user in self._wanted.users.items():
            where = ("users", handle)
            if handle in self._agents or handle in self._wanted.agents:
                self._refuse(where, f"{handle} is an agent's handle. Choose another.")
            elif handle not in members:
                create = partial(self._lore.create_user, handle, user.name)
                self._change(where, f"+ user {handle}", create)
            elif user.name not in (None, members[handle].name):
                update = partial(self._lore.update_user, handle, name=user.name)
                self._change(where, f"~ user {handle}: name", update)
            self._roles(where, handle, user, handle in members)

    def agents(self) -> None:
        for handle, agent in self._wanted.agents.items():
            where = ("agents", handle)
            fields = agent.model_dump(by_alias=False, exclude_none=True, exclude={"roles"})
            self._require_scope((*where, "home"), agent.home)
            if not (present := self._agents.get(handle)):
                create = partial(self._lore.create_agent, handle, **fields)
                self._change(where, f"+ agent {handle}", create)
            elif changed := _changed(
                fields, msgspec.structs.asdict(present) | {"home": str(present.home)}
            ):
                update = partial(self._lore.update_agent, handle, **changed)
                self._change(where, f"~ agent {handle}: {_names(changed)}", update)
            self._roles(where, handle, agent, handle in self._agents)

    def _roles(self, where: Where, handle: str, actor: User, exists: bool) -> None:
        grants = self._lore.roles_of(handle) if exists and actor.roles else ()
        held = {(str(grant.scope), grant.role) for grant in grants}
        for path, roles in actor.roles.items():
            self._require_scope((*where, "roles", path), path)
            for role in dict.fromkeys(roles):
                if (path, role) not in held:
                    grant = partial(self._lore.grant_role, handle, role, path)
                    description = f"+ role {words(role)} on {path} for {handle}"
                    self._change((*where, "roles", path), description, grant)

    def policy(self) -> None:
        # Widest first, since a scope may only tighten what it inherits.
        for path in sorted(self._wanted.policy, key=lambda path: path.count("/")):
            where = ("policy", path)
            self._require_scope(where, path)
            wanted: dict[str, Any] = {}
            for name, value in self._wanted.policy[path].items():
                try:
                    wanted |= typed_settings(name, value)
                except InvalidInput as error:
                    self._refuse((*where, name), str(error))
            own = own_settings(self._lore, path) if path in self._existing else {}
            if changed := _changed(wanted, own):
                update = partial(self._lore.set_policy, path, **changed)
                self._change(where, f"~ policy of {path}: {_names(changed)}", update)

    def knowledge(self) -> None:
        @cache
        def stored_in(path: str) -> dict[object, Knowledge]:
            exists = path in self._existing
            items = self._lore.knowledge(path, statuses=["ACTIVE", "PENDING"]) if exists else ()
            unbound = (i for i in items if not (i.session or i.run_key or i.document or i.workflow))
            return {_identity(item, item.about): item for item in unbound}

        first: dict[object, Where] = {}
        for position, item in enumerate(self._wanted.knowledge):
            where = ("knowledge", position)
            self._require_scope((*where, "scope"), item.scope)
            about = item.about or self._audience(where, item.actor)
            identity = _identity(item, about)
            if first.setdefault(identity, where) != where:
                same, line = "key" if item.key else "text", self._document.line(first[identity])
                self._refuse(where, f"Line {line} has the same {same} in the same place.")
            fields: Any = item.model_dump(by_alias=False, exclude_none=True) | {"about": about}
            fields |= {"metadata": json.loads(item.metadata)} if item.metadata else {}
            label = f"{words(item.kind)} in {item.scope}: {item.key or opening(item.text, 50)}"
            if not (present := stored_in(item.scope).get(identity)):
                self._change(where, f"+ {label}", fields)
                continue
            content = {name: value for name, value in fields.items() if name not in _PLACE}
            if changed := _changed(content, msgspec.structs.asdict(present)):
                revise = partial(self._lore.revise, present.id, **changed)
                self._change(where, f"~ {label} ({_names(changed)})", revise)

    def _audience(self, where: Where, actor: str | None) -> str:
        if actor in self._agents or actor in self._wanted.agents:
            return "AGENT"
        if actor not in (None, self._viewer.actor.handle):
            self._refuse((*where, "actor"), f"{actor} is no agent. Users write their own items.")
        return "ALL" if actor is None else "USER"

    def _foreign(self, organization: str) -> str:
        return (
            f"This key belongs to {self._viewer.organization}, not {organization}. Begin each path "
            "with the organization, and use the key that `worklore org create` printed for it."
        )

    def _require_scope(self, where: Where, path: str) -> None:
        if path not in self._levels and path not in self._wanted.scopes:
            self._refuse(where, f"There is no scope {path}. Add it under `scopes`.")

    def _refuse(self, where: Where, problem: str) -> None:
        self.problems.append((where, problem))

    def _change(self, where: Where, description: str, make: Callable[[], object] | NewItem) -> None:
        self.changes.append(Change(self._document.line(where), description, make))


def _identity(item: Item | Knowledge, about: str) -> object:
    """Its place, with its key or else its text."""
    actor = item.actor and str(item.actor)
    return str(item.scope), item.kind, about, actor, item.key, None if item.key else item.text


def _changed(wanted: Mapping[str, Any], present: Mapping[str, Any]) -> dict[str, Any]:
    def same(name: str, value: Any) -> bool:
        if name in _BY_PART:
            return not _changed(value, present.get(name, {}))
        if name in ("tags", "write_scopes", "inherited_levels"):
            return set(value) == set(present[name])
        return name in present and bool(value == present[name])

    return {name: value for name, value in wanted.items() if not same(name, value)}


def _names(fields: Mapping[str, Any]) -> str:
    return ", ".join(map(camel, fields))
