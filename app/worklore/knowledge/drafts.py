"""A proposal keeps the item that it would write: its text apart, and the rest as JSON."""

import orjson
from pydantic import TypeAdapter

from worklore.knowledge.models import Draft
from worklore.proposals import Proposal

_DRAFT = TypeAdapter(Draft)


def pack(draft: Draft) -> str:
    return _DRAFT.dump_json(draft, exclude={"text"}, exclude_defaults=True).decode()


def draft_of(proposal: Proposal) -> Draft | None:
    """None once its text is forgotten."""
    if proposal.text is None or proposal.content is None:
        return None
    return _DRAFT.validate_python(orjson.loads(proposal.content) | {"text": proposal.text})
