"""The scope tree."""

from datetime import datetime
from typing import Annotated, Optional

import strawberry

from worklore import access, knowledge
from worklore.access import ScopeLevel
from worklore.api.actors import Grant, grant_page
from worklore.api.base import (
    Connection,
    DeletePayload,
    Mirror,
    Node,
    connect,
    field_of,
    given,
    link,
    moment,
    node,
    paging,
)
from worklore.api.context import Info
from worklore.api.filters import KnowledgeFilter
from worklore.api.keys import SECRET, ApiKey
from worklore.api.knowledge import Knowledge
from worklore.api.reorganizing import ReorganizingMutations, ReorganizingQueries
from worklore.core.paging import oldest_first
from worklore.core.values import parse
from worklore.invocations import settings


@node("scope", access.get_scopes)
class Scope(Node, Mirror[access.Scope]):
    """A place in the tree. What it knows is inherited by every scope beneath it."""

    level: ScopeLevel
    """Its rank in the tree."""
    path: str
    """The slugs from its organization down, such as `acme/finance`. The root's is `platform`."""
    slug: str
    """The last part of its path."""
    name: str
    """Its name for people."""
    created_at: datetime
    """When it was made."""
    parent: Optional["Scope"] = link(lambda scope: scope.parent)
    """Null for the platform."""
    default_model: str | None
    """The model for agents that work in or beneath it and have none of their own."""

    @strawberry.field
    async def description(self, info: Info) -> str | None:
        """Its business, as the agents that work in or beneath it are told."""
        return await info.context.load(settings.descriptions, self.model.id)

    @strawberry.field
    async def children(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection["Scope"]:
        """The scopes directly beneath it that the caller may see, oldest first."""
        found = await info.context.load(access.children, self.model.id)
        return connect(oldest_first(found or [], paging(first, after)), Scope.of)

    @strawberry.field
    async def knowledge(
        self,
        info: Info,
        first: int = 20,
        after: str | None = None,
        filter: KnowledgeFilter | None = None,
        as_of: Annotated[
            datetime | None, strawberry.argument(description="List them as they stood then.")
        ] = None,
    ) -> Connection[Knowledge]:
        """Its own items that the caller may read, newest first and before precedence. Only active
        ones, unless the filter names other statuses."""
        wanted = parse(knowledge.Filter, filter or {})
        listing = knowledge.Listing(
            info.context.services.catalog, wanted, paging(first, after), moment(as_of, "asOf")
        )
        return connect(
            await info.context.load(knowledge.lists, self.model.id, listing), Knowledge.of
        )

    @strawberry.field
    async def grants(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[Grant]:
        """The roles granted on this scope itself: all for its admins and auditors, else the
        caller's own."""
        found = await info.context.load(access.grants_on, self.model.id)
        return grant_page(found or [], paging(first, after))


@strawberry.type
class ScopeQueries(ReorganizingQueries):
    @strawberry.field
    async def scope(
        self,
        info: Info,
        path: Annotated[str, strawberry.argument(description="Its path, or its id.")],
    ) -> Scope | None:
        """A scope, or null if there is none that the caller may see."""
        found = await info.context.load(access.get_scopes, path)
        return Scope.of(found) if found else None

    @strawberry.field
    async def scopes(
        self,
        info: Info,
        under: Annotated[
            str | None,
            strawberry.argument(description="Where to start. By default, the organization."),
        ] = None,
        first: int = 20,
        after: str | None = None,
    ) -> Connection[Scope]:
        """A scope and all beneath it that the caller may see, oldest first."""
        page = await info.context.read(access.subtree_page, under, paging(first, after))
        return connect(page, Scope.of)

    @strawberry.field
    async def organizations(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[Scope]:
        """Every organization for the operator, who sees nothing inside them. Else one's own."""
        page = await info.context.read(access.organizations, paging(first, after))
        return connect(page, Scope.of)


@given
class OrganizationCreateInput:
    """A new tenant."""

    slug: str
    """Its path: 1 to 64 letters, digits or `_ . % + @ -`."""
    name: str | None
    """Its name for people. By default, its slug."""


@strawberry.type
class OrganizationCreatePayload:
    """A new organization, and the way into it."""

    organization: Scope
    """The organization."""
    key: ApiKey
    """The production key of its user `admin`."""
    secret: str = strawberry.field(description=SECRET)


@given
class ScopeSettings:
    description: str | None
    """Its business, for the agents that work in or beneath it. Up to 10 kB, and empty for none."""
    default_model: str | None
    """The model for those agents that have none of their own. Empty for none."""


@given
class ScopeCreateInput(ScopeSettings):
    """A new department, group or workspace."""

    parent: str
    """The scope that holds it, by path or id."""
    level: ScopeLevel
    """DEPARTMENT, GROUP or WORKSPACE, and no wider than its parent."""
    slug: str
    """Its name among its siblings: 1 to 64 letters, digits or `_ . % + @ -`."""
    name: str | None
    """Its name for people. By default, its slug."""


@given
class ScopeUpdateInput(ScopeSettings):
    """Changes to a scope. What is left out stays."""

    scope: str
    """The scope, by path or id."""
    slug: str | None
    """A new slug, which changes the paths beneath it too. Needs ADMIN on the parent."""
    name: str | None
    """A new name for people."""


@given
class ScopeDeleteInput:
    """A scope to delete."""

    scope: str
    """The scope, by path or id."""


@given
class RoleGrantInput:
    """One actor's role on one scope."""

    actor: str
    """A member or an agent, by handle or id."""
    scope: str
    """The scope, by path or id."""
    role: access.Role
    """The role."""


@strawberry.type
class ScopeCreatePayload:
    """The result of `scopeCreate`."""

    scope: Scope
    """The new scope."""


@strawberry.type
class ScopeUpdatePayload:
    """The result of `scopeUpdate`."""

    scope: Scope
    """The scope as it is now."""


@strawberry.type
class RoleGrantPayload:
    """The result of a change of roles."""

    scope: Scope
    """The scope that the role is on."""


@strawberry.type
class ScopeMutations(ReorganizingMutations):
    @strawberry.mutation
    async def organization_create(
        self, info: Info, input: OrganizationCreateInput
    ) -> OrganizationCreatePayload | None:
        """For the operator. Also creates the user `admin`, with ADMIN and a production key."""
        new = parse(access.NewOrganization, input)
        scope, key, secret = await info.context.write(settings.create_organization, new)
        return OrganizationCreatePayload(
            organization=Scope.of(scope), key=ApiKey.of(key), secret=secret
        )

    @strawberry.mutation
    async def scope_create(self, info: Info, input: ScopeCreateInput) -> ScopeCreatePayload | None:
        """Add a scope to the tree. Needs ADMIN on its parent."""
        scope = await info.context.write(settings.create_scope, parse(access.NewScope, input))
        return ScopeCreatePayload(scope=Scope.of(scope))

    @strawberry.mutation
    async def scope_update(self, info: Info, input: ScopeUpdateInput) -> ScopeUpdatePayload | None:
        """Rename or describe a scope. Its knowledge and grants stay with it."""
        scope = await info.context.write(settings.update_scope, parse(access.ScopeChange, input))
        return ScopeUpdatePayload(scope=Scope.of(scope))

    @strawberry.mutation
    async def scope_delete(self, info: Info, input: ScopeDeleteInput) -> DeletePayload | None:
        """Delete an empty scope, with the roles granted on it. Needs ADMIN on its parent."""
        scope = await info.context.write(access.delete_scope, field_of(input, "scope"))
        return DeletePayload(id=strawberry.ID(scope.id))

    @strawberry.mutation
    async def role_grant(self, info: Info, input: RoleGrantInput) -> RoleGrantPayload | None:
        """Add a role, beside any that the actor has. Needs ADMIN on the scope."""
        scope = await info.context.write(access.grant_role, parse(access.RoleChange, input))
        return RoleGrantPayload(scope=Scope.of(scope))

    @strawberry.mutation
    async def role_update(self, info: Info, input: RoleGrantInput) -> RoleGrantPayload | None:
        """Make this the only role that the actor is granted on the scope."""
        scope = await info.context.write(access.set_role, parse(access.RoleChange, input))
        return RoleGrantPayload(scope=Scope.of(scope))

    @strawberry.mutation
    async def role_revoke(self, info: Info, input: RoleGrantInput) -> RoleGrantPayload | None:
        """Take a role away, from the next request on. An organization keeps at least one admin."""
        scope = await info.context.write(access.revoke_role, parse(access.RoleChange, input))
        return RoleGrantPayload(scope=Scope.of(scope))
