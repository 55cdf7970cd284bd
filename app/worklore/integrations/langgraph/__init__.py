"""A LangGraph store. It needs the extra: `pip install 'worklore[langgraph]'`."""

from worklore.integrations.langgraph.store import WorkloreStore

__all__ = ["WorkloreStore"]
