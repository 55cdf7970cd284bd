"""The workflow and step that a recall is for."""

from collections.abc import Iterator
from typing import NamedTuple

from worklore import workflows
from worklore.access import Caller
from worklore.graph import Tx
from worklore.knowledge.attachments import check_attachment


class Focus(NamedTuple):
    """The default is for no workflow, and lets no attached item pass."""

    ancestry: frozenset[tuple[str, int]] = frozenset()
    """The workflow and those that it descends from, each with its distance."""
    step: str | None = None

    @classmethod
    def of(cls, tx: Tx, caller: Caller, workflow: str | None, step: str | None) -> "Focus":
        """An ancestor counts even if the caller may not read it. Attaching an item only narrows
        its recall, so the item's own scope and audience still decide who is told."""
        if workflow is None and step is None:
            return cls()
        check_attachment(tx, caller, workflow, step)
        assert workflow is not None
        return cls(frozenset(workflows.sources(tx, [workflow])[workflow].items()), step)

    def attachments(self) -> Iterator[tuple[str, str | None]]:
        for workflow, _ in self.ancestry:
            yield workflow, None
            yield workflow, self.step
