"""The models that Worklore runs or calls: embeddings, token counts and chat."""

from worklore.providers.chat import Chat, open_chat
from worklore.providers.embedding import open_embedder
from worklore.providers.impatient import Impatient
from worklore.providers.models import Embedder, Passages, Query
from worklore.providers.reranker import Reranker, open_reranker
from worklore.providers.settings import ModelSettings
from worklore.providers.tokens import count_tokens

__all__ = [
    "Chat",
    "Embedder",
    "Impatient",
    "ModelSettings",
    "Passages",
    "Query",
    "Reranker",
    "count_tokens",
    "open_chat",
    "open_embedder",
    "open_reranker",
]
