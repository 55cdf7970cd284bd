"""Organizations, and the tree of scopes in each."""

from datetime import datetime
from typing import Literal, TypedDict, Unpack

from worklore.client.calls.keys import NewKey
from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Operation, Pages, Plan, paged
from worklore.client.results import Page, Result

Level = Literal["DEPARTMENT", "GROUP", "WORKSPACE"]


class Scope(Result, frozen=True):
    id: str
    path: str
    level: str
    name: str
    description: str | None
    default_model: str | None
    created_at: datetime


class NewOrganization(NewKey, frozen=True):
    organization: Scope


class ScopeDetails(TypedDict, total=False):
    name: str | None
    description: str | None
    default_model: str | None


GET = Operation("query($path: String!) { scope(path: $path) {...} }", Scope, "scope")
LIST = paged("scopes($page, under: $under) {...}", Page[Scope], under="String")
ORGANIZATIONS = paged("organizations($page) {...}", Page[Scope])
CREATE_ORGANIZATION = Mutation("organizationCreate", NewOrganization)
CREATE = Mutation("scopeCreate.scope", Scope)
UPDATE = Mutation("scopeUpdate.scope", Scope)
DELETE = Mutation("scopeDelete.id", str)


class ScopeCalls:
    @listing
    def organizations(self) -> Pages[Scope]:
        """Every organization for the operator, and otherwise one's own."""
        return Pages(ORGANIZATIONS)

    @call
    def create_organization(self, slug: str, name: str | None = None) -> Plan[NewOrganization]:
        """For the operator. The result holds the key of the organization's first admin."""
        return CREATE_ORGANIZATION(slug=slug, name=name)

    @call
    def scope(self, path: str) -> Plan[Scope]:
        """One scope, by path or id."""
        return GET(path=path)

    @listing
    def scopes(self, under: str | None = None) -> Pages[Scope]:
        """A scope, by default the organization, and all beneath it, oldest first."""
        return Pages(LIST, {"under": under})

    @call
    def create_scope(
        self, path: str, level: Level = "WORKSPACE", **details: Unpack[ScopeDetails]
    ) -> Plan[Scope]:
        """Add the last part of `path` beneath the rest."""
        parent, _, slug = path.rpartition("/")
        return CREATE(parent=parent, slug=slug, level=level, **details)

    @call
    def update_scope(
        self, scope: str, *, slug: str | None = None, **changes: Unpack[ScopeDetails]
    ) -> Plan[Scope]:
        """What is left out stays. A new slug changes the paths beneath it too."""
        return UPDATE(scope=scope, slug=slug, **changes)

    @call
    def delete_scope(self, scope: str) -> Plan[str]:
        """Delete an empty scope. Returns its id."""
        return DELETE(scope=scope)
