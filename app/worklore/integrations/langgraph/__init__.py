"""A LangGraph store. It needs the extra: `pip install 'worklore[langgraph]'`."""

from worklore.integrations.langgraph.store import AwaitingApproval, WorkloreStore

__all__ = ["AwaitingApproval", "WorkloreStore"]
