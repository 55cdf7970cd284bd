"""Which reader a file gets."""

from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import BinaryIO

from worklore.readers import documents, prose, records, tables
from worklore.readers.pieces import Options, Piece, Unreadable

FORMATS: dict[str, Callable[[BinaryIO, Options], Iterator[Piece]]] = {
    **dict.fromkeys(("md", "markdown", "txt"), prose.read),
    "pdf": documents.read_pdf,
    "docx": documents.read_word,
    **dict.fromkeys(("html", "htm"), documents.read_html),
    **dict.fromkeys(("csv", "tsv"), tables.read_csv),
    "xlsx": tables.read_xlsx,
    **dict.fromkeys(("json", "jsonl", "ndjson"), records.read),
}


def format_of(name: str) -> str:
    return PurePath(name).suffix.removeprefix(".").lower()


def read(name: str, file: BinaryIO, options: Options) -> Iterator[Piece]:
    format = (options.format or format_of(name)).lower().removeprefix(".")
    if format not in FORMATS:
        raise Unreadable(
            f"Its format is unknown. Save it as one of {', '.join(FORMATS)}, or name which of "
            "those it is (--format)."
        )
    return FORMATS[format](file, options)
