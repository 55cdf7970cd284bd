"""Deactivating, exporting and erasing actors, and deleting an organization."""

from datetime import datetime
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from worklore import access, privacy
from worklore.api.base import Connection, Mirror, PageInfo, connect, field_of, given, link, paging
from worklore.api.context import Info
from worklore.api.jobs import Job
from worklore.api.knowledge import Knowledge
from worklore.api.lazy import ActorRef
from worklore.core.values import parse


@strawberry.type
class Erasure(Mirror[privacy.Erasure]):
    """The record of a user's or an agent's erasure. It holds none of their text."""

    actor_id: strawberry.ID = strawberry.field(resolver=lambda root: root.model.id)
    """Their id, which stays in reviews, decisions and the audit log as a pseudonym."""
    requested_at: datetime
    """When their keys stopped, and their data ceased to be served."""
    requested_by: ActorRef | None = link(lambda erasure: erasure.requested_by)
    """Who asked for it, unless they are gone."""
    finished_at: datetime | None
    """When all was destroyed. Null until then."""
    job: Job | None = link(lambda erasure: erasure.job)
    """The job, whose `receipt` counts what was destroyed. Null outside production."""

    @strawberry.field
    async def mentions(
        self, info: Info, first: int = 20, after: str | None = None
    ) -> Connection[Knowledge]:
        """The shared items that the caller may read in which some version held the user's handle,
        id or name. They are kept, for a person to judge. Complete once the erasure has finished."""
        page = await info.context.read(privacy.mentions, self.model, paging(first, after))
        return connect(page, Knowledge.of)


@strawberry.type
class PrivacyQueries:
    @strawberry.field
    async def erasure(
        self,
        info: Info,
        actor: Annotated[str, strawberry.argument(description="Their id, or former handle.")],
    ) -> Erasure | None:
        """An actor's latest erasure, for whoever asked for it and for the organization's admins
        and auditors."""
        found = await info.context.load(privacy.get_erasures, actor)
        return Erasure.of(found) if found else None


@given
class UserDeleteInput:
    """A user to erase."""

    user: str
    """The member or guest, by handle or id."""


@given
class AgentDeleteInput:
    """An agent to erase."""

    agent: str
    """The agent, by handle or id."""


@strawberry.type
class ErasurePayload:
    """An erasure that has begun."""

    id: strawberry.ID
    """The id that no longer exists."""
    erasure: Erasure
    """Its record, which the query `erasure` reads again."""

    @classmethod
    def of(cls, erasure: privacy.Erasure) -> "ErasurePayload":
        return cls(id=strawberry.ID(erasure.id), erasure=Erasure.of(erasure))


@given
class ActivationInput:
    """An actor to deactivate or reactivate."""

    actor: str
    """The member, guest or agent, by handle or id."""


@strawberry.type
class ActivationPayload(Mirror[access.Actor]):
    """The result of `actorDeactivate` or `actorReactivate`."""

    actor: ActorRef | None = link(lambda actor: actor.id)
    """The actor as it is now."""


@given
class UserExportInput:
    """One page of a user's data."""

    user: str
    """The member or guest, by handle or id."""
    first: int = 1000
    """The most records to return, up to 1,000. A page also ends once it holds 8 MB."""
    after: str | None
    """The `endCursor` of the page before."""


@strawberry.type
class UserExportPayload:
    """The result of `userExport`."""

    records: JSON
    """A list of objects, each with its `type` and `id`."""
    page_info: PageInfo
    """How to get the next page."""


@given
class OrganizationDeleteInput:
    """An organization to destroy."""

    organization: str
    """The organization, by slug or id."""
    confirm: str
    """Its slug, to show that this is meant."""


@strawberry.type
class OrganizationDeletePayload:
    """A deletion that has begun."""

    id: strawberry.ID
    """The organization's id."""
    job_id: strawberry.ID
    """The job that removes it, which only the operator can follow."""


@strawberry.type
class PrivacyMutations:
    @strawberry.mutation
    async def user_delete(self, info: Info, input: UserDeleteInput) -> ErasurePayload | None:
        """Erase a user in every environment: their keys, private items and the copies promoted from
        those, runs, notes and proposals. It holds at once, and a job destroys the data. What they
        shared stays. Needs ADMIN on the organization."""
        user = field_of(input, "user")
        return ErasurePayload.of(await info.context.write(privacy.erase_user, user))

    @strawberry.mutation
    async def agent_delete(self, info: Info, input: AgentDeleteInput) -> ErasurePayload | None:
        """Erase an agent in every environment: its keys, its private items and those about it. It
        holds at once, and a job destroys the data. What it shared and recorded stays."""
        agent = field_of(input, "agent")
        return ErasurePayload.of(await info.context.write(privacy.erase_agent, agent))

    @strawberry.mutation
    async def actor_deactivate(
        self, info: Info, input: ActivationInput
    ) -> ActivationPayload | None:
        """From the next request on, refuse an actor's keys and let no agent act for it. Its data
        and roles are kept. Needs ADMIN over all that it may do."""
        ref = field_of(input, "actor")
        return ActivationPayload.of(await info.context.write(access.set_active, ref, False))

    @strawberry.mutation
    async def actor_reactivate(
        self, info: Info, input: ActivationInput
    ) -> ActivationPayload | None:
        """Undo `actorDeactivate`. The actor's keys work again."""
        ref = field_of(input, "actor")
        return ActivationPayload.of(await info.context.write(access.set_active, ref, True))

    @strawberry.mutation
    async def user_export(self, info: Info, input: UserExportInput) -> UserExportPayload | None:
        """A user's data from every environment, for their own production key or an admin of the
        organization. It is a mutation because every page is audited."""
        wanted = parse(privacy.UserExport, input)
        page = await info.context.write(privacy.export_user, wanted)
        return UserExportPayload(records=JSON(page.nodes), page_info=PageInfo.of(page))

    @strawberry.mutation
    async def organization_delete(
        self, info: Info, input: OrganizationDeleteInput
    ) -> OrganizationDeletePayload | None:
        """Destroy an organization for good, with its audit log. Its keys stop at once. What it gave
        the platform stays. For its admins and the operator."""
        deletion = parse(privacy.OrganizationDeletion, input)
        id, job = await info.context.write(privacy.delete_organization, deletion)
        return OrganizationDeletePayload(id=strawberry.ID(id), job_id=strawberry.ID(job.id))
