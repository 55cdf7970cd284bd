"""Subscribers that speak the two protocols by hand."""

import json
from contextlib import contextmanager

from websockets.sync.client import connect

from tests.support.api import HTTP, Refused

CHANGES = """subscription($scope: String, $after: String, $topics: [ChangeTopic!]) {
  changes(scope: $scope, after: $after, topics: $topics) {
    cursor topic action nodeId node { ... on Knowledge { text } } actor { handle } } }"""


def _events(answers):
    for answer in answers:
        if "errors" in answer:
            raise Refused(answer["errors"][0])
        yield next(iter(answer["data"].values()))


@contextmanager
def over_sse(api, query=CHANGES, **variables):
    headers = api.headers | {"Accept": "text/event-stream"}
    body = {"query": query, "variables": variables}
    with HTTP.stream("POST", f"{api.url}/graphql", json=body, headers=headers) as response:
        assert response.headers["content-type"].startswith("text/event-stream")
        lines = response.iter_lines()
        yield _events(json.loads(line[6:]) for line in lines if line.startswith("data: "))


def socket(api, **options):
    options.setdefault("subprotocols", ["graphql-transport-ws"])
    return connect(f"{api.url.replace('http', 'ws')}/graphql", proxy=None, **options)


def say(connection, type, **message):
    connection.send(json.dumps({"type": type, **message}))


def hear(connection):
    return json.loads(connection.recv(60))


@contextmanager
def over_websocket(api, query=CHANGES, **variables):
    def answers():
        while (message := hear(connection))["type"] == "next":
            yield message["payload"]
        if message["type"] == "error":
            yield {"errors": message["payload"]}

    with socket(api) as connection:
        headers = {"Authorization": f"Bearer {api.secret}", "Worklore-User": api.user}
        say(connection, "connection_init", payload=headers)
        assert hear(connection) == {"type": "connection_ack"}
        say(connection, "subscribe", id="1", payload={"query": query, "variables": variables})
        yield _events(answers())
