"""One user's data, from every environment, as pages of plain records."""

from collections.abc import Iterator, Sequence
from typing import Any

import orjson

from worklore import access
from worklore.access import Caller, rules
from worklore.access.actors import record_change
from worklore.core.errors import Forbidden, NotFound
from worklore.core.ids import prefix_of
from worklore.core.paging import Page, Paging
from worklore.core.values import Ref
from worklore.graph import Tx, WriteTx
from worklore.privacy.statements import BELONGINGS, RECORDS, BelongingsParams, RefsParams

Record = dict[str, Any]

PAGE_BYTES = 8_000_000
"""A page ends with the record that takes it past this."""
_CHUNK = 25

# Named one by one, so that hashes and the ids of what the user may not read stay behind.
_CONTENT = """text confidence pinned tags metadata thread source observedAt validFrom validUntil
    expiresAt author createdAt"""
_FIELDS = {
    "user": "handle name guest roles createdAt deactivatedAt",
    "key": "name environment hint issuer subject createdAt createdBy expiresAt revokedAt",
    "item": f"""environment scope kind key status retiredReason session runKey document workflow
        step version updatedAt {_CONTENT}""",
    "version": f"item number {_CONTENT}",
    "run": """environment scope recorder user runKey step model status verdict startedAt createdAt
        durationMs inputTokens outputTokens input output failure tools checks""",
    "review": "environment scope run verdict correction correctedFields note superseded createdAt",
    "proposal": "environment scope kind status text originalText reason createdAt",
    "invocation": "environment scope agent status step run createdAt",
    "approval": "environment scope invocation tool arguments status createdAt",
    "decision": "proposal approve note edited at",
}
_AS_JSON = {"metadata", "input", "output", "tools", "checks", "correction", "arguments"}


class UserExport(Paging):
    user: Ref


def export_user(tx: WriteTx, caller: Caller, export: UserExport) -> Page[Record]:
    """For the user's own key, or an admin of the organization. Every page is audited."""
    user = access.get_actor(tx, caller, export.user, "user")
    if user.is_agent:
        raise NotFound("user or agent", field="user")
    if user.id != caller.actor_id:
        where = access.organization_of(tx, caller)
        rules.require(caller, access.Role.ADMIN, where, "export another user's data")
    if caller.environment is not access.Environment.PRODUCTION:
        raise Forbidden("An export covers all environments. Use a production key.")
    record_change(tx, caller, user, "user.export", user.id)

    params = BelongingsParams(
        id=user.id,
        after=export.after or "",
        limit=export.first + 1,
        organization=user.organization,
        environments=list(access.Environment),
    )
    refs = tx.all(BELONGINGS, params)
    wanted, records, size = refs[: export.first], [], 0
    for record in _records(tx, wanted):
        records.append(record)
        size += len(orjson.dumps(record))
        if size > PAGE_BYTES:
            return Page(records, record["id"] != refs[-1][0], record["id"])
    return Page(records, len(refs) > len(wanted), wanted[-1][0] if wanted else None)


def _records(tx: Tx, refs: Sequence[tuple[str, str]]) -> Iterator[Record]:
    for start in range(0, len(refs), _CHUNK):
        for node in tx.all(RECORDS, RefsParams(refs=refs[start : start + _CHUNK])):
            type = prefix_of(node["id"]) or ""
            stored = node | (node["part"] or {})
            yield {"type": type, "id": node["id"]} | {
                name: orjson.loads(value) if name in _AS_JSON else value
                for name in _FIELDS[type].split()
                if (value := stored.get(name)) is not None
            }
