"""Opening bytes as text or as a zip, within the limits."""

import io
import zipfile
from collections.abc import Iterator
from typing import BinaryIO

from worklore.readers import limits
from worklore.readers.pieces import Options, TooLarge, Unreadable, shown


def chunks(file: BinaryIO, options: Options, size: int) -> Iterator[tuple[int, str]]:
    """Each line with its number. One of more than `size` characters comes in several chunks."""
    encoding = options.encoding or "utf-8"
    try:
        text = io.TextIOWrapper(file, encoding)
    except (LookupError, ValueError):
        raise Unreadable(f"No encoding is named {shown(encoding)}. Try cp1252.") from None
    number = 1
    try:
        while chunk := text.readline(size):
            if "\0" in chunk:
                raise Unreadable(
                    "It holds a NUL character. Remove that, or name the encoding if it is utf-16.",
                    f"line {number}",
                )
            yield number, chunk.removeprefix("\ufeff")
            number += chunk.endswith("\n")
    except UnicodeError as error:
        if isinstance(error, UnicodeDecodeError):
            number += error.object.count(b"\n", 0, error.start)
        raise Unreadable(
            f"This is not {encoding} text. Save it as UTF-8, or name its encoding, such as "
            "cp1252 or utf-16.",
            f"line {number}",
        ) from None
    finally:
        if not file.closed:
            text.detach()  # the file is its opener's to close


def lines(file: BinaryIO, options: Options) -> Iterator[str]:
    for number, line in chunks(file, options, limits.LINE_CHARACTERS + 1):
        if len(line) > limits.LINE_CHARACTERS:
            message = f"The line has more than {limits.LINE_CHARACTERS:,} characters. Break it up."
            raise TooLarge(message, f"line {number}")
        yield line


def require_size(file: BinaryIO, most: int) -> None:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    if size > most:
        raise TooLarge(f"It has {size:,} bytes, and this format's limit is {most:,}. Split it.")


def require_modest_zip(file: BinaryIO, what: str) -> None:
    """`zipfile` never yields more than a member's stated size, so the stated sizes are enough."""
    require_size(file, limits.DOCUMENT_BYTES)
    try:
        with zipfile.ZipFile(file) as archive:
            members = archive.infolist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise Unreadable(
            f"This is no {what}, or it is damaged or has a password. Save it again, without one."
        ) from None
    packed = file.seek(0, io.SEEK_END)
    file.seek(0)
    most = min(limits.UNZIPPED_BYTES, max(packed * limits.UNZIPPED_RATIO, 10_000_000))
    if len(members) > limits.ZIP_MEMBERS or sum(member.file_size for member in members) > most:
        raise TooLarge(
            f"It unpacks to more than {most:,} bytes or {limits.ZIP_MEMBERS:,} files. Split it."
        )
