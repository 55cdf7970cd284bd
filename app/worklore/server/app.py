"""The routes."""

from fastapi import FastAPI
from fastapi.responses import JSONResponse

from worklore.api import GraphQLEndpoint, Services, WebSocketEndpoint
from worklore.core.errors import Unavailable


def create_app(services: Services) -> FastAPI:
    # FastAPI's own pages would load scripts from a CDN.
    app = FastAPI(title="Worklore", openapi_url=None)
    app.router.add_route("/graphql", GraphQLEndpoint(services), methods=["GET", "POST"])  # type: ignore[arg-type]
    app.router.add_websocket_route("/graphql", WebSocketEndpoint(services))  # type: ignore[arg-type]

    @app.get("/health")
    def health() -> JSONResponse:
        try:
            services.graph.ping()
        except Unavailable:
            return JSONResponse({"status": "unavailable"}, 503)
        return JSONResponse({"status": "ok"})

    return app
