"""BPMN's diagram interchange: the coordinates of shapes and lines."""

import math
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from lxml import etree

from worklore.workflows.files.bpmn.document import Document, Xml
from worklore.workflows.files.bpmn.vocabulary import BPMNDI, DC, DI, tag_of
from worklore.workflows.layout import Box, Layout, Route, Shape
from worklore.workflows.structure import unused_key

_FLAGS = {"expanded": "isExpanded", "horizontal": "isHorizontal"}


def read_layout(document: Document, keys: Mapping[str, str | None]) -> dict[str, Any]:
    """Where a thing is drawn twice, the first counts. A faulty drawing is left out."""
    shapes: dict[str, Any] = {}
    routes: dict[str, Any] = {}
    for plane in document.root.iterfind(f"{{{BPMNDI}}}BPMNDiagram/{{{BPMNDI}}}BPMNPlane"):
        diagram = keys.get(document.id_in(plane.get("bpmnElement")))
        for node in plane.iterchildren(f"{{{BPMNDI}}}BPMNShape", f"{{{BPMNDI}}}BPMNEdge"):
            id = document.id_in(node.get("bpmnElement"))
            if not id or id not in document.ids:
                continue
            # Things inside settings, such as data associations, are drawn too.
            key = keys.get(id) or id
            label = next(node.iterchildren(f"{{{BPMNDI}}}BPMNLabel"), None)
            drawn = {"diagram": diagram, "label": None if label is None else _bounds(label)}
            if bounds := _bounds(node):
                flags = {f: node.get(a) in ("true", "1") for f, a in _FLAGS.items() if node.get(a)}
                shapes.setdefault(key, drawn | bounds | flags)
            elif points := _points(node):
                routes.setdefault(key, drawn | {"points": points})
    return {"shapes": shapes, "routes": routes, "namespaces": document.namespaces}


def _number(text: str | None) -> float | None:
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def _bounds(node: Xml) -> dict[str, float | None] | None:
    for bounds in node.iterchildren(f"{{{DC}}}Bounds"):
        box = {side: _number(bounds.get(side)) for side in ("x", "y", "width", "height")}
        if box["x"] is not None and box["y"] is not None:
            return box
    return None


def _points(node: Xml) -> list[tuple[float | None, float | None]]:
    waypoints = node.iterchildren(f"{{{DI}}}waypoint")
    points = [(_number(point.get("x")), _number(point.get("y"))) for point in waypoints]
    return [point for point in points if None not in point]


def write_diagrams(
    root: Xml, layout: Layout, nodes: Mapping[str, Xml], first_page: str, taken: dict[str, int]
) -> None:
    """Append a diagram for each page. `nodes` holds what can be drawn, by key."""
    pages: dict[str, list[tuple[Xml, Shape | Route]]] = defaultdict(list, {first_page: []})
    drawings: list[tuple[str, Shape | Route]] = [*layout.shapes.items(), *layout.routes.items()]
    for key, drawn in drawings:
        if key in nodes:
            page = drawn.diagram if drawn.diagram and drawn.diagram in nodes else first_page
            pages[page].append((nodes[key], drawn))
    for page, members in pages.items():
        if not members and len(pages) > 1:
            continue
        diagram = etree.SubElement(
            root, f"{{{BPMNDI}}}BPMNDiagram", id=unused_key("diagram", taken)
        )
        plane = etree.SubElement(diagram, f"{{{BPMNDI}}}BPMNPlane", id=unused_key("plane", taken))
        plane.set("bpmnElement", nodes[page].attrib["id"])
        for node, drawn in members:
            _draw(plane, node, drawn, unused_key(f"{node.get('id')}_di", taken))


def _draw(plane: Xml, node: Xml, drawn: Shape | Route, id: str) -> None:
    tag = "BPMNShape" if isinstance(drawn, Shape) else "BPMNEdge"
    drawing = etree.SubElement(plane, f"{{{BPMNDI}}}{tag}", id=id, bpmnElement=node.attrib["id"])
    if isinstance(drawn, Shape):
        _write_bounds(drawing, drawn)
        for field, attribute in _FLAGS.items():
            if (flag := getattr(drawn, field)) is not None:
                drawing.set(attribute, str(flag).lower())
        if tag_of(node.tag) == "exclusiveGateway":
            drawing.set("isMarkerVisible", "true")
    else:
        for x, y in drawn.points:
            etree.SubElement(drawing, f"{{{DI}}}waypoint", x=_decimal(x), y=_decimal(y))
    if drawn.label:
        _write_bounds(etree.SubElement(drawing, f"{{{BPMNDI}}}BPMNLabel"), drawn.label)


def _write_bounds(parent: Xml, box: Box) -> None:
    sides = {side: _decimal(getattr(box, side) or 0) for side in ("x", "y", "width", "height")}
    etree.SubElement(parent, f"{{{DC}}}Bounds", sides)


def _decimal(number: float) -> str:
    return repr(number).removesuffix(".0")
