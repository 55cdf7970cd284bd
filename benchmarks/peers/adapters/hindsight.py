"""Hindsight's server, over HTTP. A tenant is a bank, and a scope is a tag."""

import http.client
import json
import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from benchmarks.peers.adapters.shared import free_port
from benchmarks.peers.protocol import Item, Scope, Setup

# Recall takes a budget of tokens, not of items. This is about twice a turn's length.
TOKENS_AN_ITEM = 70

SETTINGS = {
    "HOST": "127.0.0.1",
    "LOG_LEVEL": "warning",
    "LLM_PROVIDER": "none",
    "RERANKER_PROVIDER": "rrf",
    "ENABLE_GRAPH_RETRIEVAL": "false",
    "EMBEDDINGS_PROVIDER": "onnx",
    "EMBEDDINGS_ONNX_BATCH_SIZE": "1",  # a batch is padded to its longest text
    "EMBEDDINGS_ONNX_CPU_MEM_ARENA": "true",
    "EMBEDDINGS_ONNX_QUERY_PREFIX": "",
    "EMBEDDINGS_ONNX_PASSAGE_PREFIX": "",
}


class Hindsight:
    def __init__(self, port: int) -> None:
        self._port = port
        self._mine = threading.local()

    def write(self, scope: Scope, items: Sequence[Item]) -> None:
        memories = [
            {
                "content": item.text,
                "timestamp": item.observed_at,
                "tags": [scope.name],
                "metadata": {"item": item.id},
            }
            for item in items
        ]
        self._post(f"{scope.tenant}/memories", items=memories)

    def search(self, query: str, scopes: Sequence[Scope], limit: int) -> list[str]:
        answer = self._post(
            f"{scopes[0].tenant}/memories/recall",
            query=query,
            tags=[scope.name for scope in scopes],
            tags_match="any_strict",
            types=["world"],
            budget="low",
            min_scores={"semantic": 0},
            max_tokens=limit * TOKENS_AN_ITEM,
            include={"entities": None},
        )
        return [result["metadata"]["item"] for result in answer["results"][:limit]]

    def _post(self, path: str, **body: object) -> Any:
        if time.monotonic() - getattr(self._mine, "used", 0) > 20:  # the server keeps one for 30 s
            self._mine.connection = http.client.HTTPConnection("127.0.0.1", self._port)
        connection, headers = self._mine.connection, {"Content-Type": "application/json"}
        connection.request("POST", f"/v1/default/banks/{path}", json.dumps(body).encode(), headers)
        response = connection.getresponse()
        answer, self._mine.used = response.read(), time.monotonic()
        if response.status != 200:
            raise RuntimeError(f"Hindsight answered {response.status}: {answer[:500]!r}")
        return json.loads(answer)


@contextmanager
def connect(setup: Setup) -> Iterator[Hindsight]:
    port = free_port()
    settings = SETTINGS | {
        "PORT": port,
        "DATABASE_URL": setup.database,
        "EMBEDDINGS_ONNX_MODEL_PATH": setup.model,
        "EMBEDDINGS_ONNX_TOKENIZER_NAME_OR_PATH": setup.tokenizer,
    }
    environment = os.environ | {f"HINDSIGHT_API_{k}": str(v) for k, v in settings.items()}
    command = [Path(sys.executable).with_name("hindsight-api")]
    with subprocess.Popen(command, env=environment, cwd=setup.scratch, stdout=sys.stderr) as server:
        try:
            _await_health(server, port)
            yield Hindsight(port)
        finally:
            server.terminate()


def _await_health(server: subprocess.Popen[bytes], port: int) -> None:
    while server.poll() is None:
        with suppress(ConnectionError):
            connection = http.client.HTTPConnection("127.0.0.1", port)
            connection.request("GET", "/health")
            if connection.getresponse().status == 200:
                return
        time.sleep(0.2)
    raise RuntimeError(f"Hindsight exited with status {server.returncode} as it started.")
