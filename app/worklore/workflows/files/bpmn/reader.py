"""Read BPMN 2.0. Every flow node is a step, and every sequence or message flow an edge."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import orjson

from worklore.core.errors import InvalidInput, LimitExceeded, WorkloreError
from worklore.core.values import parse
from worklore.workflows import limits
from worklore.workflows.definition import Definition
from worklore.workflows.files.bpmn.diagram import read_layout
from worklore.workflows.files.bpmn.document import Xml, parse_document
from worklore.workflows.files.bpmn.settings import read_settings, zeebe_call
from worklore.workflows.files.bpmn.vocabulary import (
    BPMNDI,
    CONTAINERS,
    ELEMENT_KINDS,
    EXTRAS,
    PARTS_INSIDE,
    STEP_KINDS,
    XSI,
    bpmn,
    tag_of,
)
from worklore.workflows.files.errors import at_line, malformed
from worklore.workflows.parts import AnyPart, Edge, EdgeKind, Element, ElementKind, Step
from worklore.workflows.structure import unused_key

_HOLDERS = CONTAINERS | {"process", "choreography", "collaboration"}
_IMPLIED_BY_PARTS = {"incoming", "outgoing", "flowNodeRef"}
_ABOUT_THE_FILE = {"id", "name", "exporter", "exporterVersion", f"{{{XSI}}}schemaLocation"}


@dataclass(eq=False, slots=True)
class _Found:
    """An XML element that becomes a part."""

    node: Xml
    tag: str
    outer: "_Found | None"
    extras: dict[str, Any]
    key: str | None = None
    """None for a process or collaboration that only our own export needed."""
    configuration: list[Xml] = field(default_factory=list)

    @property
    def id(self) -> str:
        return self.node.get("id", "").strip()

    @property
    def process(self) -> str | None:
        if ELEMENT_KINDS.get(self.tag) is ElementKind.PROCESS:
            return self.key
        return self.outer.process if self.outer else None


def read(content: bytes) -> Definition:
    return _Reader(content).definition()


class _Reader:
    def __init__(self, content: bytes) -> None:
        self.document = parse_document(content)
        root = self.document.root
        self.top = _Found(root, "definitions", None, _extras(root))
        self.found = list(self._discover(self.top))
        if len(self.found) > limits.STEPS + limits.EDGES + limits.ELEMENTS:
            raise LimitExceeded(
                f"A workflow may have {limits.STEPS:,} steps, {limits.EDGES:,} edges and "
                f"{limits.ELEMENTS:,} other elements. Split it into several."
            )
        self.by_id: dict[str, _Found] = {}
        self.processes = {f.id: f for f in self.found if f.tag == "process" and f.id}
        self._give_keys()
        # Inner lanes come after outer ones, so a step ends up in its innermost.
        self.lanes = {
            self.document.id_in(member.text): lane.key
            for lane in self.found
            if lane.tag == "lane"
            for member in lane.node.iterchildren(bpmn("flowNodeRef"))
        }

    def definition(self) -> Definition:
        parts = [self._part(found) for found in self.found if found.key]
        keys = {id: found.key for id, found in self.by_id.items()}
        layout = read_layout(self.document, keys)
        settings = self._settings(self.top, _ABOUT_THE_FILE)
        titles = (f.node for f in self.found if f.tag in _HOLDERS - CONTAINERS)
        name = next(filter(None, map(_name, (self.top.node, *titles))), None)
        try:
            return Definition.of(parts, name=name, settings=settings, layout=layout)
        except InvalidInput as error:
            culprit = next((f for f in self.found if f.key == error.details.get("key")), self.top)
            raise malformed(
                culprit.node.sourceline, error.message if error.details else str(error)
            ) from None

    def _discover(self, outer: _Found) -> Iterator[_Found]:
        wanted = (
            ELEMENT_KINDS if outer is self.top else PARTS_INSIDE if outer.tag in _HOLDERS else ()
        )
        for node in outer.node:
            tag = tag_of(node.tag)
            if tag in ("laneSet", "childLaneSet"):
                members = list(node.iterchildren(bpmn("lane")))
            elif tag in wanted:
                members = [node]
            else:
                members = []
                if tag not in _IMPLIED_BY_PARTS and node.tag != f"{{{BPMNDI}}}BPMNDiagram":
                    outer.configuration.append(node)
            for member in members:
                found = _Found(member, tag_of(member.tag), outer, _extras(member))
                yield found
                yield from self._discover(found)

    def _give_keys(self) -> None:
        taken: dict[str, int] = {}
        # Steps choose first: tools do repeat an id, but seldom between two steps.
        for found in sorted(self.found, key=lambda f: (not f.id, f.tag not in STEP_KINDS)):
            first = self.by_id.setdefault(found.id, found) if found.id else found
            if first is not found and found.tag in STEP_KINDS:
                raise malformed(
                    found.node.sourceline,
                    f"The id {found.id[:200]!r} is already used on line {first.node.sourceline}. "
                    "Give each step its own.",
                )
            if not (found.extras.get("implied") and found.tag in _HOLDERS - CONTAINERS):
                found.key = unused_key(str(found.extras.get("key") or found.id or found.tag), taken)

    def _referred(self, found: _Found, attribute: str) -> _Found | None:
        return self.by_id.get(self.document.id_in(found.node.get(attribute)))

    def _settings(self, found: _Found, skip: set[str]) -> dict[str, Any]:
        own = read_settings(self.document, found.node, found.configuration, skip)
        kept = found.extras.get("settings")
        return own | kept if isinstance(kept, dict) else own

    def _part(self, found: _Found) -> AnyPart:
        sort: type[AnyPart]
        if found.tag in STEP_KINDS:
            sort, fields = Step, self._step(found)
        elif edge := self._edge(found):
            sort, fields = Edge, edge
        else:
            sort, fields = Element, self._element(found)
        if "key" in found.extras:
            fields["file_id"] = found.extras.get("fileId")
        if isinstance(stated := found.extras.get("fields"), dict):
            fields |= stated
        try:
            return parse(sort, fields | {"key": found.key})
        except WorkloreError as error:
            raise at_line(found.node.sourceline, error) from None

    def _step(self, found: _Found) -> dict[str, Any]:
        assert found.outer
        host = self._referred(found, "attachedToRef")
        skip = {"id", "name", "default", "calledElement", "attachedToRef" if host else ""}
        settings = self._settings(found, skip)
        return {
            "kind": STEP_KINDS[found.tag],
            "type": f"bpmn:{found.tag}",
            "name": _name(found.node),
            "container": found.outer.key if found.outer.tag in CONTAINERS else None,
            "attached_to": host and host.key,
            "lane": self.lanes.get(found.id) if found.id else None,
            "process": found.process,
            "calls": self.document.id_in(found.node.get("calledElement")) or zeebe_call(settings),
            "settings": settings,
        }

    def _edge(self, found: _Found) -> dict[str, Any] | None:
        """None for what is no flow, and for a flow that was saved with a loose end."""
        if found.tag not in ("sequenceFlow", "messageFlow") and not found.extras.get("edge"):
            return None
        source, target = self._referred(found, "sourceRef"), self._referred(found, "targetRef")
        for attribute, end in (("sourceRef", source), ("targetRef", target)):
            # Only a message flow may name something in another file.
            if found.tag == "sequenceFlow" and not end and (id := found.node.get(attribute)):
                raise malformed(
                    found.node.sourceline,
                    f"The {attribute} of a sequence flow is {id[:200]!r}, and no step has that id. "
                    "Reconnect or delete the flow.",
                )
        if not (source and target):
            return None
        settings = self._settings(found, {"id", "name", "sourceRef", "targetRef"})
        expression = settings.pop("conditionExpression", "")
        condition = expression.pop("#text", "") if isinstance(expression, dict) else expression
        if expression and isinstance(expression, dict):
            settings["conditionExpression"] = expression
        return {
            "source": source.key,
            "target": target.key,
            "kind": EdgeKind.MESSAGE if found.tag == "messageFlow" else EdgeKind.SEQUENCE,
            "label": _name(found.node),
            "condition": str(condition).strip() or None,
            "is_default": self._referred(source, "default") is found,
            "settings": settings,
        }

    def _element(self, found: _Found) -> dict[str, Any]:
        assert found.outer
        fields: dict[str, Any] = {
            "kind": ELEMENT_KINDS[found.tag],
            "type": f"bpmn:{found.tag}",
            "name": _name(found.node),
            "parent": found.outer.key,
        }
        skip = {"id", "name"}
        if process := self.processes.get(self.document.id_in(found.node.get("processRef"))):
            fields["process"] = process.key
            skip.add("processRef")
        source, target = self._referred(found, "sourceRef"), self._referred(found, "targetRef")
        if source and target:
            fields |= {"source": source.key, "target": target.key}
            skip |= {"sourceRef", "targetRef"}
        return fields | {"settings": self._settings(found, skip)}


def _name(node: Xml) -> str | None:
    name = node.get("name", "")
    return name if name.strip() else None


def _extras(node: Xml) -> dict[str, Any]:
    """What our export added. A copy has no claim to the key, nor another type to the kind."""
    if (text := node.get(EXTRAS)) is None:
        return {}
    try:
        extras = dict(orjson.loads(text))
    except (ValueError, TypeError):
        cause = "The worklore:extras attribute is not a JSON object. Remove it."
        raise malformed(node.sourceline, cause) from None
    if extras.get("id") != node.get("id"):
        extras.pop("key", None)
    if extras.get("tag") != tag_of(node.tag):
        extras.pop("fields", None)
    return extras
