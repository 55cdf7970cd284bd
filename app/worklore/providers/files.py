"""Finding a model's files, in a folder or on the hub, and reading what they say of it."""

import hashlib
import json
import os
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from worklore.core.errors import StartupError
from worklore.providers.settings import DEFAULT_MODEL, DEFAULT_REVISION, ModelSettings

# Best first. Files named for one processor, such as `model_qint8_avx512.onnx`, are never guessed.
_GRAPHS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
WEIGHTS = "model.safetensors"
"""What a reranker is built from if it has no graph."""
_CONFIGS = (
    "tokenizer.json",
    "tokenizer_config.json",
    "config.json",
    "sentence_bert_config.json",
    "modules.json",
    "1_Pooling/config.json",
)


@dataclass(frozen=True, slots=True)
class ModelFiles:
    folder: Path
    graph: str

    def config(self, name: str) -> Any:
        """A JSON file's content; empty for one that the model does not have."""
        path = self.folder / name
        return json.loads(path.read_bytes()) if path.is_file() else {}

    def digest(self) -> str:
        """A hash of the weights and the tokenizer, whatever their names and place."""
        whole = hashlib.sha256()
        for name in (*_weights(self.graph), "tokenizer.json"):
            if (path := self.folder / name).is_file():
                with path.open("rb") as file:
                    whole.update(hashlib.file_digest(file, "sha256").digest())
        return whole.hexdigest()[:16]


Role = Literal["embedding", "reranker"]


class _Choice(NamedTuple):
    role: Role
    model: str
    revision: str | None
    file: str | None

    def __str__(self) -> str:
        return f"The {self.role} model {self.model!r}"

    def setting(self, name: str) -> str:
        return f"WORKLORE_{self.role.upper()}_{name}"


def find_files(settings: ModelSettings, role: Role = "embedding") -> ModelFiles:
    choice = _Choice(role, *(getattr(settings, f"{role}_{name}") for name in _Choice._fields[1:]))
    folder = Path(choice.model).expanduser()
    if not folder.is_dir():
        return _from_hub(choice)
    names = [path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()]
    return ModelFiles(folder, _choose_graph(names, choice))


def _from_hub(choice: _Choice) -> ModelFiles:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # read when the client loads
    import huggingface_hub as hub

    model = choice.model
    revision = choice.revision or (DEFAULT_REVISION if model == DEFAULT_MODEL else None)

    def fetch(names: list[str], *, offline: bool) -> ModelFiles:
        graph = _choose_graph(names, choice)
        wanted = [name for name in (*_CONFIGS, *_weights(graph)) if name in names]
        folder = hub.snapshot_download(
            model, revision=revision, allow_patterns=wanted, local_files_only=offline
        )
        return ModelFiles(Path(folder), graph)

    try:
        try:
            # The cache comes first: a start needs no network, and never follows a moving branch.
            cached = hub.get_cached_repo_tree(model, revision=revision)
            return fetch([file.path for file in cached], offline=True)
        except (hub.errors.CachedRepoTreeNotFoundError, FileNotFoundError):
            return fetch(hub.list_repo_files(model, revision=revision), offline=False)
    except StartupError:
        raise
    except Exception as error:  # the client's errors share no base class
        raise StartupError(
            f"{choice} is not a folder, and could not be downloaded from the "
            f"Hugging Face hub ({type(error).__name__}: {str(error).partition(chr(10))[0]}). Check "
            f"the name and the network, or set {choice.setting('MODEL')} to a folder that holds it."
        ) from error


def _choose_graph(names: Collection[str], choice: _Choice) -> str:
    graphs = sorted(name for name in names if name.endswith(".onnx"))
    if choice.role == "reranker" and WEIGHTS in names:
        graphs.append(WEIGHTS)
    if not graphs or "tokenizer.json" not in names:
        raise StartupError(
            f"{choice} has no "
            f"{'tokenizer.json' if graphs else '.onnx file'}. "
            f"Set {choice.setting('MODEL')} to an ONNX export of it."
        )
    if file := choice.file:
        choices = [file, f"onnx/{file}"]
    else:
        choices = graphs if len(graphs) == 1 else [*_GRAPHS, WEIGHTS]
    for name in choices:
        if name in graphs:
            return name
    raise StartupError(
        f"{choice} has no {file or 'model.onnx'}. "
        f"Set {choice.setting('FILE')} to one of: {', '.join(graphs)}."
    )


def _weights(graph: str) -> tuple[str, ...]:
    """The graph, and the names that exporters give to weights kept beside it."""
    return graph, f"{graph}_data", f"{graph}.data"
