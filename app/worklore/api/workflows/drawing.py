"""Where parts are drawn."""

import strawberry

from worklore import workflows
from worklore.api.base import Mirror, given


@strawberry.type
class Shape(Mirror[workflows.Shape]):
    """The box of a step or an element. A version's `definition` has labels and pages too."""

    x: float
    """Its left side."""
    y: float
    """Its top."""
    width: float | None
    """Null if the tool that drew it has one size for all."""
    height: float | None
    """Null if the tool that drew it has one size for all."""


@given
class ShapeInput:
    """The box of a step or an element."""

    x: float
    """Its left side."""
    y: float
    """Its top."""
    width: float | None
    """Its width."""
    height: float | None
    """Its height."""
    diagram: str | None
    """The key of the sub-workflow on whose page it is. By default, the first page."""


@given
class RouteInput:
    """The line of an edge."""

    points: list[list[float]]
    """Up to 1,000 pairs of x and y."""
    diagram: str | None
    """The key of the sub-workflow on whose page it is. By default, the first page."""


@given
class PlacementInput:
    """Where to draw one part."""

    key: str
    """The part."""
    shape: ShapeInput | None
    """For a step or an element."""
    route: RouteInput | None
    """For an edge."""
