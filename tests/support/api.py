"""A caller of the real HTTP API."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, replace

import httpx
import pytest
from graphql import get_named_type, is_leaf_type

from worklore.api.schema import executable

HTTP = httpx.Client(timeout=120, trust_env=False)


class Refused(Exception):
    def __init__(self, error):
        super().__init__(f"{error['extensions']['code']}: {error['message']}")
        self.error = error
        self.code = error["extensions"]["code"]
        self.message = error["message"]


@contextmanager
def refused(code, saying=""):
    with pytest.raises(Refused) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    assert saying in caught.value.message


@dataclass(frozen=True)
class Api:
    url: str
    secret: str
    user: str | None = None

    def acting_for(self, user):
        return replace(self, user=user)

    def at(self, url):
        return replace(self, url=url)

    @property
    def headers(self):
        headers = {"Authorization": f"Bearer {self.secret}", "Content-Type": "application/json"}
        return headers | ({} if self.user is None else {"Worklore-User": self.user.encode()})

    def post(self, query, /, **variables):
        body = json.dumps({"query": query, "variables": variables})
        return HTTP.post(f"{self.url}/graphql", content=body, headers=self.headers).json()

    def query(self, query, /, **variables):
        answer = self.post(query, **variables)
        if "errors" in answer:
            raise Refused(answer["errors"][0])
        return answer["data"]

    def call(self, field, selection="__typename", /, **arguments):
        """Call one top-level field. If it takes an `input`, the arguments are that input's."""
        kind = "query" if field in executable.query_type.fields else "mutation"
        declared = getattr(executable, f"{kind}_type").fields[field]
        if "input" in declared.args:
            arguments = {"input": arguments}
        header = ", ".join(f"${name}: {declared.args[name].type}" for name in arguments)
        passed = ", ".join(f"{name}: ${name}" for name in arguments)
        operation = f"{kind}({header}) {{ {field}({passed})" if arguments else f"{kind} {{ {field}"
        selection = "" if is_leaf_type(get_named_type(declared.type)) else f"{{ {selection} }}"
        return self.query(f"{operation} {selection} }}", **arguments)[field]

    def node(self, id, type, selection):
        return self.call("node", f"... on {type} {{ {selection} }}", id=id)

    def remember(self, selection="id", /, **item):
        return self.call("remember", f"items {{ {selection} }}", items=[item])["items"][0]
