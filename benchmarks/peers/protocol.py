"""What a system must do to be measured. Each peer's environment imports this, so it stays bare."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol, runtime_checkable

CLIENTS = 16
WRITERS = 2
DIMENSIONS = 384


@dataclass(frozen=True)
class Scope:
    """A place for items. Names are unique across tenants, and only Worklore reads the path."""

    path: str

    @property
    def tenant(self) -> str:
        return self.path.partition("/")[0]

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass(frozen=True)
class Item:
    id: str
    text: str
    thread: str
    observed_at: str


@dataclass(frozen=True)
class Setup:
    scratch: Path
    model: Path  # the fp32 ONNX file
    tokenizer: Path  # the folder that holds tokenizer.json
    database: str  # a URL with its password; empty for Worklore, which runs its own
    scopes: Sequence[Scope]  # parents first


class Store(Protocol):
    """Both methods are called from many threads at once."""

    def write(self, scope: Scope, items: Sequence[Item]) -> None:
        """Return once the items are durable and can be found."""

    def search(self, query: str, scopes: Sequence[Scope], limit: int) -> list[str]:
        """The ids of the best items in these scopes of one tenant, best first."""


@runtime_checkable
class Unscoped(Protocol):
    def search_everything(self, query: str, limit: int) -> list[str]: ...


Search = Callable[[str], list[str]]
