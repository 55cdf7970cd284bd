"""The lines of an export: a header, the nodes, the links, and a manifest of them all."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Annotated, Any, BinaryIO, NamedTuple

import msgspec
from msgspec import Meta

from worklore.core.errors import InvalidInput, LimitExceeded

VERSION = 1
LINE_BYTES = 64_000_000

Name = Annotated[str, Meta(pattern=r"^[A-Za-z][A-Za-z0-9_]{0,63}\Z")]
Number = Annotated[int, Meta(ge=0, lt=2**53)]
_Scalar = str | bool | float | Annotated[int, Meta(ge=-(2**63), le=2**63 - 1)]
Properties = dict[str, Any]


class _Record(msgspec.Struct, tag_field="record", omit_defaults=True, forbid_unknown_fields=True):
    pass


class Header(_Record, tag="header", rename="camel"):
    version: int
    organization: str
    slug: str
    exported_at: str
    embedder: str
    migrations: list[str]


class Node(_Record, tag="node"):
    number: Number
    labels: Annotated[list[Name], Meta(min_length=1, max_length=8)]
    properties: Properties
    binary: dict[Name, bytes] = {}
    """The properties that are bytes, which JSON spells in base64."""


class Link(_Record, tag="link"):
    type: Name
    source: Number
    target: Number | str
    """A node's number, or the id of something that belongs to the platform."""
    properties: Properties = {}


class Manifest(_Record, tag="manifest"):
    counts: dict[str, int]
    sha256: str
    """Of every line before this one, each ending in one line feed."""


class Line(NamedTuple):
    number: int
    record: Header | Node | Link


class _Versioned(msgspec.Struct):
    version: int


_DECODE = msgspec.json.Decoder(Header | Node | Link | Manifest).decode
_ENCODE = msgspec.json.Encoder(order="deterministic").encode
_STORABLE = dict[Name, _Scalar | list[_Scalar]]


def fault(line: int, cause: str) -> InvalidInput:
    return InvalidInput(f"{cause} Nothing was imported.", field=f"line {line}", line=line)


def write(out: BinaryIO, header: Header, records: Iterable[Node | Link]) -> Manifest:
    checksum, counts = hashlib.sha256(), Counter[str]()

    def put(record: _Record) -> None:
        line = _ENCODE(record) + b"\n"
        checksum.update(line)
        out.write(line)

    put(header)
    for record in records:
        counts.update(_kinds(record))
        put(record)
    manifest = Manifest(dict(counts), checksum.hexdigest())
    put(manifest)
    return manifest


def read(file: BinaryIO) -> Iterator[Line]:
    """The header, and then the rest. They are sound only if this ends without an error."""
    checksum, counts, number, begun = hashlib.sha256(), Counter[str](), 0, False
    lines = _lines(file)
    for number, text in lines:
        if not begun:
            _require_version(number, text)
        record = _parse(number, text)
        if isinstance(record, Header) == begun:
            raise fault(number, "An export has one header, on its first line.")
        begun = True
        if isinstance(record, Manifest):
            if record != Manifest(dict(counts), checksum.hexdigest()):
                raise fault(
                    number,
                    "The lines above do not match this manifest, so the file was changed or "
                    "damaged after it was exported. Copy or export it again.",
                )
            for later, _ in lines:
                raise fault(later, "This follows the manifest. Import one export at a time.")
            return
        checksum.update(text + b"\n")
        if not isinstance(record, Header):
            counts.update(_kinds(record))
        yield Line(number, record)
    raise fault(
        max(number, 1), "The file ends without its manifest, so it was cut short. Copy it again."
    )


def _kinds(record: Node | Link) -> list[str]:
    return record.labels if isinstance(record, Node) else [record.type]


def _lines(file: BinaryIO) -> Iterator[tuple[int, bytes]]:
    for number, line in enumerate(iter(partial(file.readline, LINE_BYTES + 1), b""), 1):
        if len(line) > LINE_BYTES:
            raise LimitExceeded(
                f"This is over {LINE_BYTES:,} bytes long, which no line of an export is.",
                field=f"line {number}",
            )
        if text := line.removeprefix(b"\xef\xbb\xbf").strip():
            yield number, text


def _require_version(number: int, text: bytes) -> None:
    try:
        version = msgspec.json.decode(text, type=_Versioned).version
    except (ValueError, RecursionError):
        raise fault(
            number,
            "This is not the header of an export. Give the file as `worklore export` wrote it: "
            "JSON Lines in UTF-8, not compressed or reformatted.",
        ) from None
    if version != VERSION:
        raise fault(
            number,
            f"The file has format version {version}, and this Worklore reads version {VERSION}. "
            "Upgrade Worklore.",
        )


def _parse(number: int, text: bytes) -> Header | Node | Link | Manifest:
    try:
        record: Header | Node | Link | Manifest = _DECODE(text)
        if isinstance(record, Node | Link):
            msgspec.convert(record.properties, _STORABLE)
            for name, value in record.properties.items():
                if isinstance(value, list) and len(set(map(type, value))) > 1:
                    raise ValueError(f"the list `{name}` mixes types")
    except (ValueError, RecursionError) as error:
        raise fault(number, f"This is no record of an export: {error}.") from None
    return record
