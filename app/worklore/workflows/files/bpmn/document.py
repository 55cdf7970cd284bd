"""Parse a BPMN file into a tree that is safe to walk."""

from dataclasses import dataclass

from lxml import etree

from worklore.core.errors import LimitExceeded
from worklore.workflows import limits
from worklore.workflows.files.bpmn.vocabulary import bpmn, tag_of
from worklore.workflows.files.errors import at_line, malformed

Xml = etree._Element


@dataclass(frozen=True)
class Document:
    root: Xml
    ids: frozenset[str]
    namespaces: dict[str, str]

    def id_in(self, reference: str | None) -> str:
        """The id that a reference names. Some tools put a namespace prefix before it."""
        reference = (reference or "").strip()
        local = reference.rpartition(":")[2]
        return local if reference not in self.ids and local in self.ids else reference


def parse_document(content: bytes) -> Document:
    parser = etree.XMLParser(
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
    )
    try:
        root = etree.fromstring(content, parser)
    except etree.XMLSyntaxError as error:
        cause = " ".join(error.msg.split())[:300]
        raise malformed(
            error.lineno, f"The XML is not well-formed: {cause}. Correct it or export it again."
        ) from None
    _refuse_entities(root, content)
    if root.tag != bpmn("definitions"):
        raise malformed(
            root.sourceline,
            f"The root element is {str(root.tag)[:200]}, and not {bpmn('definitions')}. "
            "Export the diagram as BPMN 2.0 XML.",
        )
    namespaces = _namespaces(root)
    ids = set()
    for node in root.iter(etree.Element):
        if len(node.attrib) > limits.XML_ATTRIBUTES:
            message = f"An element has over {limits.XML_ATTRIBUTES} attributes. Remove some."
            raise at_line(node.sourceline, LimitExceeded(message))
        if (id := node.get("id")) and tag_of(node.tag):
            ids.add(id.strip())
    return Document(root, frozenset(ids), namespaces)


def _refuse_entities(root: Xml, content: bytes) -> None:
    """Left unexpanded, an entity would silently leave a hole in the text."""
    info = root.getroottree().docinfo
    if info.system_url or (info.internalDTD is not None and info.internalDTD.entities()):
        line = content.count(b"\n", 0, max(content.find(b"<!DOCTYPE"), 0)) + 1
        raise malformed(
            line, "The DOCTYPE declares entities, which are never expanded or fetched. Remove it."
        )


def _namespaces(root: Xml) -> dict[str, str]:
    found: dict[str, str] = {}
    for _, declared in etree.iterwalk(root, events=("start-ns",)):
        assert isinstance(declared, tuple)
        prefix, uri = declared
        if prefix and uri.strip():
            found.setdefault(prefix, uri)
        if len(found) > limits.XML_NAMESPACES or len(uri) > limits.XML_NAMESPACE_CHARACTERS:
            raise LimitExceeded(
                f"A file may have {limits.XML_NAMESPACES} namespace prefixes, each for a name of "
                f"up to {limits.XML_NAMESPACE_CHARACTERS} characters. Remove the others."
            )
    return found
