import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count

import httpx
import pytest

from tests.faults.trial import wait_until
from worklore.core.errors import Unavailable
from worklore.providers import Impatient, endpoint, impatient


@pytest.fixture
def embedder(start, server):
    return start(url=server.url, model="letters", timeout=300)


@pytest.fixture
def stall(server, embedder):
    """Holds every request until the event is set."""
    release = threading.Event()
    server.requests.clear()
    server.on_request = lambda body: release.wait()
    yield release
    release.set()


def test_queries_do_without_a_stalled_endpoint_and_then_use_it_again(embedder, server, stall):
    with closing(Impatient(embedder, 0.2)) as reader:
        unread = [reader.embed_query(f"query {n}") for n in range(20)]

        assert not any(query.trust or query.vector.any() for query in unread)
        assert sum("query" in request.body["input"][0] for request in server.requests) <= 1

        stall.set()
        wait_until(lambda: reader.embed_query("a").trust == 1, "queries had vectors again")


def test_queries_do_without_an_endpoint_that_fails(embedder, server, monkeypatch, caplog):
    monkeypatch.setattr(impatient, "PROBE_SECONDS", 0.01)
    server.script += [(503, {}, {})] * 3 * endpoint.ATTEMPTS

    with closing(Impatient(embedder, 300)) as reader:
        assert reader.embed_query("a").trust == 0
        assert "keywords alone" in caplog.text
        wait_until(lambda: reader.embed_query("a").trust == 1, "queries had vectors again")


def test_after_a_time_out_only_one_call_waits(embedder, server, stall, monkeypatch):
    def timing_out(*args, **kwargs):
        raise httpx.ReadTimeout("")

    with monkeypatch.context() as patch, pytest.raises(Unavailable, match="in time"):
        patch.setattr(httpx.Client, "send", timing_out)
        embedder.embed(["a"])
    monkeypatch.setattr(endpoint, "TURN_SECONDS", 0.01)

    with ThreadPoolExecutor(1) as pool:
        trying = pool.submit(embedder.embed, ["b"])
        try:
            wait_until(lambda: server.requests, "one call had reached the server")
            with pytest.raises(Unavailable, match="in time"):
                embedder.embed(["c"])
        finally:
            stall.set()

    assert trying.result() and embedder.embed(["c"])
    assert [request.body["input"] for request in server.requests] == [["b"], ["c"]]


def test_the_time_out_is_on_the_whole_reply(embedder, monkeypatch):
    monkeypatch.setattr(endpoint, "monotonic", count(step=301).__next__)

    with pytest.raises(Unavailable, match="in time"):
        embedder.embed(["a"])
