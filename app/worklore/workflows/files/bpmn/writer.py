"""Write BPMN 2.0. What it has no place for rides along in one attribute, `worklore:extras`."""

import re
from collections import defaultdict
from typing import Any

import orjson
from lxml import etree

from worklore.workflows.definition import Definition
from worklore.workflows.files.bpmn import vocabulary as words
from worklore.workflows.files.bpmn.arrangement import completed_layout
from worklore.workflows.files.bpmn.diagram import write_diagrams
from worklore.workflows.files.bpmn.document import Xml
from worklore.workflows.files.bpmn.settings import write_setting, zeebe_call
from worklore.workflows.files.bpmn.tags import element_tag, is_native, step_tags
from worklore.workflows.files.bpmn.vocabulary import bpmn, tag_of
from worklore.workflows.parts import AnyPart, Edge, EdgeKind, Element, ElementKind, Step
from worklore.workflows.structure import holder, unused_key

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_NAME = re.compile(r"[A-Za-z_][\w.-]*", re.ASCII)


def write(definition: Definition) -> str:
    return _Writer(definition).text()


class _Writer:
    def __init__(self, definition: Definition) -> None:
        self.definition = definition
        self.parts = {part.key: part for part in definition.parts}
        self.tags = step_tags(definition)
        self.tags |= {e.key: tag for e in definition.elements if (tag := element_tag(e))}
        self.taken: dict[str, int] = {}
        self.ids = {key: unused_key(_xml_id(part), self.taken) for key, part in self.parts.items()}
        self.nodes: dict[str, Xml] = {}
        self.extras: dict[Xml, dict[str, Any]] = defaultdict(dict)
        self.lane_sets: dict[Xml, Xml] = {}
        self.firsts: dict[str, Xml] = {}
        self.root = etree.Element(bpmn("definitions"), nsmap=_prefixes(definition))

    def text(self) -> str:
        definition, root = self.definition, self.root
        root.set("id", unused_key("definitions", self.taken))
        root.set("targetNamespace", words.WORKLORE)
        root.set("exporter", "Worklore")
        _set(root, "name", definition.name)
        self._configure(root, definition.settings, native=True)
        for element in definition.elements:
            if element.kind in (ElementKind.PROCESS, ElementKind.COLLABORATION):
                self._node(element.key)
        for part in (*definition.elements, *definition.steps):
            if part.key in self.tags:
                self._node(part.key)
        for edge in definition.edges:
            self._edge(edge)
        for step in definition.steps:
            if step.lane:
                member = etree.SubElement(self.nodes[step.lane], bpmn("flowNodeRef"))
                member.text = self.ids[step.key]
        self._draw()
        for node, extras in self.extras.items():
            if extras:
                extras |= {"id": node.get("id"), "tag": tag_of(node.tag)}
                text = orjson.dumps(extras).decode()
                node.set(words.EXTRAS, _NOT_XML.sub(lambda c: f"\\u{ord(c[0]):04x}", text))
        _put_in_schema_order(root)
        etree.indent(root)
        return f'<?xml version="1.0" encoding="UTF-8"?>\n{etree.tostring(root, encoding=str)}\n'

    def _first(self, tag: str) -> Xml:
        """The process or collaboration for parts that name none, made up if there is none."""
        if tag not in self.firsts:
            node = etree.SubElement(self.root, bpmn(tag), id=unused_key(tag, self.taken))
            self.firsts[tag] = node
            self.extras[node]["implied"] = True
        return self.firsts[tag]

    def _node(self, key: str) -> Xml:
        if key not in self.nodes:
            part, tag = self.parts[key], self.tags[key]
            node = self._create(part, tag, self._home(part, tag))
            if isinstance(part, Step):
                self._step(part, node, tag)
            elif isinstance(part, Element):
                self._element(part, node, tag)
        return self.nodes[key]

    def _home(self, part: AnyPart, tag: str) -> Xml:
        outer = holder(part)
        if tag not in words.PARTS_INSIDE and tag != "lane":
            return self.root
        if outer and outer in self.tags:
            home = self._node(outer)
        else:
            home = self._first("collaboration" if tag == "participant" else "process")
        if tag != "lane":
            return home
        if home not in self.lane_sets:
            name = "childLaneSet" if tag_of(home.tag) == "lane" else "laneSet"
            self.lane_sets[home] = etree.SubElement(
                home, bpmn(name), id=unused_key(name, self.taken)
            )
        return self.lane_sets[home]

    def _create(self, part: AnyPart, tag: str, home: Xml) -> Xml:
        node = self.nodes[part.key] = etree.SubElement(home, bpmn(tag), id=self.ids[part.key])
        self.firsts.setdefault(tag, node)
        if part.file_id or self.ids[part.key] != part.key:
            self.extras[node] |= {"key": part.key, "fileId": part.file_id}
        return node

    def _state(self, node: Xml, part: AnyPart, **read_as: object) -> None:
        """Record each of these fields whose value the reader would otherwise take as given here."""
        differing = {field for field, value in read_as.items() if getattr(part, field) != value}
        if differing:
            stated = part.model_dump(mode="json", by_alias=False, include=differing)
            self.extras[node].setdefault("fields", {}).update(stated)

    def _configure(self, node: Xml, settings: dict[str, Any], *, native: bool) -> None:
        for name, value in settings.items():
            if native and _fits(node, name, value):
                write_setting(node, name, value)
            else:
                self.extras[node].setdefault("settings", {})[name] = value

    def _step(self, step: Step, node: Xml, tag: str) -> None:
        name = _set(node, "name", step.name)
        host = step.attached_to if tag == "boundaryEvent" else None
        _set(node, "attachedToRef", host and self.ids[host])
        calls = zeebe_call(step.settings)
        # Engines accept an expression here, which the schema does not.
        allowed = is_native(step, tag) or _NAME.fullmatch(step.calls or "")
        if tag == "callActivity" and step.calls != calls and allowed:
            calls = _set(node, "calledElement", step.calls) or calls
        self._configure(node, step.settings, native=is_native(step, tag))
        self._state(node, step, kind=words.STEP_KINDS[tag], type=f"bpmn:{tag}", contract=None)
        self._state(node, step, name=name, attached_to=host, calls=calls)

    def _element(self, element: Element, node: Xml, tag: str) -> None:
        native = is_native(element, tag)
        nameless = tag in ("textAnnotation", "association") and not native
        name = None if nameless else _set(node, "name", element.name)
        for field in ("process", "source", "target"):
            _set(node, f"{field}Ref", self.ids.get(getattr(element, field)))
        settings = dict(element.settings)
        if tag == "textAnnotation" and "text" in settings:
            self._configure(node, {"text": settings.pop("text")}, native=True)
        self._configure(node, settings, native=native)
        self._state(node, element, type=f"bpmn:{tag}", name=name)

    def _edge(self, edge: Edge) -> None:
        if edge.source not in self.nodes or edge.target not in self.nodes:
            return
        source, target = self.nodes[edge.source], self.nodes[edge.target]
        if edge.kind is EdgeKind.MESSAGE:
            home = self.firsts.get("choreography")
            home = self._first("collaboration") if home is None else home
            node = self._create(edge, "messageFlow", home)
        else:
            tag = "sequenceFlow" if edge.kind is EdgeKind.SEQUENCE else "association"
            node = self._create(edge, tag, next(source.iterancestors()))
        node.set("sourceRef", self.ids[edge.source])
        node.set("targetRef", self.ids[edge.target])
        settings = dict(edge.settings)
        label = condition = None
        is_default = False
        if edge.kind is EdgeKind.SEQUENCE:
            etree.SubElement(source, bpmn("outgoing")).text = self.ids[edge.key]
            etree.SubElement(target, bpmn("incoming")).text = self.ids[edge.key]
            if edge.is_default and _takes_default(source):
                is_default = bool(_set(source, "default", self.ids[edge.key]))
            if condition := _NOT_XML.sub(" ", edge.condition or "").strip() or None:
                given = settings.get("conditionExpression")
                attributes = given if isinstance(given, dict) else {}
                settings["conditionExpression"] = attributes | {"#text": condition}
        if edge.kind in (EdgeKind.SEQUENCE, EdgeKind.MESSAGE):
            label = _set(node, "name", edge.label)
        else:
            node.set("associationDirection", "One")
            self.extras[node]["edge"] = True
            self._state(node, edge, kind=None, settings=None)
        self._configure(node, settings, native=True)
        self._state(node, edge, label=label, condition=condition, is_default=is_default)
        self._state(node, edge, source_port=0, target_port=0)

    def _draw(self) -> None:
        pooled = "participant" in self.firsts
        pages = ("choreography", "collaboration") if pooled else ("choreography",)
        page = next((self.firsts[tag] for tag in pages if tag in self.firsts), None)
        drawable = {
            id: node
            for node in self.root.iter(*map(bpmn, words.REFERABLE))
            if (id := node.get("id"))
        }
        self.taken |= dict.fromkeys(drawable.keys() - self.taken.keys(), 1)
        drawable |= self.nodes
        page = self._first("process") if page is None else page
        first = next((key for key, node in self.nodes.items() if node is page), "")
        layout = completed_layout(self.definition)
        write_diagrams(self.root, layout, drawable | {first: page}, first, self.taken)


