"""Limits on single sign-on. No issuer is allowed here, so what passes a limit is refused later."""

from collections.abc import Iterator
from contextlib import contextmanager

import orjson
from jwt.utils import base64url_encode

from benchmarks.trials.stage import Limit, Refused, Stage, check, names
from worklore.access import sign_on
from worklore.core import limits
from worklore.server import sign_in
from worklore.sso import issuer, tokens

REFUSED = "UNAUTHENTICATED"


@contextmanager
def _refused_only_for(cause: str) -> Iterator[None]:
    """Any other refusal shows that the request came past the limit."""
    try:
        yield
    except Refused as refused:
        if cause == refused.code or cause in refused.message:
            raise


def _bear(stage: Stage, token: str, cause: str) -> None:
    with _refused_only_for(cause):
        stage.ask("{__typename}", token)


def _claim(stage: Stage, name: str, value: object) -> None:
    claims = {"iss": stage.url, "sub": "ana", "aud": "app", "exp": 0, name: value}
    parts = (orjson.dumps({"alg": "RS256"}), orjson.dumps(claims), b"unsigned")
    _bear(stage, b".".join(map(base64url_encode, parts)).decode(), f"`{name}`")


def _audiences(stage: Stage, count: int) -> None:
    audiences = [{"name": f"{stage.slug}-{name}"} for name in names(count)]
    with _refused_only_for("LIMIT_EXCEEDED"):
        stage.do("singleSignOnSet", issuer=stage.url, audiences=audiences)


def _start(stage: Stage, size: int) -> None:
    body = orjson.dumps({"organization": stage.slug}).ljust(size)
    with _refused_only_for("LIMIT_EXCEEDED"):
        check(orjson.loads(stage.post(body, stage.headers(), "/sso/start")[1]))


LIMITS = [
    Limit(
        "A bearer token",
        tokens.TOKEN_BYTES,
        lambda s, n: _bear(s, "eyJ.e.".ljust(n, "a"), f"{tokens.TOKEN_BYTES:,}"),
        90_000,
        REFUSED,
    ),
    Limit(
        "A token's audiences",
        tokens.TOKEN_AUDIENCES,
        lambda s, n: _claim(s, "aud", ["app"] * n),
        refusal=REFUSED,
    ),
    Limit(
        "A subject, an audience or an issuer",
        limits.LABEL_BYTES,
        lambda s, n: _claim(s, "sub", "a" * n),
        refusal=REFUSED,
    ),
    Limit("An organization's audiences", sign_on.MOST_AUDIENCES, _audiences),
    Limit("The body of a request to `/sso`", sign_in._BODY_BYTES, _start),
    Limit("An issuer's answer", issuer.ANSWER_BYTES, None),
    Limit("Signing keys in that answer", issuer.MOST_KEYS, None),
    Limit("The wait for that answer", int(issuer.ANSWER_SECONDS), None),
]
