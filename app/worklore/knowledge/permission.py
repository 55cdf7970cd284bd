"""Who may write, revise, retire or forget an item. Pure, and the same for all four."""

from worklore import access
from worklore.access import PLATFORM, Actor, Audience, Caller, Role, Scope, WriteScope
from worklore.core.errors import Forbidden
from worklore.knowledge.models import Draft, KnowledgeKind

ROLE_FOR = {
    KnowledgeKind.MEMORY: Role.WRITER,
    KnowledgeKind.LEARNING: Role.REVIEWER,
    KnowledgeKind.SKILL: Role.REVIEWER,
    KnowledgeKind.GUIDELINE: Role.ADMIN,
}


def require_write(caller: Caller, item: Draft, scope: Scope, subject: Actor | None) -> None:
    partition = item.partition
    if scope.id == PLATFORM and (caller.organization != PLATFORM or partition.holder):
        raise Forbidden("Only the operator writes to the platform, and its guidance names nobody.")
    if partition.owner and partition.owner not in caller.selves:
        raise Forbidden(
            "An item about one user is private: only they, or an agent acting for them, write it.",
            field="actor",
        )
    if caller.actor.is_agent:
        _require_write_scope(caller, item, scope)
    if role := _role_needed(caller, item):
        access.require(caller, role, scope, f"write this {item.kind.lower()}")
    elif not access.may_keep_private(caller):
        raise Forbidden("To keep private items you need READER on a scope. Ask an admin.")
    if not access.may_read(caller, partition, scope, subject):
        raise Forbidden(
            "You could not read that item there, so you may not write it. Writing for another "
            "audience than your own needs REVIEWER.",
            field="about",
        )


def _role_needed(caller: Caller, item: Draft) -> Role | None:
    partition = item.partition
    if partition.owner and item.kind is not KnowledgeKind.SKILL:
        return None  # a learning's text has passed the gate, and the rest is up to its owner
    if item.kind is not KnowledgeKind.MEMORY:
        return ROLE_FOR[item.kind]
    if caller.actor.is_agent:  # its write scopes stand in for WRITER
        return Role.REVIEWER if partition.actor not in (None, caller.actor.id) else None
    return Role.REVIEWER if partition.about is Audience.AGENT else Role.WRITER


def _require_write_scope(caller: Caller, item: Draft, scope: Scope) -> None:
    agent = caller.actor
    if not (agent.home and (scope.id in agent.home.lineage or agent.home.scope in scope.lineage)):
        raise Forbidden("An agent writes only at its home, above it or beneath it.", field="scope")
    if item.binding:
        needed = item.binding.to
    elif item.partition.owner:
        needed = WriteScope.USER
    elif item.partition.actor == agent.id:
        needed = WriteScope.AGENT
    else:
        needed = WriteScope(scope.level)
    if needed not in agent.write_scopes:
        raise Forbidden(f"This write needs the write scope {needed}. Ask an admin to add it.")
