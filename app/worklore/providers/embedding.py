"""Texts of any length become passages, and passages become unit vectors."""

import os
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from itertools import islice

import numpy as np

from worklore import telemetry
from worklore.core.errors import StartupError
from worklore.fairness import FairPool
from worklore.providers.local import LocalEncoder
from worklore.providers.models import Embedder, Encoder, Passages, Query, Vectors
from worklore.providers.passages import cut
from worklore.providers.remote import RemoteEncoder
from worklore.providers.settings import ModelSettings
from worklore.providers.tokens import well_formed

QUERY_PASSAGES = 4
MIN_PASSAGE_TOKENS = 8
_BULK_NICENESS = 5


def open_embedder(settings: ModelSettings) -> Embedder:
    """Load or reach the configured model, or raise `StartupError`."""
    encoder = RemoteEncoder(settings) if settings.embedding_url else LocalEncoder(settings)
    return PassageEmbedder(encoder, settings)


class PassageEmbedder:
    def __init__(self, encoder: Encoder, settings: ModelSettings) -> None:
        self._encoder = encoder
        self._query_prefix = settings.embedding_query_prefix
        self._passage_prefix = settings.embedding_passage_prefix
        prefixes = {"query": self._query_prefix, "passage": self._passage_prefix}

        room = encoder.max_tokens - max(map(encoder.count, prefixes.values()))
        if room < MIN_PASSAGE_TOKENS:
            raise StartupError(
                f"The embedding model reads {encoder.max_tokens} tokens, and its prefix leaves no "
                "room for text. Shorten WORKLORE_EMBEDDING_QUERY_PREFIX or _PASSAGE_PREFIX."
            )
        self._cut = partial(
            cut, characters=settings.embedding_passage_characters, tokens=room, count=encoder.count
        )

        self.dimensions = encoder.dimensions
        self.identity = encoder.identity + "".join(
            f", {role} prefix {prefix!r}" for role, prefix in prefixes.items() if prefix
        )
        self._workers = settings.embedding_workers or encoder.workers
        self._pool = FairPool(self._workers, "embed", reserve=False, initializer=_give_way)

    @telemetry.embedding("texts")
    def embed(self, texts: Sequence[str]) -> list[Passages]:
        rows: dict[str, int] = {}  # each distinct passage, and the row of its vector
        layouts = {}
        for text in dict.fromkeys(texts):
            clean = well_formed(text)
            spans = tuple(self._cut(clean))
            layouts[text] = spans, [rows.setdefault(clean[a:b], len(rows)) for a, b in spans]
        if not rows:
            return []
        batches = self._batches([self._passage_prefix + passage for passage in rows])
        # Somebody waits for one short text as for a query, so it skips the pool too.
        encoded = self._encode_in_turn(batches) if len(rows) > 1 else self._encode_here(batches)
        vectors = _unit(np.concatenate(list(encoded)))
        return [Passages(spans, vectors[own]) for spans, own in map(layouts.__getitem__, texts)]

    @telemetry.embedding("query")
    def embed_query(self, text: str) -> Query:
        text = well_formed(text)
        spans = list(islice(self._cut(text), QUERY_PASSAGES))
        trust = self._encoder.trust(text[: spans[-1][1]])  # before the model empties the caches
        batches = self._batches([self._query_prefix + text[a:b] for a, b in spans])
        vectors = _unit(np.concatenate(self._encode_here(batches)))
        if len(spans) > 1:
            lengths = np.array([[b - a for a, b in spans]], dtype=np.float32)
            vectors = _unit(lengths @ vectors)
        return Query(vectors[0], trust)

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
        self._encoder.close()

    def _batches(self, passages: list[str]) -> list[list[str]]:
        size = self._encoder.batch
        return [passages[at : at + size] for at in range(0, len(passages), size)]

    def _encode_here(self, batches: list[list[str]]) -> list[Vectors]:
        return [self._encoder.encode(batch) for batch in batches]

    def _encode_in_turn(self, batches: list[list[str]]) -> Iterator[Vectors]:
        """Queue only enough to keep the pool busy, so that calls take turns whatever their size."""
        queued: deque[Future[Vectors]] = deque()
        try:
            for batch in batches:
                queued.append(self._pool.submit(self._encoder.encode, batch))
                if len(queued) >= 2 * self._workers:
                    yield queued.popleft().result()
            while queued:
                yield queued.popleft().result()
        finally:
            for future in queued:
                future.cancel()


def _give_way() -> None:
    """Let queries have the processor first. Only Linux gives each thread a priority of its own."""
    if sys.platform == "linux":
        with suppress(OSError):  # a sandbox may forbid it
            os.nice(_BULK_NICENESS)


def _unit(vectors: Vectors) -> Vectors:
    """Scale each row to length 1. A row of zeros, which has no direction, gets a neutral one."""
    squares = np.vecdot(vectors, vectors)[:, None]
    if np.count_nonzero(squares) < len(squares):
        return _unit(np.where(squares, vectors, np.float32(1)))
    scaled: Vectors = vectors / np.sqrt(squares)
    return scaled
