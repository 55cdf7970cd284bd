"""The demo's actors, each calling the API with a key of its own."""

from typing import Any, Self

import httpx


class Cast:
    def __init__(self, url: str, keys: dict[str, str]) -> None:
        self.keys = keys
        self._http = httpx.Client(base_url=url, timeout=60, trust_env=False)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._http.close()

    def ask(self, who: str, query: str, /, **variables: object) -> Any:
        answer = self._http.post(
            "/graphql",
            json={"query": query, "variables": variables},
            headers={"Authorization": f"Bearer {self.keys[who]}"},
        ).json()
        if "errors" in answer:
            raise RuntimeError(f"The demo's request failed: {answer['errors'][0]['message']}")
        (result,) = answer["data"].values()
        return result

    def do(self, who: str, mutation: str, selection: str = "__typename", /, **input: object) -> Any:
        kind = f"{mutation[0].upper()}{mutation[1:]}Input"
        query = f"mutation($input: {kind}!) {{ {mutation}(input: $input) {{ {selection} }} }}"
        return self.ask(who, query, input=input)
