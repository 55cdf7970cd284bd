import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from worklore.providers import ModelSettings, endpoint, open_embedder


@pytest.fixture(autouse=True)
def no_operator_settings(monkeypatch):
    for name in ModelSettings.model_fields:
        monkeypatch.delenv(f"WORKLORE_{name.upper()}", raising=False)


@pytest.fixture
def start():
    """Open embedders from settings named without `embedding_`, and close them afterwards."""
    opened = []

    def start(**settings):
        named = {f"embedding_{name}": value for name, value in settings.items()}
        opened.append(open_embedder(ModelSettings(**named)))
        return opened[-1]

    yield start
    for embedder in opened:
        embedder.close()


@pytest.fixture
def pauses(monkeypatch):
    """The pauses between retries, recorded in place of being slept."""
    pauses = []
    monkeypatch.setattr(endpoint, "sleep", pauses.append)
    return pauses


@pytest.fixture
def server(pauses):
    """An OpenAI-style server on loopback. It sends what is in `script` before its own answers.

    A text's vector is its count of "a", "b" and "c". A script entry is (status, body, headers).
    """
    state = SimpleNamespace(requests=[], script=[], on_request=lambda body: None)

    def answer(body):
        rows = [
            {"index": index, "embedding": [text.count(letter) for letter in "abc"]}
            for index, text in enumerate(body["input"])
        ]
        return 200, {"data": rows[::-1]}, {}

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            state.requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            state.on_request(body)
            status, reply, headers = state.script.pop(0) if state.script else answer(body)
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.handle_error = lambda *args: None  # a client that timed out has hung up
        threading.Thread(target=http.serve_forever, args=(0.01,)).start()
        state.url = f"http://127.0.0.1:{http.server_port}/v1"
        yield state
        http.shutdown()
