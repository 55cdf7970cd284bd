"""PDF, Word and HTML, by way of MarkItDown's Markdown.

Its converters are called directly, on bytes. They follow no link, unlike its front door.
"""

from bisect import bisect_left
from collections.abc import Iterator
from io import BytesIO
from typing import BinaryIO

from worklore.readers import limits, streams
from worklore.readers.pieces import Options, Piece, TooLarge, Unreadable
from worklore.readers.prose import paragraphs


def read_pdf(file: BinaryIO, options: Options) -> Iterator[Piece]:
    streams.require_size(file, limits.DOCUMENT_BYTES)
    markdown = _convert("PdfConverter", file, "PDF")
    if not markdown.strip():
        raise Unreadable("It holds no text, as a scan does. Run it through OCR first.")
    return _pieces(markdown)


def read_word(file: BinaryIO, options: Options) -> Iterator[Piece]:
    streams.require_modest_zip(file, "Word document (.docx)")
    return _pieces(_convert("DocxConverter", file, "Word document"))


def read_html(file: BinaryIO, options: Options) -> Iterator[Piece]:
    streams.require_size(file, limits.HTML_BYTES)
    text = "".join(chunk for _, chunk in streams.chunks(file, options, limits.HTML_BYTES))
    return _pieces(_convert("HtmlConverter", BytesIO(text.encode()), "web page"))


def _convert(converter: str, file: BinaryIO, what: str) -> str:
    missing = Unreadable(f"Reading a {what} needs an extra: pip install 'worklore[documents]'")
    try:
        import markitdown.converters
    except ImportError:
        raise missing from None
    try:
        converted = getattr(markitdown.converters, converter)().convert(
            file,
            markitdown.StreamInfo(charset="utf-8"),
            strict=True,
            escape_asterisks=False,
            escape_underscores=False,
            table_infer_header=True,
            strip=["img"],
        )
    except markitdown.MissingDependencyException:
        raise missing from None
    except (markitdown.ResourceLimitExceeded, RecursionError):
        raise TooLarge(f"This {what} is too long or too deeply nested. Split it.") from None
    except Exception as error:  # each of the parsers beneath has errors of its own
        raise Unreadable(
            f"This is no {what}, or it is damaged or has a password ({type(error).__name__}). "
            "Save it again, without one."
        ) from None
    return str(converted.markdown).replace("\0", "")


def _pieces(markdown: str) -> Iterator[Piece]:
    lines: list[str] = []
    page_ends = []
    for page in markdown.split("\f"):
        lines += [*page.split("\n"), ""]
        page_ends.append(len(lines))
    for count, (line, section, text) in enumerate(paragraphs(lines), 1):
        page_number = bisect_left(page_ends, line) + 1
        yield Piece(text, f"page {page_number}" if page_ends[1:] else f"paragraph {count}", section)
