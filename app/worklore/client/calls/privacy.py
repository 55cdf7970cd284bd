"""One person's data, and changes to a whole subtree."""

from datetime import datetime
from typing import Annotated, Any, BinaryIO

import msgspec

from worklore.client.calls.ingest import Run, threaded
from worklore.client.calls.knowledge import Snippet
from worklore.client.calls.scopes import Scope
from worklore.client.methods import call, listing
from worklore.client.operations import Mutation, Operation, Pages, Plan, paged
from worklore.client.results import ActorRef, Page, PageInfo, Result, ScopeRef


class Job(Result, frozen=True):
    state: str
    receipt: Any
    error: str | None


class Erasure(Result, frozen=True):
    actor_id: str
    requested_at: datetime
    requested_by: ActorRef | None
    finished_at: datetime | None
    job: Job | None


class UserRecords(Result, frozen=True):
    records: Any
    page_info: PageInfo


class MovePreview(Result, frozen=True):
    path: str
    stops_inheriting: list[ScopeRef]
    starts_inheriting: list[ScopeRef]
    policy_changes: list[str]


class Count(Result, frozen=True):
    total_count: int


class AccessShift(Result, frozen=True):
    actor: ActorRef | None
    scope: ScopeRef | None
    gained: bool
    knowledge: Annotated[Count, "(first: 1)"]


ERASURE = Operation("query($actor: String!) { erasure(actor: $actor) {...} }", Erasure, "erasure")
MENTIONS = paged(
    "erasure(actor: $actor) { mentions($page) {...} }", Page[Snippet], "erasure", actor="String!"
)
DEACTIVATE = Mutation("actorDeactivate.actor", ActorRef, input="ActivationInput", repeatable=True)
REACTIVATE = Mutation("actorReactivate.actor", ActorRef, input="ActivationInput", repeatable=True)
EXPORT = Mutation("userExport", UserRecords, repeatable=True)
OPT_OUT = Mutation("optOutSet.optedOut", bool, repeatable=True)
END_SESSION = Mutation("sessionEnd.count", int)
DELETE_ORGANIZATION = Mutation("organizationDelete.id", str)
MOVE = Mutation("scopeMove.scope", Scope)
PREVIEW = Operation(
    "query($input: ScopeMoveInput!) { scopeMovePreview(input: $input) {...} }", MovePreview
)
SHIFTS = paged(
    "scopeMovePreview(input: $input) { shifts($page) {...} }",
    Page[AccessShift],
    input="ScopeMoveInput!",
)


def _export_user(run: Run, /, user: str, file: BinaryIO) -> int:
    """Write all of a user's data, from every environment, as JSON Lines. Returns how many lines."""
    count, after = 0, None
    while True:
        page: UserRecords = run(EXPORT(user=user, after=after), None)
        file.write(msgspec.json.Encoder().encode_lines(page.records))
        count, after = count + len(page.records), page.page_info.end_cursor
        if not page.page_info.has_next_page:
            return count


class PrivacyCalls:
    export_user = threaded(_export_user)

    @call
    def set_opt_out(self, opted_out: bool) -> Plan[bool]:
        """Stop, or resume, recording and recalling items about the caller's user."""
        return OPT_OUT(opted_out=opted_out)

    @call
    def end_session(self, session: str) -> Plan[int]:
        """Destroy the caller's own items of one session. Returns how many."""
        return END_SESSION(session=session)

    @call
    def erasure(self, actor: str) -> Plan[Erasure]:
        """How far `delete_user` or `delete_agent` has got, by the actor's id or former handle."""
        return ERASURE(actor=actor)

    @listing
    def mentions(self, actor: str) -> Pages[Snippet]:
        """The shared items that name an erased user. They are kept, for a person to judge."""
        return Pages(MENTIONS, {"actor": actor})

    @call
    def deactivate(self, actor: str) -> Plan[ActorRef]:
        """Shut a user or an agent out, keeping its data and roles."""
        return DEACTIVATE(actor=actor)

    @call
    def reactivate(self, actor: str) -> Plan[ActorRef]:
        """Undo `deactivate`."""
        return REACTIVATE(actor=actor)

    @call
    def delete_organization(self, organization: str, *, confirm: str) -> Plan[str]:
        """Destroy an organization for good. `confirm` repeats its slug. Returns its id."""
        return DELETE_ORGANIZATION(organization=organization, confirm=confirm)

    @call
    def move_scope(self, scope: str, parent: str, slug: str | None = None) -> Plan[Scope]:
        """Move a scope beneath another, with its knowledge, its roles and all that it holds."""
        return MOVE(scope=scope, parent=parent, slug=slug)

    @call
    def preview_move(self, scope: str, parent: str, slug: str | None = None) -> Plan[MovePreview]:
        """What a moved scope would inherit. It refuses whatever `move_scope` would."""
        return PREVIEW(input={"scope": scope, "parent": parent, "slug": slug})

    @listing
    def move_shifts(self, scope: str, parent: str, slug: str | None = None) -> Pages[AccessShift]:
        """Who would gain and lose which scopes' knowledge by that move."""
        return Pages(SHIFTS, {"input": {"scope": scope, "parent": parent, "slug": slug}})
