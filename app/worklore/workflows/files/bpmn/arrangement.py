"""Find a place for whatever has none, since modelling tools show only what is drawn."""

from collections import Counter, defaultdict, deque
from collections.abc import Sequence

from worklore.workflows.definition import Definition
from worklore.workflows.layout import Layout, Point, Route, Shape
from worklore.workflows.parts import EdgeKind, Element, ElementKind, Step, StepKind
from worklore.workflows.structure import holder

_COLUMN, _ROW, _MARGIN, _HEADER = 180, 120, 60, 30
_SIZES = {StepKind.EVENT: (36, 36), StepKind.GATEWAY: (50, 50)}
_BOX = (100, 80)


def completed_layout(definition: Definition) -> Layout:
    """The definition's layout, with missing steps in columns beneath it and straight lines."""
    sizes = {step.key: _SIZES.get(step.kind, _BOX) for step in definition.steps}
    shapes = {
        key: _sized(shape, sizes.get(key, _BOX)) for key, shape in definition.layout.shapes.items()
    }
    _place_steps(definition, shapes)
    routes = {k: route for k, route in definition.layout.routes.items() if len(route.points) > 1}
    for edge in definition.edges:
        source, target = shapes.get(edge.source), shapes.get(edge.target)
        if edge.key not in routes and source and target and source.diagram == target.diagram:
            routes[edge.key] = Route(points=_line(source, target), diagram=source.diagram)
    return definition.layout.model_copy(update={"shapes": shapes, "routes": routes})


def _sized(shape: Shape, size: tuple[int, int]) -> Shape:
    if shape.width and shape.height:
        return shape
    return shape.model_copy(update={"width": size[0], "height": size[1]})


def _place_steps(definition: Definition, shapes: dict[str, Shape]) -> None:
    pools = {e.process: e for e in definition.elements if e.kind is ElementKind.POOL and e.process}
    columns = _columns(definition)
    pages = {holder(s): shapes[s.key].diagram for s in definition.steps if s.key in shapes}
    missing: dict[str | None, list[Step]] = defaultdict(list)
    for step in definition.steps:
        if step.key not in shapes:
            missing[holder(step)].append(step)
    floors: dict[str | None, float] = defaultdict(float)
    for shape in shapes.values():
        floors[shape.diagram] = max(floors[shape.diagram], shape.y + (shape.height or 0))

    for outer, steps in missing.items():
        # The inside of a sub-workflow gets a page of its own.
        page = pages.get(outer, steps[0].container)
        pool = pools.get(outer) if outer else None
        frame = pool if pool and pool.key not in shapes and outer not in pages else None
        floors[page] = _place_band(steps, columns, shapes, page, floors[page] + _MARGIN, frame)
    if not definition.layout.shapes:
        for element in definition.elements:
            if element.kind is ElementKind.POOL and element.key not in shapes:
                top = floors[None] + _MARGIN
                shapes[element.key] = Shape(x=_MARGIN, y=top, width=600, height=60, horizontal=True)
                floors[None] = top + 60


def _place_band(
    steps: Sequence[Step],
    columns: dict[str, int],
    shapes: dict[str, Shape],
    page: str | None,
    top: float,
    pool: Element | None,
) -> float:
    """Lay steps out lane by lane, inside `pool` if it is to be drawn. Returns the lower edge."""
    lanes = defaultdict(list)
    for step in steps:
        lanes[step.lane].append(step)
    width = (max(columns[step.key] for step in steps) + 1) * _COLUMN + _HEADER

    def frame(x: float, y: float, width: float, height: float) -> Shape:
        return Shape(x=x, y=y, width=width, height=height, horizontal=True, diagram=page)

    floor = top
    for lane, members in lanes.items():
        rows: Counter[int] = Counter()
        for step in members:
            column = columns[step.key]
            w, h = _SIZES.get(step.kind, _BOX)
            x = _MARGIN + 2 * _HEADER + (column + 0.5) * _COLUMN - w / 2
            y = floor + (rows[column] + 0.5) * _ROW - h / 2
            shapes[step.key] = Shape(x=x, y=y, width=w, height=h, diagram=page)
            rows[column] += 1
        height = max(rows.values()) * _ROW
        if pool and lane:
            shapes.setdefault(lane, frame(_MARGIN + _HEADER, floor, width, height))
        floor += height
    if pool:
        shapes[pool.key] = frame(_MARGIN, top, width + _HEADER, floor - top)
    for step in steps:
        if host := shapes.get(step.attached_to or ""):
            x, y = host.x + (host.width or 0) - 36, host.y + (host.height or 0) - 18
            shapes[step.key] = shapes[step.key].model_copy(update={"x": x, "y": y})
    return floor


def _columns(definition: Definition) -> dict[str, int]:
    """Each step's number of hops from a start, or from where a loop with no start was entered."""
    onward = defaultdict(list)
    for edge in definition.edges:
        if edge.kind is not EdgeKind.MESSAGE:
            onward[edge.source].append(edge.target)
    for step in definition.steps:
        if step.attached_to:
            onward[step.attached_to].append(step.key)
    entered = {key for targets in onward.values() for key in targets}
    columns: dict[str, int] = {}
    for start in sorted(definition.steps, key=lambda step: step.key in entered):
        queue = deque([(start.key, 0)])
        while queue:
            key, column = queue.popleft()
            if key not in columns:
                columns[key] = column
                queue.extend((target, column + 1) for target in onward[key])
    return columns


def _line(source: Shape, target: Shape) -> tuple[Point, ...]:
    """From side to side when the target lies ahead, and otherwise round beneath both."""

    def at(shape: Shape, across: float, down: float) -> Point:
        return shape.x + across * (shape.width or 0), shape.y + down * (shape.height or 0)

    start, end = at(source, 1, 0.5), at(target, 0, 0.5)
    if start[0] < end[0]:
        return start, end
    start, end = at(source, 0.6, 1), at(target, 0.4, 1)
    beneath = max(start[1], end[1]) + 15
    return start, (start[0], beneath), (end[0], beneath), end
