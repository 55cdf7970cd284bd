"""What differs between two versions."""

from collections.abc import Sequence
from typing import Any, Generic, TypeVar

import strawberry
from strawberry.scalars import JSON

from worklore import workflows
from worklore.api.base import Mirror
from worklore.api.context import Info
from worklore.api.workflows.parts import Held, Step, StepEdge, WorkflowElement
from worklore.api.workflows.shared import counted

T = TypeVar("T")
Side = tuple[workflows.Version, workflows.Definition]


@strawberry.type
class FieldChange(Mirror[workflows.FieldChange]):
    """One value that differs."""

    field: str
    """Such as `name` or `contract.settings.temperature`."""
    path: list[str]
    """The same in parts, since a setting's name may hold a dot."""
    before: JSON | None
    """Null if it was not set."""
    after: JSON | None
    """Null if it is no longer set."""


@strawberry.type
class Change(Generic[T]):
    """A part that both versions hold, and that differs."""

    changed: strawberry.Private[Sequence[workflows.FieldChange]]
    before: T
    """As it was."""
    after: T
    """As it is."""

    @strawberry.field
    def fields(self, info: Info) -> list[FieldChange]:
        """What differs."""
        return counted(info, self.changed, FieldChange.of)


@strawberry.type
class Changes(Generic[T]):
    """What happened to one sort of part."""

    added: list[T]
    """Those that only this version holds."""
    removed: list[T]
    """Those that only the other version holds."""
    changed: list[Change[T]]
    """Those whose own fields differ."""


@strawberry.type
class WorkflowDiff:
    """What turns another version into this one. Layout is left out."""

    found: strawberry.Private[workflows.Diff]
    before: strawberry.Private[Side]
    after: strawberry.Private[Side]

    @strawberry.field
    def is_empty(self) -> bool:
        """Whether nothing differs: no step, edge, element or setting."""
        return self.found.is_empty

    @strawberry.field
    def added(self, info: Info) -> list[Step]:
        """The steps that only this version holds."""
        return counted(info, self.found.steps.added, Step.within(*self.after))

    @strawberry.field
    def removed(self, info: Info) -> list[Step]:
        """The steps that only the other version holds."""
        return counted(info, self.found.steps.removed, Step.within(*self.before))

    @strawberry.field
    def changed(self, info: Info) -> list[Step]:
        """The steps whose own fields differ, as they are in this version."""
        steps = [change.after for change in self.found.steps.changed]
        return counted(info, steps, Step.within(*self.after))

    @strawberry.field
    def steps(self, info: Info) -> Changes[Step]:
        """The same steps, with the fields that differ."""
        return self._changes(info, self.found.steps, Step)

    @strawberry.field
    def edges(self, info: Info) -> Changes[StepEdge]:
        """What was drawn, removed or rewired."""
        return self._changes(info, self.found.edges, StepEdge)

    @strawberry.field
    def elements(self, info: Info) -> Changes[WorkflowElement]:
        """What happened to lanes, pools, notes and the like."""
        return self._changes(info, self.found.elements, WorkflowElement)

    @strawberry.field
    def fields(self, info: Info) -> list[FieldChange]:
        """What differs in the definition's own name and settings."""
        return counted(info, self.found.fields, FieldChange.of)

    def _changes(
        self, info: Info, found: workflows.Changes[Any], sort: type[Held[Any]]
    ) -> Changes[Any]:
        old, new = sort.within(*self.before), sort.within(*self.after)
        return Changes(
            added=counted(info, found.added, new),
            removed=counted(info, found.removed, old),
            changed=counted(
                info,
                found.changed,
                lambda one: Change(
                    before=old(one.before), after=new(one.after), changed=one.fields
                ),
            ),
        )
