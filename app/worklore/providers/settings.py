"""What the operator may choose. `docs/models.md` explains each setting."""

from typing import Literal

from pydantic import Field, HttpUrl, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

Pooling = Literal["mean", "cls", "max", "lasttoken"]


class ModelSettings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="WORKLORE_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    embedding_model: str = DEFAULT_MODEL
    embedding_query_prefix: str = Field("", max_length=1_000)
    embedding_passage_prefix: str = Field("", max_length=1_000)
    embedding_passage_characters: int = Field(480, ge=100, le=30_000)
    embedding_workers: int | None = Field(None, ge=1, le=256)

    # A model that runs in this process
    embedding_revision: str | None = None
    embedding_file: str | None = None
    embedding_pooling: Pooling | None = None

    # A model behind an OpenAI-compatible endpoint
    embedding_url: HttpUrl | None = None
    embedding_api_key: SecretStr | None = None
    embedding_batch: int = Field(32, ge=1, le=2_048)
    embedding_timeout: float = Field(30, gt=0)
    embedding_query_timeout: float = Field(3, gt=0)

    # A cross-encoder that runs in this process
    reranker_model: str | None = None
    reranker_revision: str | None = None
    reranker_file: str | None = None
    reranker_depth: int = Field(30, ge=2, le=200)

    chat_url: HttpUrl | None = None
    chat_model: str | None = None
    chat_api_key: SecretStr | None = None
    chat_timeout: float = Field(120, gt=0)
