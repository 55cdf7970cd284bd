"""Items, their scopes and their lineage as GraphML, written as they arrive."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import BinaryIO

from lxml import etree

from worklore.client.calls.exports import LinkedKnowledge
from worklore.client.calls.lineage import Lineage
from worklore.client.calls.scopes import Scope
from worklore.client.formats.table import COLUMNS, cells

_NAMESPACE = "http://graphml.graphdrawing.org/xmlns"
_TYPES = {"version": "int", "confidence": "double", "private": "boolean", "pinned": "boolean"}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LABEL_LENGTH = 60

Data = Mapping[str, object]


class Drawing:
    def __init__(self, write: Callable[[etree._Element], None]) -> None:
        self._write = write
        self._nodes: set[str] = set()
        self._edges: set[tuple[str, str, str]] = set()
        self._scopes: dict[str, str] = {}
        self.awaited: dict[str, Data] = {}
        """Items that an edge leads to, and that have not been listed so far."""

    def add_scopes(self, scopes: Sequence[Scope]) -> None:
        self._scopes = {scope.path: scope.id for scope in scopes}
        for scope in scopes:
            self.node(scope.id, {"type": "SCOPE", "kind": scope.level, "text": scope.path})
            parent = self._scopes.get(scope.path.rpartition("/")[0] or "platform")
            if parent not in (None, scope.id):
                self._edge(scope.id, "CHILD_OF", str(parent))

    def add_item(self, item: LinkedKnowledge) -> None:
        self.awaited.pop(item.id, None)
        self.node(item.id, {"type": "KNOWLEDGE"} | cells(item))
        if scope := self._scopes.get(item.scope.path):
            self._edge(item.id, "IN_SCOPE", scope)
        for hidden in item.overrides:
            self._await(hidden.id, hidden.text)
            self._edge(item.id, "OVERRIDES", hidden.id)

    def add_lineage(self, lineage: Lineage) -> None:
        for one in lineage.nodes:
            if one.kind == "KNOWLEDGE":
                self._await(one.id, one.summary)
            else:
                at = one.at.isoformat()
                self.node(one.id, {"type": one.kind, "text": one.summary, "created_at": at})
        for edge in lineage.edges:
            if (ends := (edge.source, edge.type, edge.target)) not in self._edges:
                self._edges.add(ends)
                self._edge(*ends)

    def node(self, id: str, data: Data) -> None:
        if id not in self._nodes:
            self._nodes.add(id)
            label = " ".join(str(data.get("text") or data["type"]).split())[:_LABEL_LENGTH]
            self._put(etree.Element("node", id=id), {**data, "label": label, "id": None})

    def _await(self, id: str, text: str | None) -> None:
        if id not in self._nodes:
            self.awaited[id] = {"type": "KNOWLEDGE", "text": text}

    def _edge(self, source: str, type: str, target: str) -> None:
        self._put(etree.Element("edge", source=source, target=target), {"relation": type})

    def _put(self, element: etree._Element, data: Data) -> None:
        for key, value in data.items():
            if value is not None:
                text = str(value).lower() if isinstance(value, bool) else str(value)
                etree.SubElement(element, "data", key=key).text = _NOT_XML.sub("\ufffd", text)
        element.tail = "\n"
        self._write(element)


@contextmanager
def drawing(file: BinaryIO) -> Iterator[Drawing]:
    keys = {name: "node" for name in ("type", "label", *COLUMNS) if name != "id"}
    with etree.xmlfile(file, encoding="utf-8") as xml:
        xml.write_declaration()
        with xml.element("graphml", xmlns=_NAMESPACE):
            for name, owner in (keys | {"relation": "edge"}).items():
                described = {"attr.name": name, "attr.type": _TYPES.get(name, "string")}
                xml.write(etree.Element("key", {"id": name, "for": owner} | described), "\n")
            with xml.element("graph", edgedefault="directed"):
                graph = Drawing(xml.write)
                yield graph
                for id, data in graph.awaited.items():
                    graph.node(id, data)
