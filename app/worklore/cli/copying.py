"""Working out which of one environment's items another lacks, and proposing those."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import msgspec

from worklore.client import Unauthenticated, Unavailable, Worklore, WorkloreError
from worklore.client.calls.exports import ITEMS, LinkedKnowledge
from worklore.client.calls.knowledge import Filter, Knowledge, Snippet
from worklore.client.calls.proposals import ProposalState
from worklore.client.operations import Pages

Outcome = Literal["proposed", "waiting", "there", "skipped", "refused"]

BATCH = 100
_ASKED: tuple[ProposalState, ...] = ("REJECTED", "OPEN")  # the later prevails
# Confidence is copied too, but is not compared: reviews move it on either side.
_SAID = (
    *("text", "kind", "about", "key", "tags", "metadata", "pinned", "source", "document"),
    *("thread", "observed_at", "valid_from", "valid_until"),
)


@dataclass
class Copy:
    id: str
    scope: str
    text: str
    outcome: Outcome
    reason: str | None = None


class Copier:
    def __init__(self, source: Worklore, target: Worklore, under: str, to: str) -> None:
        self._source, self._target = source, target
        self._under, self._to = source.scope(under).path, target.scope(to).path
        self._paths = {scope.path for scope in target.scopes("platform")}
        self._reason = f"Copied from {source.whoami().environment.lower()}."
        self._held: dict[str, dict[bytes, Knowledge]] = {}
        self._asked = {
            (str(one.scope), one.knowledge_kind, one.key, one.text): one.state
            for state in _ASKED
            for one in target.inbox(mine=True, states=[state])
        }

    def run(self, filter: Filter, dry_run: bool) -> Iterator[Copy]:
        for scope in self._source.scopes(self._under):
            pages = Pages(ITEMS, {"scope": scope.id, "filter": filter})
            # Oldest first, so that threads and precedence keep their order.
            plans = [self._plan(item) for item in self._source.walk(pages)][::-1]
            due = [(copy, new) for copy, new in plans if new and not dry_run]
            for start in range(0, len(due), BATCH):
                self._propose(due[start : start + BATCH])
            yield from (copy for copy, _ in plans)

    def _plan(self, item: LinkedKnowledge) -> tuple[Copy, Any]:
        """What becomes of an item, and what to propose for it, if anything."""
        path = self._there(item.scope.path)

        def but(outcome: Outcome, reason: str | None = None) -> tuple[Copy, None]:
            return Copy(item.id, path, item.text, outcome, reason), None

        if item.private:
            return but("skipped", "it is private")
        if item.workflow:
            return but("skipped", "it is attached to a workflow")
        if item.kind == "LEARNING":
            return but("skipped", "a learning rests on runs of its own environment")
        if path not in self._paths:
            return but("refused", "the second key sees no such scope")
        if _saying(item) in self._held_at(path):
            return but("there")
        asked = self._asked.get((path, item.kind, item.key, item.text))
        if asked == "REJECTED":
            return but("skipped", "it was rejected there")
        hidden = [self._counterpart(one) for one in item.overrides]
        if None in hidden:
            return but("skipped", "it overrides an item that is not there yet")
        new = {name: getattr(item, name) for name in (*_SAID, "confidence", "expires_at")}
        new |= {"scope": path, "actor": item.actor and item.actor.handle, "overrides": hidden}
        return Copy(item.id, path, item.text, "waiting" if asked else "proposed"), new

    def _propose(self, due: Sequence[tuple[Copy, Any]]) -> None:
        try:
            items = self._target.propose_all([new for _, new in due], reason=self._reason)
        except (Unauthenticated, Unavailable):
            raise
        except WorkloreError as error:
            if len(due) == 1:
                ((copy, _),) = due
                copy.outcome, copy.reason = "refused", str(error).removeprefix("items[0].")
                return
            self._propose(due[: len(due) // 2])  # a batch is all or nothing
            self._propose(due[len(due) // 2 :])
            return
        for (copy, _), item in zip(due, items, strict=True):
            if item.status == "ACTIVE":
                copy.outcome = "there"

    def _there(self, path: str) -> str:
        """A scope's path on the other side. One above what is copied keeps its distance."""
        if f"{path}/".startswith(f"{self._under}/"):
            return self._to + path.removeprefix(self._under)
        up = self._under.count("/") - path.count("/")
        return path if path == "platform" else self._to.rsplit("/", up)[0]

    def _held_at(self, path: str) -> dict[bytes, Knowledge]:
        if path not in self._held:
            found = self._target.knowledge(path)
            self._held[path] = {_saying(i): i for i in found if not (i.private or i.workflow)}
        return self._held[path]

    def _counterpart(self, hidden: Snippet) -> str | None:
        there = self._held_at(self._there(hidden.scope.path))
        twin = there.get(_saying(self._source.get(hidden.id)))
        return twin.id if twin else None


def _saying(item: Knowledge) -> bytes:
    said = [item.actor, *(getattr(item, name) for name in _SAID)]
    return msgspec.json.encode(said, order="deterministic")
