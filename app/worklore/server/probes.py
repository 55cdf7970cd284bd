"""The routes for whoever runs the server: liveness, readiness and metrics."""

import asyncio
import secrets

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response

from worklore.api import Services
from worklore.core.errors import Unavailable
from worklore.server.settings import Settings
from worklore.telemetry import metrics

_PING_SECONDS = 2
_FRESH = {"cache-control": "no-store"}


class Probes:
    def __init__(self, services: Services, settings: Settings) -> None:
        self._services = services
        self._token = settings.metrics_token.get_secret_value().encode()
        self._pinging: asyncio.Task[bool] | None = None

    def mount(self, app: Starlette) -> None:
        app.router.add_route("/health/live", self.live)
        app.router.add_route("/health/ready", self.ready)
        app.router.add_route("/health", self.ready)
        app.router.add_route("/metrics", self.metrics)

    async def live(self, _: Request) -> Response:
        """Asks nothing of Neo4j, since restarting Worklore would not bring it back."""
        return _status("ok")

    async def ready(self, _: Request) -> Response:
        if self._services.stopping.is_set():
            return _status("stopping")
        # Probes need no key, so however many arrive, they share one ping.
        if self._pinging is None or self._pinging.done():
            self._pinging = asyncio.create_task(asyncio.to_thread(self._answers))
        ended, _late = await asyncio.wait([self._pinging], timeout=_PING_SECONDS)
        return _status("ok" if ended and ended.pop().result() else "unavailable")

    async def metrics(self, request: Request) -> Response:
        """They show how busy all tenants are, and behind a proxy everyone comes from loopback."""
        if not self._token:
            return PlainTextResponse("Set WORKLORE_METRICS_TOKEN to serve metrics.\n", 404)
        scheme, _, given = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not secrets.compare_digest(
            given.encode("latin-1"), self._token
        ):
            advice = "Send the header `Authorization: Bearer <WORKLORE_METRICS_TOKEN>`.\n"
            return PlainTextResponse(advice, 401, {"www-authenticate": 'Bearer realm="worklore"'})
        return Response(
            await asyncio.to_thread(metrics.exposition), 200, _FRESH, metrics.MEDIA_TYPE
        )

    def _answers(self) -> bool:
        try:
            self._services.graph.ping()
        except Unavailable:
            return False
        return True


def _status(status: str) -> Response:
    return JSONResponse({"status": status}, 200 if status == "ok" else 503, _FRESH)
