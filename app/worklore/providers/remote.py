"""An embedding model behind an OpenAI-compatible endpoint."""

from collections.abc import Sequence
from typing import Annotated

import numpy as np
from pydantic import BaseModel, Field

from worklore.core.errors import StartupError, Unavailable
from worklore.providers.endpoint import Endpoint
from worklore.providers.models import Vectors
from worklore.providers.settings import ModelSettings
from worklore.providers.tokens import count_tokens

# Bounded so that a vector's length is finite in 32 bits too.
_Component = Annotated[float, Field(ge=-1e15, le=1e15, allow_inf_nan=False)]


class _Row(BaseModel):
    index: int = 0  # some servers leave out a zero
    embedding: list[_Component] = Field(min_length=1)


class _Reply(BaseModel):
    data: list[_Row]


class RemoteEncoder:
    max_tokens = 8_191  # an endpoint does not tell its limit; this is OpenAI's
    workers = 4

    def __init__(self, settings: ModelSettings) -> None:
        assert settings.embedding_url
        if "embedding_model" not in settings.model_fields_set:
            raise StartupError(
                "WORKLORE_EMBEDDING_URL is set without a model. "
                "Set WORKLORE_EMBEDDING_MODEL to the name that the endpoint knows it by."
            )
        self._model = settings.embedding_model
        self._endpoint = Endpoint(
            "embedding",
            settings.embedding_url,
            "/embeddings",
            settings.embedding_api_key,
            settings.embedding_timeout,
        )
        try:
            self.dimensions = len(self._request(["How wide is a vector?"])[0])
        except Unavailable as error:
            self.close()
            raise StartupError(error.message) from None
        self.batch = settings.embedding_batch
        self.identity = f"{self._model} (endpoint), {self.dimensions} dimensions"

    def count(self, text: str) -> int:
        return count_tokens(text)

    def trust(self, text: str) -> float:
        return 1.0

    def encode(self, texts: Sequence[str]) -> Vectors:
        vectors = self._request(texts)
        if any(len(vector) != self.dimensions for vector in vectors):
            raise self._endpoint.failure(
                f"sent a vector without the {self.dimensions} dimensions it had at start", "MODEL"
            )
        return np.array(vectors, dtype=np.float32)

    def close(self) -> None:
        self._endpoint.close()

    def _request(self, texts: Sequence[str]) -> list[list[float]]:
        inputs = [text if text.strip() else "." for text in texts]  # servers refuse blank input
        reply = self._endpoint.post({"model": self._model, "input": inputs}, _Reply)
        rows = sorted(reply.data, key=lambda row: row.index)
        if [row.index for row in rows] != list(range(len(texts))):
            raise self._endpoint.failure("did not send one vector for each text", "BATCH")
        return [row.embedding for row in rows]