def _xml_id(part: AnyPart) -> str:
    id = _NOT_XML.sub("_", part.id_in_file).strip()
    # Settings refer to messages, data and the like by the id that their tool gave them.
    if isinstance(part, Element) and is_native(part, element_tag(part) or ""):
        return id
    return id if _NAME.fullmatch(id) else "_" + re.sub(r"(?a)[^\w.-]", "_", id)


def _set(node: Xml, attribute: str, value: str | None) -> str | None:
    """Write an attribute, and return what will be read from it."""
    text = _NOT_XML.sub(" ", value or "")
    if not text.strip():
        return None
    node.set(attribute, text)
    return text


def _takes_default(node: Xml) -> bool:
    never = tag_of(node.tag).endswith(("Event", "parallelGateway", "eventBasedGateway"))
    return not never and node.get("default") is None


def _fits(node: Xml, name: str, value: Any) -> bool:
    """Whether a setting is BPMN's own or a vendor's, as opposed to one that a canvas added."""
    if name.startswith("@"):
        if name == "@id" or (name[1:] in node.attrib and name != "@targetNamespace"):
            return False
    elif name not in words.SETTINGS:
        return False
    try:
        write_setting(etree.Element("trial"), name, value)
    except ValueError:
        return False
    return True


def _prefixes(definition: Definition) -> dict[str, str]:
    prefixes = words.STANDARD_PREFIXES | {"worklore": words.WORKLORE}
    ours = {words.MODEL, words.BPMNDI, words.DC, words.DI}
    for prefix, uri in definition.layout.namespaces.items():
        if prefix in prefixes or uri in ours or prefix.startswith("xml"):
            continue
        try:
            etree.Element("trial", nsmap={prefix: uri})
        except ValueError:
            continue
        prefixes[prefix] = uri
    return prefixes


def _put_in_schema_order(node: Xml) -> None:
    order = words.CHILD_ORDER.get(tag_of(node.tag), words.USUAL_ORDER)
    children = list(node)
    ranked = sorted(children, key=lambda c: order.get(etree.QName(c).localname, len(order)))
    if ranked != children:
        node[:] = ranked
    for child in ranked:
        if len(child) and tag_of(child.tag) not in ("", "extensionElements"):
            _put_in_schema_order(child)
