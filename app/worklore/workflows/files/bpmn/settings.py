"""Configuration as XML and as JSON.

An attribute is `@name`, a child is its name, repeated children are a list, and text is `#text`,
or the whole value where there is nothing else.
"""

from collections import defaultdict
from collections.abc import Container, Iterable
from typing import Any

from lxml import etree

from worklore.workflows.files.bpmn.document import Document, Xml
from worklore.workflows.files.bpmn.vocabulary import (
    APPEARANCE,
    DEFAULTS,
    EXPRESSIONS,
    EXTRAS,
    MODEL,
    PREFIXES,
    REFERABLE,
    XSI,
    tag_of,
)

XSI_TYPE = f"{{{XSI}}}type"
_PREFIX_OF = {uri: prefix for prefix, uri in PREFIXES.items()}


def read_settings(
    document: Document, node: Xml, children: Iterable[Xml], skip: Container[str]
) -> dict[str, Any]:
    """The attributes of `node` that are not in `skip`, and the given children."""
    return _attributes(document, node, skip, standard=True) | _children(
        document, children, standard=True
    )


def _attributes(
    document: Document, node: Xml, skip: Container[str], *, standard: bool
) -> dict[str, Any]:
    found = {}
    for name, value in node.items():
        if name in skip or name == EXTRAS or (standard and DEFAULTS.get(name) == value):
            continue
        if name == XSI_TYPE:
            prefix, _, local = value.rpartition(":")
            if standard and local in ("tFormalExpression", "tExpression"):
                continue
            if document.namespaces.get(prefix, MODEL) == MODEL and (prefix or standard):
                value = f"bpmn:{local}"
        elif standard and name.endswith("Ref"):
            value = document.id_in(value)
        if (short := _short(name) if name[0] == "{" else name) not in APPEARANCE:
            found[f"@{short}"] = value
    return found


def _children(document: Document, children: Iterable[Xml], *, standard: bool) -> dict[str, Any]:
    """`standard` is false inside an extension, where BPMN's own conventions do not hold."""
    found = defaultdict(list)
    for child in children:
        name = tag_of(child.tag) or _short(str(child.tag))
        if name in APPEARANCE:
            continue
        value = _value(document, child, standard=standard and bool(tag_of(child.tag)))
        if value or name not in ("documentation", "extensionElements"):
            found[name].append(value)
    return {name: values if len(values) > 1 else values[0] for name, values in found.items()}


def _value(document: Document, node: Xml, *, standard: bool) -> Any:
    tag = tag_of(node.tag)
    noise = ("id",) if standard and tag not in REFERABLE else ()
    value = _attributes(document, node, noise, standard=standard)
    if (node.text or "").strip() or any((child.tail or "").strip() for child in node):
        text = "".join(node.itertext())
        if standard and tag.endswith(("Ref", "Refs")):
            text = document.id_in(text)
        return value | {"#text": text} if value else text
    return value | _children(document, node, standard=standard and tag != "extensionElements")


def _short(qualified: str) -> str:
    namespace, _, local = qualified.rpartition("}")
    prefix = _PREFIX_OF.get(namespace[1:])
    return f"{prefix}:{local}" if prefix else f"{{{namespace[1:]}}}{local}"


def write_setting(node: Xml, name: str, value: Any, *, standard: bool = True) -> None:
    """Raise ValueError for what has no form as XML. Part of it may have been written by then."""
    if name == "#text" or name.startswith("@"):
        if not isinstance(value, str) or (name == "#text" and not value.strip()):
            raise ValueError("only text is read back, and blank text only from an attribute")
        if name == "#text":
            node.text = value
        else:
            node.set(_qualified(name[1:], ""), value)
        return
    if isinstance(value, list) and len(value) < 2:
        raise ValueError("a short list would not be read back as a list")
    for item in value if isinstance(value, list) else [value]:
        child = etree.SubElement(node, _qualified(name, f"{{{MODEL}}}"))
        if standard and name in EXPRESSIONS:
            child.set(XSI_TYPE, "bpmn:tFormalExpression")
        for inner, content in (item if isinstance(item, dict) else {"#text": item}).items():
            write_setting(child, inner, content, standard=standard and name != "extensionElements")


def _qualified(name: str, default: str) -> str:
    if name.startswith("{"):
        return name.removeprefix("{}")
    prefix, _, local = name.rpartition(":")
    if name == "xmlns" or (prefix and prefix not in PREFIXES):
        raise ValueError("not a name that the reader gives")
    return f"{{{PREFIXES[prefix]}}}{local}" if prefix else default + name


def zeebe_call(settings: dict[str, Any]) -> str | None:
    """Camunda 8 names a called process in an extension, where BPMN has `calledElement`."""
    found: Any = settings
    for name in ("extensionElements", "zeebe:calledElement", "@processId"):
        found = found.get(name) if isinstance(found, dict) else None
    return found if isinstance(found, str) and found else None
