"""Worklore over HTTP, with default settings. An agent asks from its home scope."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from benchmarks.harness import Caller, Server, serving
from benchmarks.peers.protocol import Item, Scope, Setup

RECALL = """query($query: String!, $limit: Int!) {
  recall(input: {query: $query, limit: $limit, budget: 100000}) {
    prompt items { score knowledge { id text } }
  }
}"""


class Worklore:
    def __init__(self, server: Server, scopes: Sequence[Scope]) -> None:
        self._url = server.url
        self._admins: dict[str, Caller] = {}
        self._agents: dict[Scope, str] = {}
        self._ids: dict[str, str] = {}
        self._connections = threading.local()
        for scope in scopes:
            if parent := scope.path.rpartition("/")[0]:
                admin = self._admins[scope.tenant]
                admin.do("scopeCreate", parent=parent, level="GROUP", slug=scope.name)
                admin.do("agentCreate", handle=scope.name, home=scope.path)
                self._agents[scope] = admin.as_actor(scope.name).key
            else:
                self._admins[scope.tenant] = server.organization(scope.tenant)

    def write(self, scope: Scope, items: Sequence[Item]) -> None:
        drafts = [
            {"scope": scope.path, "text": i.text, "thread": i.thread, "observedAt": i.observed_at}
            for i in items
        ]
        stored = self._caller(self._admins[scope.tenant].key).remember(drafts)
        self._ids.update(zip(stored, [item.id for item in items], strict=True))

    def search(self, query: str, scopes: Sequence[Scope], limit: int) -> list[str]:
        # The server works out the scopes above the agent's home by itself.
        answer = self._caller(self._agents[scopes[-1]]).ask(RECALL, query=query, limit=limit)
        return [self._ids[item["knowledge"]["id"]] for item in answer["items"]]

    def _caller(self, key: str) -> Caller:
        mine = vars(self._connections)
        if key not in mine:
            mine[key] = Caller(self._url, key)
        return mine[key]


@contextmanager
def connect(setup: Setup) -> Iterator[Worklore]:
    with serving(setup.scratch / "worklore") as server:
        yield Worklore(server, setup.scopes)
