"""What an erasure leaves: a record without text, and the shared items that mention the user."""

import hmac
import re
from collections.abc import Collection, Sequence

from worklore import access, knowledge
from worklore.access import Actor, Caller, Environment, rules
from worklore.core.paging import Page, Paging, oldest_first
from worklore.graph import ById, Tx, WriteTx
from worklore.knowledge import Item
from worklore.privacy.models import Erasure
from worklore.privacy.statements import (
    ERASURES,
    MENTIONS,
    NOTE_MENTIONS,
    SALTED,
    ErasuresParams,
    MentionsParams,
)

_LETTER = r"[\p{L}\p{N}&&[^\p{IsHan}\p{IsHiragana}\p{IsKatakana}\p{IsHangul}\p{IsThai}]]"
"""Java's pattern for what continues a word. These scripts set no name apart with spaces."""


def digest(salt: str, handle: str) -> str:
    return hmac.new(salt.encode(), handle.encode(errors="replace"), "sha256").hexdigest()


def erased(tx: Tx, organization: str, refs: Collection[str]) -> dict[str, Erasure]:
    """The latest erasure of each of these ids and handles that has had one, whoever asks."""
    if (salt := tx.first(SALTED, ById(id=organization))) is None:
        return {}
    pairs = [(ref, digest(salt, ref)) for ref in refs]
    return dict(tx.all(ERASURES, ErasuresParams(organization=organization, refs=pairs)))


def get_erasures(tx: Tx, caller: Caller, refs: Sequence[str]) -> dict[str, Erasure]:
    """An erasure is seen by whoever asked for it, and by the organization's admins and auditors."""
    return {
        ref: erasure
        for ref, erasure in erased(tx, caller.organization, refs).items()
        if rules.audits_organization(caller) or (erasure.requested_by,) == caller.selves
    }


def note_mentions(tx: WriteTx, user: Actor, scopes: Sequence[str]) -> None:
    """Link the shared items of these scopes that hold the user's id, handle or part of a name."""
    parts = (part for part in re.findall(r"\w+", user.name or "") if len(part) > 2)
    words = {word.lower() for word in (user.id, user.handle, user.name, *parts) if word}
    either = "|".join(map(re.escape, words))
    params = MentionsParams(
        id=user.id,
        commons=[f"{environment}/{scope}" for scope in scopes for environment in Environment],
        words=list(words),
        pattern=f"(?isu).*?(?<!{_LETTER})(?:{either})(?!{_LETTER}).*",
    )
    tx.run(NOTE_MENTIONS, params)


def mentions(tx: Tx, caller: Caller, erasure: Erasure, paging: Paging) -> Page[Item]:
    places = dict(tx.all(MENTIONS, ById(id=erasure.id)))
    allowed = access.readable(tx, caller, set(places.values()))
    page = oldest_first([id for id, place in places.items() if place in allowed], paging, str)
    items = knowledge.load_items(tx, page.nodes)
    nodes = [items[id] for id in page.nodes if id in items]
    return Page(nodes, page.has_next_page, page.end_cursor, page.total_count)
