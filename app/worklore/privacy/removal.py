"""Deleting an actor, with everything that was kept for it."""

from worklore import access, invocations, knowledge
from worklore.access import Actor, Caller
from worklore.graph import WriteTx


def delete_user(tx: WriteTx, caller: Caller, ref: str) -> Actor:
    user = access.managed(tx, caller, ref, agent=False)
    # A user's private items lie anywhere in the organization, whatever their roles are today.
    access.require_admin(caller, access.organization_of(tx, caller), "delete a user")
    return _delete(tx, caller, user)


def delete_agent(tx: WriteTx, caller: Caller, ref: str) -> Actor:
    return _delete(tx, caller, access.managed(tx, caller, ref, agent=True))


def _delete(tx: WriteTx, caller: Caller, actor: Actor) -> Actor:
    knowledge.erase(tx, caller, actor)
    while invocations.erase(tx, actor):
        pass
    access.delete_actor(tx, caller, actor)
    return actor
