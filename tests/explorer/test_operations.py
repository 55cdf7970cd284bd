"""What can be known of the explorer without a browser."""

import re

import httpx
import pytest
from graphql import build_schema, parse, validate

from worklore.api import sdl
from worklore.server.explorer import FOLDER, HEADERS

SOURCES = {path: path.read_text(encoding="utf-8") for path in sorted(FOLDER.rglob("*.js"))}
LITERALS = [
    literal for text in SOURCES.values() for literal in re.findall(r"gql`(\w+ \w[^`]*)`", text)
]
NAMED = {re.match(r"\w+ (\w+)", literal)[1]: literal for literal in LITERALS}
OPERATIONS = [name for name, literal in NAMED.items() if not literal.startswith("fragment")]


@pytest.fixture(scope="module")
def schema():
    return build_schema(sdl())


def with_fragments(name):
    names = [name]
    for known in names:
        names += set(re.findall(r"\.\.\.(\w+)", NAMED[known])) - set(names)
    return names


@pytest.mark.parametrize("name", OPERATIONS)
def test_an_operation_is_valid(schema, name):
    document = parse("\n".join(NAMED[part] for part in with_fragments(name)))
    assert validate(schema, document) == []


def test_every_literal_is_checked_once():
    code = "\n".join(re.sub(r"(?m)^\s*//.*", "", text) for text in SOURCES.values())
    assert code.count("gql`") == len(LITERALS) == len(NAMED)
    assert {part for name in OPERATIONS for part in with_fragments(name)} == set(NAMED)


def test_it_is_served_without_a_key_and_under_its_policy(server):
    with httpx.Client(base_url=server.url, trust_env=False) as http:
        for path, type in {"/": "text/html", "/static/main.js": "text/javascript"}.items():
            answer = http.get(path)
            assert answer.headers["content-type"].startswith(type)
            assert HEADERS.items() <= dict(answer.headers).items()
        assert "unsafe" not in answer.headers["content-security-policy"]

        unchanged = http.get(path, headers={"if-none-match": answer.headers["etag"]})
        assert unchanged.status_code == 304
        assert http.get("/static/missing.js").status_code == 404
        assert "content-security-policy" not in http.get("/health").headers
