"""A user's own choice to have nothing recorded or recalled about them."""

from worklore import access, audit
from worklore.access import Caller
from worklore.access.rules import require_production
from worklore.access.statements import CHANGE_ACTOR, ChangeParams
from worklore.core.errors import InvalidInput
from worklore.core.values import Input
from worklore.graph import WriteTx


class Choice(Input):
    opted_out: bool


def set_opt_out(tx: WriteTx, caller: Caller, choice: Choice) -> bool:
    if not (user := caller.user):
        raise InvalidInput("Only a user opts out. Name one in the Worklore-User header.")
    require_production(caller)
    if user.opted_out != choice.opted_out:
        tx.run(CHANGE_ACTOR, ChangeParams(id=user.id, changes=choice.model_dump()))
        action = "user.opt_out" if choice.opted_out else "user.opt_in"
        where = access.organization_of(tx, caller)
        audit.record(tx, caller, action, where, user.id, every_environment=True)
    return choice.opted_out
