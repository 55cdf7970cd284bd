"""Use cases that reach into every feature on behalf of one person or agent."""

from worklore.privacy.removal import delete_agent, delete_user

__all__ = ["delete_agent", "delete_user"]
