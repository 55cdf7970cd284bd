"""The server's settings. `docs/configuration.md` explains each one."""

from pathlib import Path
from typing import Any, Literal, TypeVar

from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from worklore.core import limits
from worklore.core.errors import StartupError

S = TypeVar("S", bound=BaseSettings)


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WORKLORE_", env_ignore_empty=True, frozen=True)

    data_dir: Path = Path("worklore-data")
    host: str = "127.0.0.1"
    port: int = Field(8484, ge=0, le=65_535)
    workers: int = Field(1, ge=1, le=60)  # Windows cannot wait on many more
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["auto", "json", "text"] = "auto"
    log_requests: bool = False
    metrics_token: SecretStr = SecretStr("")
    shutdown_delay_seconds: int = Field(0, ge=0, le=20)
    key_rate: float = Field(limits.KEY_RATE, ge=0, allow_inf_nan=False)
    organization_rate: float = Field(limits.ORGANIZATION_RATE, ge=0, allow_inf_nan=False)
    burst_seconds: float = Field(limits.BURST_SECONDS, gt=0, le=86_400)
    index_megabytes: int = Field(1024, ge=1)
    warm_up_seconds: float = Field(5, ge=0, le=3_600)

    neo4j_uri: str | None = None
    neo4j_user: str = "neo4j"
    neo4j_password: SecretStr = SecretStr("")
    neo4j_database: str = "neo4j"
    neo4j_heap: str = Field("768m", pattern=r"^\d+[mMgG]$")
    neo4j_page_cache: str = Field("256m", pattern=r"^\d+[mMgG]$")

    @field_validator("neo4j_heap")
    @classmethod
    def _holds_a_bulk_write(cls, heap: str) -> str:
        if int(heap[:-1]) * (1024 if heap[-1] in "gG" else 1) < 384:
            raise ValueError("is too small; give Neo4j at least 384m")
        return heap


def read_settings(model: type[S], **given: Any) -> S:
    """From the environment, with `given` on top."""
    try:
        return model(**given)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        name = "_".join(map(str, ("worklore", *first["loc"]))).upper()
        raise StartupError(f"{name}: {first['msg'].removeprefix('Value error, ')}.") from None
