"""The changes that a canvas makes to a definition."""

from collections.abc import Sequence
from typing import Self

from pydantic import model_validator

from worklore.core.errors import InvalidInput, LimitExceeded
from worklore.core.values import Input
from worklore.workflows import limits
from worklore.workflows.definition import Definition
from worklore.workflows.layout import Route, Shape
from worklore.workflows.parts import AnyPart, Edge, Element, Key, Step
from worklore.workflows.structure import with_dependants


class Placement(Input):
    key: Key
    shape: Shape | None = None
    route: Route | None = None


class Edit(Input):
    """Exactly one of these. A step, edge or element replaces the whole of the one with its key."""

    step: Step | None = None
    edge: Edge | None = None
    element: Element | None = None
    remove: Key | None = None
    place: Placement | None = None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            raise ValueError("must hold exactly one of step, edge, element, remove and place")
        return self


def apply_edits(definition: Definition, edits: Sequence[Edit]) -> Definition:
    """Apply all edits or none. Only the result has to be valid, so an edge may precede its step.

    What still depends on a removed part at the end goes with it: its edges, the steps inside it
    and the events attached to it. Steps outlive their lane.
    """
    if len(edits) > limits.EDITS:
        raise LimitExceeded(f"Send at most {limits.EDITS:,} edits at a time.", field="edits")
    parts = {part.key: part for part in definition.parts}
    removed: set[str] = set()
    for index, edit in enumerate(edits):
        if part := edit.step or edit.edge or edit.element:
            parts[part.key] = _replacing(parts.get(part.key), part, index)
            removed.discard(part.key)
        elif edit.remove:
            _require(edit.remove, parts, f"edits[{index}].remove")
            removed.add(edit.remove)

    shapes, routes = dict(definition.layout.shapes), dict(definition.layout.routes)
    for index, edit in enumerate(edits):
        if place := edit.place:
            _require(place.key, parts, f"edits[{index}].place.key")
            if place.shape:
                shapes[place.key] = place.shape
            if place.route:
                routes[place.key] = place.route

    gone = with_dependants(list(parts.values()), removed)
    layout = definition.layout.model_copy(update={"shapes": shapes, "routes": routes})
    return Definition.of(
        (_out_of_lanes(part, gone) for key, part in parts.items() if key not in gone),
        name=definition.name,
        settings=definition.settings,
        layout=layout.without(gone),
    )


def _require(key: str, parts: dict[str, AnyPart], field: str) -> None:
    if key not in parts:
        raise InvalidInput(f"Nothing in this workflow has the key {key!r}. Check it.", field=field)


def _replacing(old: AnyPart | None, new: AnyPart, index: int) -> AnyPart:
    if old is None:
        return new
    if type(old) is not type(new):
        raise InvalidInput(
            f"The key {new.key!r} belongs to an existing {type(old).__name__.lower()}. "
            "Choose another.",
            field=f"edits[{index}]",
        )
    # A canvas need not know file ids, and the next import relies on them.
    return new.model_copy(update={"file_id": new.file_id or old.file_id})


def _out_of_lanes(part: AnyPart, gone: set[str]) -> AnyPart:
    if isinstance(part, Step) and part.lane in gone:
        return part.model_copy(update={"lane": None})
    return part
