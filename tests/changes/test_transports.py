import pytest
from websockets.exceptions import ConnectionClosed

from tests.changes.streams import CHANGES, hear, over_sse, over_websocket, say, socket
from tests.support.api import HTTP, Api, refused
from worklore import access
from worklore.api import websocket

VIEWER = {"query": "{ __typename }"}


def closed_with(connection):
    with pytest.raises(ConnectionClosed) as caught:
        while True:
            hear(connection)
    return caught.value.rcvd.code


def test_a_subscription_over_plain_http_says_how_to_stream(operator):
    with refused("INVALID_INPUT", "Accept: text/event-stream"):
        operator.query(CHANGES)


def test_a_query_streams_only_if_the_client_takes_no_json(operator):
    def post(api, accept):
        return HTTP.post(
            f"{api.url}/graphql", json=VIEWER, headers=api.headers | {"Accept": accept}
        )

    assert post(operator, "application/json, text/event-stream").json() == {
        "data": {"__typename": "Query"}
    }
    assert post(operator, "text/event-stream").text.endswith(
        'event: next\ndata: {"data":{"__typename":"Query"}}\n\nevent: complete\ndata:\n\n'
    )
    assert post(Api(operator.url, "wrong"), "text/event-stream").status_code == 401


@pytest.mark.parametrize("subscribe", [over_sse, over_websocket])
def test_our_faults_are_masked(operator, monkeypatch, subscribe):
    def broken(*_):
        raise RuntimeError("an internal detail")

    monkeypatch.setattr(access, "get_scope", broken)
    with subscribe(operator) as events, refused("INTERNAL") as caught:
        next(events)
    assert "detail" not in str(caught.value.error)


def test_a_socket_takes_its_key_from_the_header_and_runs_many_operations(operator, monkeypatch):
    monkeypatch.setattr(websocket, "MOST_OPERATIONS", 1)
    with socket(operator, additional_headers=operator.headers) as connection:
        say(connection, "connection_init")
        say(connection, "ping")
        assert [hear(connection)["type"] for _ in range(2)] == ["connection_ack", "pong"]

        say(connection, "subscribe", id="a", payload={"query": CHANGES})
        say(connection, "subscribe", id="b", payload=VIEWER)
        assert hear(connection)["payload"][0]["extensions"]["code"] == "LIMIT_EXCEEDED"

        say(connection, "complete", id="a")
        say(connection, "subscribe", id="a", payload=VIEWER)
        assert hear(connection)["payload"] == {"data": {"__typename": "Query"}}
        assert hear(connection) == {"id": "a", "type": "complete"}


def test_a_socket_is_closed_with_the_protocols_codes(operator, monkeypatch):
    init = {"type": "connection_init", "payload": {"headers": operator.headers}}
    subscribe = {"type": "subscribe", "id": "a", "payload": {"query": CHANGES}}
    for code, messages in [
        (4400, [{"type": "gossip"}]),
        (4400, [init, {"type": "subscribe"}]),
        (4400, [{"type": "ping", "payload": {"padding": "x" * 70_000}}]),
        (4401, [subscribe]),
        (4403, [{"type": "connection_init"}]),
        (4403, [{"type": "connection_init", "payload": {"Authorization": "Bearer wrong"}}]),
        (4409, [init, subscribe, subscribe]),
        (4429, [init, init]),
    ]:
        with socket(operator) as connection:
            for message in messages:
                say(connection, **message)
            assert closed_with(connection) == code, messages

    with socket(operator, subprotocols=None) as connection:
        assert closed_with(connection) == 4406
    monkeypatch.setattr(websocket, "INIT_SECONDS", 0)
    with socket(operator) as connection:
        assert closed_with(connection) == 4408
