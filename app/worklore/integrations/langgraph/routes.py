"""Which scope, and which user, a namespace belongs to."""

from collections.abc import Mapping
from typing import NamedTuple

from langgraph.store.base import InvalidNamespaceError

Namespace = tuple[str, ...]

USER = "{user}"


class Place(NamedTuple):
    scope: str
    user: str | None


class Routes:
    """A namespace follows the longest pattern that begins it. A label beats `{user}` in a tie."""

    def __init__(self, scopes: Mapping[Namespace, str]) -> None:
        for pattern in scopes:
            if not isinstance(pattern, tuple) or pattern.count(USER) > 1:
                raise ValueError(
                    f"{pattern!r} must be a tuple of labels, with {USER} at most once."
                )
        self._scopes = sorted(scopes.items(), key=lambda route: (-len(route[0]), USER in route[0]))

    def find(self, namespace: Namespace) -> Place | None:
        for pattern, scope in self._scopes:
            if len(pattern) <= len(namespace) and _agree(pattern, namespace):
                return Place(scope, namespace[pattern.index(USER)] if USER in pattern else None)
        return None

    def place(self, namespace: Namespace) -> Place:
        if found := self.find(namespace):
            return found
        raise InvalidNamespaceError(f"No pattern of this store begins {namespace}. Add one.")

    def beneath(self, prefix: Namespace) -> list[Place]:
        """Where namespaces with this prefix may lie. One that names no user reaches no user's."""
        longer = (
            prefix + pattern[len(prefix) :]
            for pattern, _ in self._scopes
            if _agree(pattern, prefix) and USER not in pattern[len(prefix) :]
        )
        return list(dict.fromkeys(map(self.place, longer)))


def _agree(pattern: Namespace, namespace: Namespace) -> bool:
    return all(wanted in (USER, label) for wanted, label in zip(pattern, namespace, strict=False))
