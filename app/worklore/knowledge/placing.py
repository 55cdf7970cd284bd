"""Where a new item lands, and whom it is about, when the writer leaves that unsaid."""

from collections.abc import Sequence
from functools import cached_property

from worklore import access, policy
from worklore.access import Actor, Audience, Caller, Partition, Scope, WriteScope
from worklore.core.errors import InvalidInput, NotFound
from worklore.graph import Tx
from worklore.knowledge.attachments import Targets
from worklore.knowledge.inputs import NewItem
from worklore.knowledge.models import Draft, KnowledgeKind
from worklore.knowledge.pipeline import Write

_BINDINGS = ("session", "run_key", "document")
_SHARED_BY_DEFAULT = {
    WriteScope.DOCUMENT,
    WriteScope.WORKSPACE,
    WriteScope.GROUP,
    WriteScope.DEPARTMENT,
}
_COPIED = NewItem.model_fields.keys() & Draft.__dataclass_fields__.keys()


class Placer:
    """Places one call's items, looking up whatever they name only once."""

    def __init__(self, tx: Tx, caller: Caller, items: Sequence[NewItem]) -> None:
        self._tx = tx
        self._caller = caller
        home = caller.actor.home
        named = [item.scope for item in items if item.scope is not None]
        self._scopes = policy.load_scopes(tx, [*named, *(home.lineage if home else ())])
        self._above = [self._scopes[id] for id in home.lineage] if home else []
        self._actors = access.get_actors(
            tx, caller, (i.actor for i in items if i.actor is not None)
        )
        self._targets = Targets(tx, caller, ((item.workflow, item.step) for item in items))
        if user := caller.represented:
            self._actors |= {user.id: user, user.handle: user}

    def place(self, item: NewItem, field: str = "") -> Write:
        bindings = [name for name in _BINDINGS if getattr(item, name) is not None]
        if len(bindings) > 1:
            raise InvalidInput("Bind an item to only one of session, runKey and document.")
        about, subject = self._audience(item, bound=bool(bindings))
        owner = self._caller.actor.id if item.session or item.run_key else None
        if subject and not subject.is_agent:
            owner = subject.id
        if item.kind is KnowledgeKind.GUIDELINE and (owner or bindings):
            raise InvalidInput(
                "A guideline is never private or bound. Leave out the user and the binding.",
                field="kind",
            )
        scope = self._scope(item, subject, bound=bool(bindings))
        self._targets.check(item.workflow, item.step)
        actor = subject.id if subject else None
        partition = Partition(self._caller.environment, scope.id, about, actor, owner)
        draft = Draft(partition=partition, **{name: getattr(item, name) for name in _COPIED})
        return Write(
            draft, scope, subject, field=field, home=self._above[0] if self._above else None
        )

    def _audience(self, item: NewItem, bound: bool) -> tuple[Audience, Actor | None]:
        if item.actor is not None:
            if not (subject := self._actors.get(item.actor)):
                raise NotFound("user or agent", field="actor")
            about = Audience.AGENT if subject.is_agent else Audience.USER
            if item.about not in (None, about):
                raise InvalidInput(f"Must be {about} for that actor, or left out.", field="about")
            return about, subject
        agent = self._caller.actor
        if item.about or not agent.is_agent:
            return item.about or Audience.ALL, None
        if self._caller.represented:
            return Audience.USER, self._caller.represented
        default = agent.default_write_scope
        if default is WriteScope.AGENT or (bound and default not in _SHARED_BY_DEFAULT):
            return Audience.AGENT, agent
        if bound or default in _SHARED_BY_DEFAULT - {WriteScope.DOCUMENT}:
            return Audience.ALL, None
        raise InvalidInput(
            f"This agent's default write scope is {default}, and the write names no "
            f"{str(default).lower()}. Name one, or say whom the item is `about`."
        )

    def _scope(self, item: NewItem, subject: Actor | None, bound: bool) -> Scope:
        if item.scope is not None:
            scope = self._scopes.get(item.scope)
        elif self._above:
            scope = self._landing(subject, bound)
        else:
            raise InvalidInput("Name the scope that it applies to.", field="scope")
        if scope is None or not access.may_see(self._caller, scope):
            raise NotFound("scope", field="scope")
        return scope

    def _landing(self, subject: Actor | None, bound: bool) -> Scope:
        home, agent = self._above[0], self._caller.actor
        if bound:
            return home
        if subject and not subject.is_agent:
            return self._scopes[agent.organization]
        if subject and subject.id == agent.id:
            if self._home_is_leaf:
                return home
            raise InvalidInput("Scopes lie beneath this agent's home, so name one.", field="scope")
        for scope in self._above:
            if scope.level.value == agent.default_write_scope:
                return scope
        raise InvalidInput(
            "Sharing is explicit, and this agent's default write scope is no level at or above "
            "its home. Name the scope.",
            field="scope",
        )

    @cached_property
    def _home_is_leaf(self) -> bool:
        return access.is_leaf(self._tx, self._above[0])
