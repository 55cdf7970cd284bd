"""The embedder of the peers that are libraries, run the way Worklore runs its own."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from benchmarks.peers.protocol import Setup


class Model:
    """One thread a text and one worker a core, which also wastes nothing on padding."""

    def __init__(self, setup: Setup) -> None:
        tokenizer = Tokenizer.from_file(setup.tokenizer / "tokenizer.json")
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            setup.model, options, providers=["CPUExecutionProvider"]
        )
        self._workers = ThreadPoolExecutor(os.cpu_count())

    def embed(self, text: str) -> list[float]:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        vector = self._session.run(None, feed)[0][0].mean(axis=0)
        return (vector / np.linalg.norm(vector)).tolist()

    def embed_all(self, texts: Sequence[str]) -> list[list[float]]:
        """A text that is given several times, as one query for seven scopes is, costs one run."""
        distinct = list(dict.fromkeys(texts))
        each = map if len(distinct) == 1 else self._workers.map
        vectors = dict(zip(distinct, each(self.embed, distinct), strict=True))
        return [vectors[text] for text in texts]
