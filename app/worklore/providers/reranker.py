"""An optional cross-encoder, which reads a query and a text together and judges the pair."""

from collections.abc import Sequence

import numpy as np
from tokenizers import Tokenizer

from worklore.core.errors import StartupError
from worklore.providers.files import WEIGHTS, ModelFiles, find_files
from worklore.providers.local import length_limit, open_session
from worklore.providers.models import Vectors
from worklore.providers.settings import ModelSettings
from worklore.providers.tokens import well_formed
from worklore.providers.trust import trust

QUERY_CHARACTERS = 500
_FAINT = 0.1
"""Below this trust, the model's opinion is not worth its time."""


class Reranker:
    """Safe to share between threads."""

    def __init__(self, files: ModelFiles, depth: int) -> None:
        self.depth = depth
        tokenizer = Tokenizer.from_file(files.folder / "tokenizer.json")
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._limit = length_limit(files)
        if files.graph == WEIGHTS:
            from worklore.providers.bert import classifier_graph

            self._session = open_session(classifier_graph(files), seven_bits=True)
        else:
            self._session = open_session(files.folder / files.graph, seven_bits=False)
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._logit("A first run", "shows the shape of the answer.")

    def judge(self, query: str, texts: Sequence[str]) -> Vectors:
        """A logit for each text, nearer to 0 the less the model knows the query's language."""
        query = well_formed(query[:QUERY_CHARACTERS])
        ids = self._tokenizer.encode(
            query, add_special_tokens=False, encode_special_tokens=True
        ).ids
        trusted = trust(query, len(ids), self._tokenizer.decode(ids))
        if trusted < _FAINT:
            return np.zeros(len(texts), np.float32)
        # One pair a run, so that no score depends on the other texts.
        return np.array([trusted * self._logit(query, text) for text in texts], np.float32)

    def _logit(self, query: str, text: str) -> float:
        pair = self._tokenizer.encode((query, well_formed(text)), encode_special_tokens=True)
        rows = {
            "input_ids": pair.ids,
            "token_type_ids": pair.type_ids,
            "attention_mask": pair.attention_mask,
        }
        feed = {name: np.array([rows[name][: self._limit]], np.int64) for name in self._inputs}
        logits = self._session.run(None, feed)[0]
        if logits.size != 1:
            raise ValueError("it does not give one score for a pair of texts")
        return float(logits.item())


def open_reranker(settings: ModelSettings) -> Reranker | None:
    """Load the configured cross-encoder, if there is one, or raise `StartupError`."""
    if not settings.reranker_model:
        return None
    files = find_files(settings, "reranker")
    try:
        return Reranker(files, settings.reranker_depth)
    except ModuleNotFoundError as error:
        raise StartupError(
            f"The reranker model {settings.reranker_model!r} has to be converted to ONNX, which "
            "needs the rerank extra. Install worklore[rerank], or name an ONNX export."
        ) from error
    except Exception as error:  # ONNX Runtime's errors share no base class
        raise StartupError(
            f"The reranker model {files.folder / files.graph} cannot be used: "
            f"{str(error).strip().rstrip('.')}. Set WORKLORE_RERANKER_MODEL to a cross-encoder."
        ) from error
