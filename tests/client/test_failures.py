"""What the client does when the network fails, shown with a server that follows a script."""

import asyncio
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from worklore import AsyncWorklore, Worklore, WorkloreError
from worklore.client import InvalidInput, Timeout, Unavailable, running
from worklore.client.errors import Unreachable

DOWN = {"errors": [{"message": "Neo4j is down.", "extensions": {"code": "UNAVAILABLE"}}]}
FINE = {"data": {"field": {"prompt": "Hello."}}}


@pytest.fixture
def scripted(monkeypatch):
    """Answers with each step in turn: a body, a status, `drop` or `hang`."""
    monkeypatch.setattr(running, "_FIRST_PAUSE", 0.001)
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["Content-Length"]))
            step = server.steps.pop(0)
            if step == "hang":
                over.wait()
            elif step != "drop":
                self.send_response(step if isinstance(step, int) else 200)
                self.send_header("Location", "/elsewhere")
                self.end_headers()
                self.wfile.write(b"<html>" if isinstance(step, int) else json.dumps(step).encode())

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        over.set()
        server.shutdown()


@pytest.fixture(params=["blocking", "awaiting"])
def ask(request):
    async def awaiting(url, use, **settings):
        async with AsyncWorklore(url, "key", **settings) as lore:
            return await use(lore)

    if request.param == "blocking":
        return lambda url, use, **settings: use(Worklore(url, "key", **settings))
    return lambda *arguments, **settings: asyncio.run(awaiting(*arguments, **settings))


def test_a_read_is_sent_again(scripted, ask):
    scripted.steps = ["drop", 502, DOWN, FINE]
    assert ask(scripted.url, lambda lore: lore.prompt(), retries=3) == "Hello."


def test_remembering_is_sent_again_until_the_retries_run_out(scripted, ask):
    scripted.steps = [DOWN, DOWN, DOWN, FINE]
    with pytest.raises(Unavailable, match="Neo4j is down"):
        ask(scripted.url, lambda lore: lore.remember("A note."))
    assert scripted.steps == [FINE]


@pytest.mark.parametrize("failure", ["drop", 504, DOWN])
@pytest.mark.parametrize(
    "write", [lambda lore: lore.create_key("ana"), lambda lore: lore.graphql("mutation { a }")]
)
def test_a_write_that_may_have_happened_is_not_sent_again(scripted, ask, failure, write):
    scripted.steps = [failure, FINE]
    with pytest.raises(Unavailable):
        ask(scripted.url, write)
    assert scripted.steps == [FINE]


def test_a_timeout_ends_the_call(scripted, ask):
    scripted.steps = ["hang", FINE]
    with pytest.raises(Timeout, match=r"0\.2 s"):
        ask(scripted.url, lambda lore: lore.prompt(), timeout=0.2)
    assert FINE in scripted.steps


def test_the_key_follows_no_redirect(scripted, ask):
    scripted.steps = [307, FINE]
    with pytest.raises(WorkloreError, match="HTTP 307"):
        ask(scripted.url, lambda lore: lore.prompt())
    assert scripted.steps == [FINE]


def test_a_closed_port_says_how_to_start_a_server(scripted, ask):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(Unreachable, match="worklore serve"):
            ask(f"http://127.0.0.1:{deaf.getsockname()[1]}", lambda lore: lore.create_key("ana"))


def test_the_environment_names_a_proxy(scripted, ask, monkeypatch):
    monkeypatch.setenv("http_proxy", scripted.url)
    monkeypatch.setenv("no_proxy", "other.invalid")
    scripted.steps = [FINE]
    assert ask("http://worklore.invalid", lambda lore: lore.prompt()) == "Hello."


@pytest.mark.parametrize("url", ["localhost:8484", "ftp://host", "http://", "http://a:b@host"])
def test_a_bad_url_is_refused_at_once(url):
    with pytest.raises(InvalidInput, match="must look like"):
        Worklore(url, "key")
