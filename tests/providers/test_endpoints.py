import socket
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import numpy as np
import pytest

from worklore.core.errors import StartupError, Unavailable
from worklore.providers import ModelSettings, open_chat

KEY, TEXT = "key-4417", "salary of the chief"


@pytest.fixture
def connect(start, server):
    def connect(**settings):
        embedder = start(url=server.url, model="letters", **settings)
        server.requests.clear()
        return embedder

    return connect


def rows(*vectors, indexes=(0, 1)):
    data = [{"index": i, "embedding": v} for i, v in zip(indexes, vectors, strict=False)]
    return 200, {"data": data}, {}


def test_texts_go_in_batches_once_each_and_come_back_in_order(connect, server):
    embedder = connect(batch=2, api_key=KEY)

    found = embedder.embed(["aa", "b", "aa", "ccc"])

    assert np.array_equal([p.vectors[0] for p in found], np.eye(3)[[0, 1, 0, 2]])
    assert sorted(r.body["input"] for r in server.requests) == [["aa", "b"], ["ccc"]]
    assert server.requests[0].path == "/v1/embeddings"
    assert server.requests[0].headers["Authorization"] == f"Bearer {KEY}"
    assert embedder.identity == "letters (endpoint), 3 dimensions"
    assert embedder.embed_query("漢字").trust == 1
    assert embedder.embed([]) == []


def test_openais_key_is_never_picked_up(connect, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)

    connect().embed_query("a")

    assert "Authorization" not in server.requests[0].headers


def test_a_small_call_does_not_wait_for_a_large_one(connect, server):
    embedder = connect(batch=1, workers=1)
    begun = threading.Event()
    server.on_request = lambda body: begun.set()

    with ThreadPoolExecutor(1) as thread:
        large = thread.submit(embedder.embed, [f"a{n}" for n in range(300)])
        begun.wait()
        embedder.embed(["b", "c"])
        assert len(large.result()) == 300

    assert [r.body["input"] for r in server.requests].index(["b"]) < 150


def test_a_busy_server_is_asked_again_when_it_says(connect, server, pauses):
    embedder = connect()
    server.script += [(429, {}, {"Retry-After": "3"}), (503, {}, {"Retry-After": "9999"})]

    assert list(embedder.embed_query("b").vector) == [0, 1, 0]
    assert pauses == [3, 10]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ([(500, {"error": TEXT}, {})] * 4, "HTTP 500"),
        ([(401, {"error": KEY}, {})], "WORKLORE_EMBEDDING_API_KEY"),
        ([(404, {"error": TEXT}, {})], "WORKLORE_EMBEDDING_MODEL"),
        ([(307, {}, {"Location": "/elsewhere"})], "HTTP 307"),
        ([(200, TEXT, {})], "not in OpenAI's format"),
        ([rows([1, 0, 0], [float("nan"), 0, 0])], "not in OpenAI's format"),
        ([rows([1, 0, 0], [1e300, 0, 0])], "not in OpenAI's format"),
        ([rows([1, 0, 0])], "one vector for each text"),
        ([rows([1, 0, 0], [1, 0, 0], indexes=(1, 1))], "one vector for each text"),
        ([rows([1, 0, 0], [1, 0])], "3 dimensions"),
    ],
)
def test_a_failure_names_its_cause_and_leaks_nothing(connect, server, script, cause):
    embedder = connect(api_key=KEY)
    server.script += script

    with pytest.raises(Unavailable, match=cause) as failure:
        embedder.embed([TEXT, "b"])

    logged = "".join(traceback.format_exception(failure.value))
    assert KEY not in logged and TEXT not in logged
    assert len(server.requests) == len(script)
    assert embedder.embed(["a"])  # and service resumes


def test_a_silent_server_times_out(start, server):
    release = threading.Event()
    server.on_request = lambda body: release.wait()

    try:
        with pytest.raises(StartupError, match="WORKLORE_EMBEDDING_TIMEOUT"):
            start(url=server.url, model="letters", timeout=0.05)
    finally:
        release.set()


def test_bad_settings_stop_the_start(start, server):
    with pytest.raises(StartupError, match="without a model"):
        start(url=server.url)
    with pytest.raises(StartupError, match="API_KEY holds a character"):
        start(url=server.url, model="letters", api_key="two\nlines")
    with socket.socket() as deaf, pytest.raises(StartupError, match="check WORKLORE_EMBEDDING_"):
        deaf.bind(("127.0.0.1", 0))
        start(url=f"http://127.0.0.1:{deaf.getsockname()[1]}", model="letters", timeout=1)


def test_chat_is_off_until_it_is_configured(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("WORKLORE_CHAT_URL", "")

    assert open_chat(ModelSettings()) is None
    with pytest.raises(StartupError, match="Set both"):
        open_chat(ModelSettings(chat_url=server.url))


def test_chat_keeps_instructions_apart_and_gives_only_whole_answers(server):
    for reason in ("stop", "length"):
        choice = {"message": {"content": "Two checks."}, "finish_reason": reason}
        server.script.append((200, {"choices": [choice]}, {}))

    with closing(open_chat(ModelSettings(chat_url=server.url, chat_model="small"))) as chat:
        assert chat.complete("Summarize.", TEXT) == "Two checks."
        with pytest.raises(Unavailable, match="whole answer"):
            chat.complete("Summarize.", TEXT)

    assert server.requests[0].path == "/v1/chat/completions"
    assert server.requests[0].body == {
        "model": "small",
        "messages": [
            {"role": "system", "content": "Summarize."},
            {"role": "user", "content": TEXT},
        ],
    }
