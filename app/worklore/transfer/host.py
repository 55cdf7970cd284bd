"""How the audit log names whoever has access to the host: as the operator, with no key."""

from worklore import access, audit
from worklore.access import PLATFORM, Caller, Environment, Scope
from worklore.graph import Tx, WriteTx


def host(tx: Tx) -> Caller:
    operator = access.load_actors(tx, PLATFORM, ["operator"])["operator"]
    return Caller(key=PLATFORM, environment=Environment.PRODUCTION, actor=operator, epoch="")


def record(tx: WriteTx, action: str, organization: Scope, *targets: str) -> None:
    """In the organization's log, and in the platform's."""
    author = host(tx)
    for log in (access.load_scopes(tx, [PLATFORM])[PLATFORM], organization):
        audit.record(tx, author, action, log, organization.id, *targets, every_environment=True)
