"""Worklore: composed memory for an organization's people and agents."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from worklore.client import AsyncWorklore, Worklore, WorkloreError, local_server

__all__ = ["AsyncWorklore", "Worklore", "WorkloreError", "local_server"]


def __getattr__(name: str) -> Any:
    """On first use, so that importing a part of the server does not load the client."""
    if name in __all__:
        return getattr(import_module("worklore.client"), name)
    raise AttributeError(f"module 'worklore' has no attribute {name!r}")
