"""How a workflow is drawn. None of this is meaning: it is never a change and never a conflict."""

from typing import Annotated

from pydantic import Field

from worklore.core.values import Input, Label
from worklore.workflows import limits
from worklore.workflows.parts import Key

Coordinate = Annotated[float, Field(allow_inf_nan=False)]
Point = tuple[Coordinate, Coordinate]


class Box(Input):
    x: Coordinate
    y: Coordinate
    width: Coordinate | None = None
    height: Coordinate | None = None


class Shape(Box):
    label: Box | None = None
    expanded: bool | None = None
    horizontal: bool | None = None
    diagram: Key | None = None
    """The collaboration, process or sub-workflow on whose page it is. None is the first page."""


class Route(Input):
    points: tuple[Point, ...] = Field(max_length=limits.ROUTE_POINTS)
    label: Box | None = None
    diagram: Key | None = None


class Layout(Input):
    shapes: dict[Key, Shape] = Field(default_factory=dict)
    routes: dict[Key, Route] = Field(default_factory=dict)
    namespaces: dict[Label, Label] = Field(default_factory=dict, max_length=limits.XML_NAMESPACES)
    """The XML prefixes of the imported file, which an export uses again."""

    def without(self, keys: set[str]) -> "Layout":
        shapes = {key: shape for key, shape in self.shapes.items() if key not in keys}
        routes = {key: route for key, route in self.routes.items() if key not in keys}
        return self.model_copy(update={"shapes": shapes, "routes": routes})
