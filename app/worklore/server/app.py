"""The routes."""

from fastapi import FastAPI
from fastapi.responses import JSONResponse

from worklore.api import GraphQLEndpoint, Services, WebSocketEndpoint
from worklore.core.errors import Unavailable
from worklore.mcp import McpEndpoint
from worklore.server.explorer import mount_explorer


def create_app(services: Services) -> FastAPI:
    graphql = GraphQLEndpoint(services)
    mcp = McpEndpoint(graphql)
    # FastAPI's own pages would load scripts from a CDN.
    app = FastAPI(title="Worklore", openapi_url=None, lifespan=mcp.lifespan)
    app.router.add_route("/graphql", graphql, methods=["GET", "POST"])  # type: ignore[arg-type]
    app.router.add_route("/mcp", mcp, methods=["POST"])  # type: ignore[arg-type]
    app.router.add_websocket_route("/graphql", WebSocketEndpoint(services))  # type: ignore[arg-type]

    @app.get("/health")
    def health() -> JSONResponse:
        try:
            services.graph.ping()
        except Unavailable:
            return JSONResponse({"status": "unavailable"}, 503)
        return JSONResponse({"status": "ok"})

    mount_explorer(app)
    return app
