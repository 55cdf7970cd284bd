"""Markdown and plain text, a line at a time: one piece for each paragraph, under its headings."""

import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import BinaryIO, NamedTuple

from worklore.readers.pieces import Options, Piece
from worklore.readers.streams import lines

LONG = 2_000
"""Characters. A longer block is cut between lines, so that a part of it fits a prompt."""
_HEADING_CHARACTERS = 200
_FRONT_MATTER_LINES = 200

_HEADING = re.compile(r" {0,3}(#{1,6})[ \t]+(\S.*)")
_UNDERLINE = re.compile(r" {0,3}(?:(=){3,}|-{3,})")
_RULE = re.compile(r"[-*_= ]{3,}")
_FENCE = re.compile(r"\s*(`{3,}(?!.*`)|~{3,})")
_TABLE_RULE = re.compile(r"\|[-:| ]+")
_FIELD = re.compile(r"[\w-]+:( |$)")


class Line(NamedTuple):
    number: int
    text: str


class _Heading(NamedTuple):
    level: int
    line: Line


def read(file: BinaryIO, options: Options) -> Iterator[Piece]:
    for line, section, text in paragraphs(lines(file, options)):
        yield Piece(text, f"line {line}", section)


def paragraphs(text: Iterable[str]) -> Iterator[tuple[int, str | None, str]]:
    """Each one's first line, its headings, and its text. That starts with the headings, since a
    paragraph is recalled without its neighbours."""
    path: list[_Heading] = []
    bare = False  # nothing stands under the last heading yet
    numbered = (Line(number, line.rstrip()) for number, line in enumerate(text, 1))
    for block in chain(_blocks(_past_front_matter(numbered)), [_Heading(0, Line(0, ""))]):
        section = " > ".join(heading.line.text for heading in path) or None
        if isinstance(block, _Heading):
            if bare and section and block.level <= path[-1].level:
                yield path[-1].line.number, section, section
            path = [*(above for above in path if above.level < block.level), block]
            bare = True
        elif (body := "\n".join(line.text for line in block).strip()) and not _is_comment(body):
            bare = False
            yield block[0].number, section, f"{section}\n{body}" if section else body


def _is_comment(body: str) -> bool:
    return body.startswith("<!--") and body.find("-->") == len(body) - len("-->")


def _past_front_matter(numbered: Iterator[Line]) -> Iterator[Line]:
    head = list(islice(numbered, _FRONT_MATTER_LINES))
    texts = [line.text for line in head]
    if texts[:1] == ["---"] and "---" in texts[2:] and _FIELD.match(texts[1]):
        del head[: texts.index("---", 2) + 1]
    return chain(head, numbered)


def _blocks(numbered: Iterable[Line]) -> Iterator[_Heading | list[Line]]:
    block, fence = _Block(), ""
    for line in numbered:
        text = line.text
        if fence:
            if text.lstrip().startswith(fence) and not text.lstrip().strip(fence[0]):
                fence = ""
            yield from block.add(line)
        elif (found := _HEADING.fullmatch(text)) and len(found[2]) <= _HEADING_CHARACTERS:
            yield from block.end()
            title, _, closing = found[2].rpartition(" ")
            title = found[2] if closing.strip("#") or not title else title.rstrip()
            yield _Heading(len(found[1]), Line(line.number, title))
        elif (found := _UNDERLINE.fullmatch(text)) and (above := block.take_title()):
            yield _Heading(1 if found[1] else 2, above)
        elif not text and block.leads_in:
            continue
        elif not text or _RULE.fullmatch(text):
            yield from block.end()
        else:
            fence = found[1] if (found := _FENCE.match(text)) else ""
            yield from block.add(line)
    yield from block.end()


class _Block:
    """The lines of one paragraph, list, table or listing."""

    def __init__(self) -> None:
        self._lines: list[Line] = []
        self._size = 0
        self._header: list[str] | None = None
        """Set once the block has proved long: what each later cut repeats of a table."""

    @property
    def leads_in(self) -> bool:
        """It ends in a colon, so what follows belongs to it."""
        return bool(self._lines) and self._lines[-1].text.endswith((":", "\uff1a"))

    def take_title(self) -> Line | None:
        if len(self._lines) != 1 or self._size > _HEADING_CHARACTERS or self._header is not None:
            return None
        ((line,),) = self.end()
        return Line(line.number, line.text.strip())

    def add(self, line: Line) -> Iterator[list[Line]]:
        self._lines.append(line)
        self._size += len(line.text) + 1
        if self._header is None:
            if self._size > LONG:
                (held,) = self.end()
                table = len(held) > 1 and _TABLE_RULE.fullmatch(held[1].text)
                self._header = [line.text for line in held[:2]] if table else []
                for again in held[len(self._header) :]:
                    yield from self.add(again)
        # A line's own content picks it as a cut, about every LONG / 3 characters. Cutting by
        # length alone would move every later cut when one line is inserted.
        elif self._size > LONG or zlib.crc32(line.text.encode()) % (LONG // 3) < len(line.text):
            yield from self._cut()

    def end(self) -> Iterator[list[Line]]:
        yield from self._cut()
        self._header = None

    def _cut(self) -> Iterator[list[Line]]:
        held, self._lines, self._size = self._lines, [], 0
        if held:
            yield [*(Line(held[0].number, text) for text in self._header or ()), *held]
