import json
import logging
import os
import subprocess
from pathlib import Path

import pytest

from tests.support.api import HTTP, refused
from worklore import access

AUDIT = """
import { auditServer } from "graphql-http";
const fetchFn = (url, init = {}) =>
  fetch(url, { ...init, headers: { ...init.headers, authorization: `Bearer ${process.env.KEY}` } });
const results = await auditServer({ url: process.env.URL, fetchFn });
console.log(JSON.stringify(results.map(({ name, status, reason }) => ({ name, status, reason }))));
"""
NESTED = '{ scope(path: "platform") { ' + "parent { " * 20 + "id" + " }" * 22
WIDE = "{ scopes(first: 1000) { nodes { knowledge(first: 1000) { nodes { id } } } } }"
BOMB = "{ ...f0 } fragment f40 on Query { __typename } " + " ".join(
    f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(40)
)


def code_of(response):
    return response.status_code, response.json()["errors"][0]["extensions"]["code"]


def test_the_graphql_over_http_audit_passes(operator):
    folder = Path(__file__).parents[1]
    if not (folder / "node_modules" / "graphql-http").exists():
        pytest.skip("needs Node, and `npm install` in the tests folder")
    environment = os.environ | {"URL": f"{operator.url}/graphql", "KEY": operator.secret}
    command = ["node", "--input-type=module", "-e", AUDIT]
    results = json.loads(subprocess.check_output(command, cwd=folder, env=environment))
    assert len(results) > 50
    assert [result for result in results if result["status"] != "ok"] == []


def test_health_needs_no_key_and_nothing_else_answers_without_one(server):
    assert HTTP.get(f"{server.url}/health").status_code == 200
    for headers in ({}, {"Authorization": "Bearer wrong"}, {"Authorization": "Basic abc"}):
        response = HTTP.post(
            f"{server.url}/graphql", json={"query": "{__typename}"}, headers=headers
        )
        assert code_of(response) == (401, "UNAUTHENTICATED")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (b"{", (400, "INVALID_INPUT")),
        (b"\xff\xfe\xfa", (400, "INVALID_INPUT")),
        (b"[]", (400, "INVALID_INPUT")),
        (b'{"query": "{__typename}", "variables": {"a": NaN}}', (400, "INVALID_INPUT")),
        (b'{"query": "{ \\ud800 }"}', (200, "INVALID_INPUT")),
        (b"[" * 100_000, (400, "LIMIT_EXCEEDED")),
        (b" " * 16_000_001, (413, "LIMIT_EXCEEDED")),
    ],
    ids=lambda value: str(value[:12]),
)
def test_a_bad_body_gets_a_code(operator, body, expected):
    response = HTTP.post(f"{operator.url}/graphql", content=body, headers=operator.headers)
    assert code_of(response) == expected


@pytest.mark.parametrize(
    ("query", "saying"),
    [
        (NESTED, "deep"),
        ("{ " + "a {" * 5000, "deep"),
        ("{" + " ".join(f"a{n}: __typename" for n in range(101)) + "}", "aliases"),
        ("{" + " __typename" * 501 + "}", "fields"),
        ("{ node(id: [" + "1 " * 60_000 + "]) { id } }", "tokens"),
        (BOMB, "fragments"),
        (WIDE, "could return"),
        ("query($n: Int! = 1000) " + WIDE.replace("1000", "$n"), "could return"),
    ],
    ids=lambda value: value[:16],
)
def test_an_oversized_query_is_refused_before_it_runs(operator, statements, query, saying):
    with refused("LIMIT_EXCEEDED", saying):
        operator.query(query)
    assert set(statements) == {"access/identify"}


def test_odd_names_are_missing_or_invalid_and_never_our_fault(operator):
    for name in ("", "\0", "x" * 100_000, "scope_" + "g" * 32):
        assert operator.call("scope", "id", path=name) is None
        assert operator.call("node", "id", id=name) is None
    with refused("INVALID_INPUT"):
        operator.call("scope", "id", path="\ud800")


def test_a_later_mutations_failure_keeps_an_earlier_ones_result(load_world):
    world = load_world("scopes: [acme/ops]")
    answer = world.api("acme").post(
        """mutation { a: userCreate(input: {handle: "ana"}) { user { handle } }
                      b: userCreate(input: {handle: "ana"}) { user { handle } } }"""
    )
    assert answer["data"] == {"a": {"user": {"handle": "ana"}}, "b": None}
    assert answer["errors"][0]["extensions"] == {"code": "CONFLICT", "field": "handle"}


def test_a_fault_of_ours_is_masked_and_logged_without_its_text(operator, monkeypatch, caplog):
    secret = "a tenant's words"

    def fail(*_):
        raise RuntimeError(secret)

    monkeypatch.setattr(access, "organizations", fail)
    with caplog.at_level(logging.INFO), refused("INTERNAL") as caught:
        operator.call("organizations")

    assert caught.value.error["extensions"]["requestId"] in caplog.text
    assert secret not in caplog.text + str(caught.value.error)
