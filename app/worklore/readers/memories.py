"""What other memory services export. It is somebody's own, so every piece has an owner."""

from collections.abc import Iterator
from datetime import timedelta

from worklore.readers import cells
from worklore.readers.items import Record
from worklore.readers.pieces import Owner, Piece, Unreadable


def from_mem0(record: Record) -> Piece:
    """One result of `get_all`, from the library or the hosted platform, in Python or Node."""
    text = _required(record, "memory")
    id = record.take(cells.text, "id")
    user = record.take(cells.text, "userid", "user")
    agent = record.take(cells.text, "agentid")
    run = record.take(cells.text, "runid", "sessionid")
    # mem0 finds a user's memory whichever agent or run wrote it, so those only describe it.
    owner = Owner(user) if user else Owner(session=run) if run else Owner(agent=agent)
    last_day = record.moment("expirationdate")
    described = {
        "agent_id": agent,
        "run_id": run,
        "app_id": record.take(cells.text, "appid"),
        "actor_id": record.take(cells.text, "actorid"),
        "role": record.take(cells.text, "role"),
    }
    metadata = record.take(cells.mapping, "metadata") or {}
    return Piece(
        text,
        record.position,
        section=id,
        id=id,
        tags=record.take(cells.tags, "categories", "tags") or [],
        metadata=metadata | {name: value for name, value in described.items() if value} or None,
        observed_at=record.moment("updatedat", "createdat"),
        expires_at=last_day + timedelta(days=1) if last_day and last_day.year < 9999 else None,
        owner=owner,
    )


def from_mcp(record: Record) -> Iterator[Piece]:
    """One line of the MCP memory server's file: an entity with its observations, or a relation."""
    if kind := record.take(cells.text, "relationtype"):
        start, end = _required(record, "from"), _required(record, "to")
        text = f"{start} {kind.replace('_', ' ')} {end}"
        metadata = {"from": start, "relationType": kind, "to": end}
        yield Piece(text, record.position, start, metadata=metadata, owner=Owner())
        return
    name, kind = _required(record, "name"), record.take(cells.text, "entitytype")
    subject = f"{name} ({kind})" if kind else name
    observations = record.take(_texts, "observations")
    for text in [f"{subject}: {one}" for one in observations] if observations else [subject]:
        metadata = {"entity": name, "entityType": kind or ""}
        yield Piece(text, record.position, name, metadata=metadata, owner=Owner())


def _texts(value: object) -> list[str]:
    if not isinstance(value, list):
        raise ValueError("must be a list of texts")
    return [cells.text(one) for one in value if not cells.blank(one)]


def _required(record: Record, name: str) -> str:
    if text := record.take(cells.text, name):
        return text
    raise Unreadable(f"It has no `{name}`. Fill that in, or remove the record.", record.position)
