"""The demo's actors, each calling the API with a key of its own."""

from typing import Any, Self

from worklore.client import Worklore


class Cast:
    def __init__(self, url: str, keys: dict[str, str]) -> None:
        self.keys = keys
        self._url = url
        self._clients: dict[str, Worklore] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for client in self._clients.values():
            client.close()

    def __getitem__(self, who: str) -> Worklore:
        key = self.keys[who]
        if key not in self._clients:
            self._clients[key] = Worklore(self._url, key)
        return self._clients[key]

    def ask(self, who: str, query: str, /, **variables: object) -> Any:
        (result,) = self[who].graphql(query, variables).values()
        return result

    def do(self, who: str, mutation: str, selection: str = "__typename", /, **input: object) -> Any:
        kind = f"{mutation[0].upper()}{mutation[1:]}Input"
        query = f"mutation($input: {kind}!) {{ {mutation}(input: $input) {{ {selection} }} }}"
        return self.ask(who, query, input=input)
