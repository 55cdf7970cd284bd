"""CSV and xlsx: a header somewhere near the top, and one item for each row beneath it."""

import csv
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, BinaryIO

from worklore.readers import cells, items, limits, memories, streams
from worklore.readers.pieces import Options, Piece, TooLarge, Unreadable, shown

Row = tuple[str, Sequence[Any]]
"""A position, and the cells there."""

HEADER_WITHIN = 50
_SEPARATORS = ",;\t|"
_FENCE = "```"
"""It ends a table that was pasted from a chat or a Markdown page."""


class _NoHeader(Unreadable):
    pass


def read_csv(file: BinaryIO, options: Options) -> Iterator[Piece]:
    lines = streams.lines(file, options)
    head = list(islice(lines, HEADER_WITHIN))
    csv.field_size_limit(max(csv.field_size_limit(), limits.LINE_CHARACTERS))

    def fit(separator: str) -> tuple[int, int]:
        rows = (next(csv.reader([line], delimiter=separator), []) for line in head)
        return max((_as_header(row, options) for row in rows), default=(0, 0))

    return _table(_csv_rows(chain(head, lines), max(_SEPARATORS, key=fit)), options)


def _csv_rows(lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            if row != [_FENCE]:
                yield f"line {start}", row
            start = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(
            f'A quote is not closed, or text follows it ({error}). Inside quotes, write " as "".',
            f"line {start}",
        ) from None


def read_xlsx(file: BinaryIO, options: Options) -> Iterator[Piece]:
    import openpyxl  # slow to import, and most files are no workbooks

    streams.require_modest_zip(file, "Excel workbook (.xlsx)")
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles that it would not save
            book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        headless = []
        for sheet in sheets:
            try:
                yield from _table(_sheet_rows(sheet), options)
            except _NoHeader as error:
                headless.append(error)
                options.note(f"The sheet {shown(sheet.title)} has no text column: left out.")
                if len(headless) == len(sheets):
                    raise headless[0] from None
    except Unreadable:
        raise
    except Exception as error:  # zipfile, the XML parser and openpyxl each have their own
        message = f"The workbook is damaged ({type(error).__name__}). Save it again."
        raise Unreadable(message) from None


def _sheet_rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size, which would cut the sheet short
    for number, row in enumerate(sheet.iter_rows(), 1):
        position = f"sheet {sheet.title}, row {number}"
        if number > limits.SHEET_ROWS:
            raise TooLarge(f"A sheet has at most {limits.SHEET_ROWS:,} rows.", position)
        if failed := next((cell for cell in row if cell.data_type == "e"), None):
            raise Unreadable(f"A formula gives {shown(failed.value)}. Correct it.", position)
        yield position, [cell.value for cell in row]


def _names(row: Sequence[Any]) -> list[str]:
    return ["" if cells.blank(cell) else cells.text(cell) for cell in row]


def _as_header(row: Sequence[Any], options: Options) -> tuple[int, int]:
    """How well a row would do as the header: its known names, and then all of its names."""
    names = {items.folded(name) for name in _names(row) if 0 < len(name) < 200}
    known = names & {*items.KNOWN, *items.text_names(options)}
    return (len(known), len(names)) if known else (0, 0)


def _table(rows: Iterable[Row], options: Options) -> Iterator[Piece]:
    filled = (row for row in rows if not all(map(cells.blank, row[1])))
    head = list(islice(filled, HEADER_WITHIN))
    if not head:
        return
    # A title may look like a poor header, and a row of data never has more known names.
    fits = [_as_header(row, options)[0] for _, row in head]
    at = fits.index(max(fits))
    position, header = head[at][0], _names(head[at][1])
    names = Counter(filter(None, map(items.folded, header)))
    present = [name in names for name in items.text_names(options)]
    if not (all(present) if options.text_columns else any(present)):
        found = ", ".join(map(shown, filter(None, header[:8])))
        wanted = " and ".join(options.text_columns) or "text"
        raise _NoHeader(
            f"No column is named {wanted}; this row has {found}. Add a header, or name the column "
            "that holds the text (--text-column).",
            position,
        )
    for name, count in names.items():
        if count > 1:
            raise Unreadable(f"Two columns are named {shown(name)}. Rename one.", position)
    if at:
        options.note(f"The header is at {position}. What stands above it is left out.")
    of_mem0 = "memory" in names and names.keys() & {"userid", "agentid", "runid"}
    convert = memories.from_mem0 if of_mem0 else items.item
    for position, row in chain(head[at + 1 :], filled):
        if not all(map(cells.blank, row[len(header) :])):
            raise Unreadable(
                "It has more cells than the header. Name every column, and put quotes around "
                "text that holds the separator.",
                position,
            )
        if _names(row) != header:  # joined files repeat it
            named = enumerate(zip(header, row, strict=False), 1)
            values = {name or f"column {number}": cell for number, (name, cell) in named}
            yield convert(items.Record(values, position, options))
