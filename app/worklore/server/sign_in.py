"""The two steps of the explorer's single sign-on that come before it has a token.

They pass through this server so that the page may go on connecting to no other.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Annotated

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response

from worklore import access
from worklore.access import Environment, TokenAudience
from worklore.api import Services
from worklore.api.execution import failure, loads
from worklore.core.errors import InvalidInput, LimitExceeded, WorkloreError
from worklore.core.values import Input, Label, at_most, parse
from worklore.sso.issuer import Issuer

_BODY_BYTES = 32_000
_STATUSES = {"UNAUTHENTICATED": 401, "UNAVAILABLE": 503}

Step = Callable[[Request], Awaitable[object]]


class _Start(Input):
    organization: Label
    environment: Environment = Environment.PRODUCTION


class _Finish(_Start):
    code: Annotated[str, at_most(8_000)]
    verifier: Label
    nonce: Label
    redirect_uri: Annotated[str, at_most(2_000)]
    issuer: Label


def mount_sign_in(app: Starlette, services: Services) -> None:
    tokens = services.tokens

    async def client_of(wanted: _Start) -> tuple[Issuer, TokenAudience]:
        sign_on = await asyncio.get_running_loop().run_in_executor(
            services.readers,
            services.graph.read,
            lambda tx: access.public_sign_on(tx, wanted.organization),
        )
        for audience in sign_on.audiences if sign_on else ():
            if sign_on and audience.explorer and audience.environment is wanted.environment:
                return tokens.issuer(sign_on.issuer), audience
        raise InvalidInput(
            "No organization of that name has single sign-on for this environment. Check its "
            "spelling, or use a key."
        )

    async def offered(_: Request) -> object:
        return {"offered": bool(tokens.settings.sso_issuers)}

    async def start(request: Request) -> object:
        issuer, audience = await client_of(parse(_Start, await _json(request)))
        endpoint = await issuer.authorization_endpoint()
        return {"issuer": issuer.url, "clientId": audience.name, "endpoint": endpoint}

    async def finish(request: Request) -> object:
        given = parse(_Finish, await _json(request))
        issuer, audience = await client_of(given)
        if given.issuer != issuer.url:  # or one issuer would be handed another's code
            raise InvalidInput("The answer came from another issuer. Start again.")
        form = {
            "grant_type": "authorization_code",
            "client_id": audience.name,
            "code": given.code,
            "code_verifier": given.verifier,
            "redirect_uri": given.redirect_uri,
        }
        id_token = await issuer.exchange(form)
        await tokens.require_answer(id_token, audience, given.nonce)
        return {"token": id_token}

    app.router.add_route("/sso", _answering(offered), methods=["GET"])
    app.router.add_route("/sso/start", _answering(start), methods=["POST"])
    app.router.add_route("/sso/finish", _answering(finish), methods=["POST"])


def _answering(step: Step) -> Callable[[Request], Awaitable[Response]]:
    """Answers are shaped as GraphQL's are, so that the page reads both in one way."""

    async def answer(request: Request) -> Response:
        headers = {"cache-control": "no-store"}
        try:
            return JSONResponse({"data": await step(request)}, headers=headers)
        except ClientDisconnect:
            return Response(status_code=400)
        except WorkloreError as error:
            return JSONResponse(failure(error), _STATUSES.get(error.code, 400), headers)

    return answer


async def _json(request: Request) -> object:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > _BODY_BYTES:
            raise LimitExceeded(f"The body is over {_BODY_BYTES:,} bytes, which no sign-in needs.")
    return loads(body)
