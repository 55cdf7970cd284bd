"""A LangGraph item as a Worklore item, and back.

The text is what recall ranks and what a prompt shows. The metadata holds the exact value.
"""

import json
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from typing import Any

from langgraph.store.base import PutOp, SearchItem, get_text_at_path

from worklore.client.calls.knowledge import MetadataTest, NewItem
from worklore.client.results import Result, ScopeRef
from worklore.integrations.langgraph.routes import Namespace

TAG = "langgraph"

_KEY_BYTES = 512
_METADATA_BYTES = 60_000
_SHORT = 200


class Stored(Result, frozen=True):
    id: str
    key: str | None
    text: str
    metadata: Any
    private: bool
    scope: ScopeRef
    created_at: datetime
    updated_at: datetime

    @property
    def namespace(self) -> Namespace:
        labels = self.metadata["namespace"]
        return tuple(labels[str(position)] for position in range(len(labels)))

    @property
    def is_ours(self) -> bool:
        """Anybody can use our tag."""
        try:
            return "value" in self.metadata and self.key == key_of(
                self.namespace, self.metadata["key"]
            )
        except (KeyError, TypeError, AttributeError):
            return False

    def item(self, score: float | None = None) -> SearchItem:
        value = json.loads(self.text) if self.metadata.get("large") else self.metadata["value"]
        score = None if self.metadata.get("unindexed") else score
        key = self.metadata["key"]
        return SearchItem(self.namespace, key, value, self.created_at, self.updated_at, score)


def key_of(namespace: Namespace, key: str) -> str:
    """A label is never empty and holds no dot, so the first two dots end the namespace."""
    name = f"{TAG}:{'.'.join(namespace)}..{key}"
    if name.isprintable() and len(name.encode()) <= _KEY_BYTES:
        return name
    return f"{TAG}#{sha256(name.encode(errors='surrogatepass')).hexdigest()}"


def new_item(put: PutOp, scope: str, fields: Sequence[str] | None) -> NewItem:
    value = dict(put.value or {})
    metadata: dict[str, Any] = {
        "namespace": dict(enumerate(put.namespace)),  # a filter's path cannot enter a list
        "key": put.key,
        "value": value,
    }
    text = _text(value, put.index or fields)
    if (
        len((whole := json.dumps(value, ensure_ascii=False, allow_nan=False)).encode())
        > _METADATA_BYTES
    ):
        # Text has far more room than metadata, which keeps only what the server filters by.
        text = whole
        metadata |= {"large": True, "value": {k: v for k, v in value.items() if _is_short(k, v)}}
    if put.index is False:
        metadata["unindexed"] = True
    return NewItem(
        scope=scope,
        key=key_of(put.namespace, put.key),
        text=text,
        tags=[TAG],
        metadata=metadata,
        expires_at=None if put.ttl is None else datetime.now(UTC) + timedelta(minutes=put.ttl),
    )


def server_tests(prefix: Namespace, filter: Mapping[str, Any] | None) -> list[MetadataTest]:
    """The conditions that mean exactly the same to Worklore. `matches` checks them all."""
    labels = [MetadataTest(path=["namespace", str(n)], equals=v) for n, v in enumerate(prefix)]
    return labels + [
        MetadataTest(path=["value", name], equals=wanted)
        for name, wanted in (filter or {}).items()
        if _is_short(name, wanted)
    ]


def _is_short(name: object, value: object) -> bool:
    named = isinstance(name, str) and name.isidentifier() and len(name) <= _SHORT // 2
    return named and isinstance(value, str) and len(value) <= _SHORT


def _text(value: dict[str, Any], fields: Sequence[str] | None) -> str:
    if fields and fields != ["$"]:
        lines = [text for field in fields for text in get_text_at_path(value, field)]
    elif len(value) == 1 and isinstance(only := next(iter(value.values())), str):
        lines = [only]
    else:
        lines = [
            f"{name}: {part if isinstance(part, str) else json.dumps(part, ensure_ascii=False)}"
            for name, part in value.items()
        ]
    return "\n".join(lines).replace("\0", " ").strip() or "(empty)"
