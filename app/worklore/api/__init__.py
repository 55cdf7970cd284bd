"""The GraphQL API. Resolvers only translate: the rules live in the features beneath."""

from worklore.api.admission import Admission
from worklore.api.context import Services
from worklore.api.http import GraphQLEndpoint
from worklore.api.schema import sdl
from worklore.api.websocket import WebSocketEndpoint

__all__ = ["Admission", "GraphQLEndpoint", "Services", "WebSocketEndpoint", "sdl"]
