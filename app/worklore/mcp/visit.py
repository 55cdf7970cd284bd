"""Who calls a tool, and how a function becomes one."""

from collections.abc import Awaitable, Callable
from contextvars import ContextVar
from functools import wraps
from inspect import cleandoc, signature
from typing import Annotated, Any, NamedTuple

from mcp.server.mcpserver.exceptions import ToolError
from mcp.server.mcpserver.tools import Tool
from mcp_types import ToolAnnotations
from pydantic import Field

from worklore.client import AsyncWorklore, WorkloreError


class Visit(NamedTuple):
    lore: AsyncWorklore
    scope: str | None
    """Where a tool stands if the model names no scope."""


VISIT: ContextVar[Visit] = ContextVar("visit")

ScopeArgument = Annotated[
    str | None,
    Field(description="A path such as acme/finance/payables. Leave it out to use the usual one."),
]


def tool(
    title: str, *, writes: bool = False, destroys: bool = False
) -> Callable[[Callable[..., Awaitable[str]]], Tool]:
    """The function takes a `Visit` and the model's arguments. Its docstring is for the model."""

    def make(function: Callable[..., Awaitable[str]]) -> Tool:
        @wraps(function)
        async def run(**arguments: Any) -> str:
            try:
                return await function(VISIT.get(), **arguments)
            except WorkloreError as error:
                raise ToolError(f"{error.code}: {error}") from None

        declared = signature(function)
        for_model = list(declared.parameters.values())[1:]
        vars(run)["__signature__"] = declared.replace(parameters=for_model)
        hints = ToolAnnotations(
            read_only_hint=not writes, destructive_hint=destroys, open_world_hint=False
        )
        made = Tool.from_function(
            run,
            title=title,
            description=" ".join(cleandoc(function.__doc__ or "").split()),
            annotations=hints,
            structured_output=False,
        )
        # Ignoring a misspelt `scope` or `tags` would answer a different question.
        arguments = made.fn_metadata.arg_model
        arguments.model_config["extra"] = "forbid"
        arguments.model_rebuild(force=True)
        made.parameters["additionalProperties"] = False
        return made

    return make
