"""mem0 on pgvector, in process. A tenant is a user, and a scope is a metadata field."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from mem0 import Memory
from mem0.embeddings.base import EmbeddingBase
from mem0.utils.spacy_models import get_nlp_full, get_nlp_lemma

from benchmarks.peers.adapters.model import Model
from benchmarks.peers.protocol import CLIENTS, DIMENSIONS, Item, Scope, Setup


class Embedder(EmbeddingBase):
    def __init__(self, model: Model) -> None:
        super().__init__()
        self._model = model

    def embed(self, text: str, memory_action: str | None = None) -> list[float]:
        return self._model.embed(text)

    def embed_batch(self, texts: list[str], memory_action: str = "add") -> list[list[float]]:
        return self._model.embed_all(texts)


class Mem0:
    def __init__(self, memory: Memory) -> None:
        self._memory = memory
        self._ids: dict[str, str] = {}

    def write(self, scope: Scope, items: Sequence[Item]) -> None:
        messages = [{"role": "user", "content": item.text} for item in items]
        added = self._memory.add(
            messages, user_id=scope.tenant, metadata={"scope": scope.name}, infer=False
        )
        pairs = zip(added["results"], items, strict=True)
        self._ids.update({memory["id"]: item.id for memory, item in pairs})

    def search(self, query: str, scopes: Sequence[Scope], limit: int) -> list[str]:
        filters = {"user_id": scopes[0].tenant, "scope": {"in": [scope.name for scope in scopes]}}
        found = self._memory.search(query, filters=filters, top_k=limit, threshold=0)
        return [self._ids[memory["id"]] for memory in found["results"]]


@contextmanager
def connect(setup: Setup) -> Iterator[Mem0]:
    if not (get_nlp_full() and get_nlp_lemma()):
        raise RuntimeError("spaCy's English model did not load, and mem0 ranks worse without it.")
    pgvector = {
        "connection_string": setup.database,
        "embedding_model_dims": DIMENSIONS,
        "maxconn": CLIENTS,
    }
    replaced = {"provider": "openai", "config": {"api_key": "unused"}}
    memory = Memory.from_config(
        {
            "vector_store": {"provider": "pgvector", "config": pgvector},
            "history_db_path": str(setup.scratch / "history.db"),
            "embedder": replaced,
            "llm": replaced,
        }
    )
    memory.embedding_model, memory.llm = Embedder(Model(setup)), None
    # mem0 creates a table on first use, and concurrent clients would race to do it.
    memory.vector_store.create_col()
    memory.entity_store.create_col()
    yield Mem0(memory)
