"""The table as bars, in an SVG that needs no script, font or other file."""

from collections.abc import Iterator, Sequence
from html import escape

from benchmarks.peers.results import COLUMNS, Column, Row

_PANELS = [c for c in COLUMNS if c.field in ("median", "throughput", "writes", "locomo")]
_COLOURS = {"worklore": "#0b6bcb", "peer": "#7d8590", "unscoped": "#c9ced6"}
_MARGIN, _LABELS, _PANEL, _LONGEST, _LINE = 20, 200, 260, 200, 22


def draw(rows: Sequence[Row], caption: str) -> str:
    """Two panels across, so that the text stays legible in a page's column."""
    band = 56 + _LINE * len(rows)
    width, height = 2 * _MARGIN + _LABELS + 2 * _PANEL, 2 * band + 48
    shapes = [f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>']
    for number, column in enumerate(_PANELS):
        down, across = divmod(number, 2)
        left, top = _MARGIN + _LABELS + across * _PANEL, _MARGIN + down * band
        shapes += _panel(rows, column, left, top, labelled=not across)
    shapes.append(_text(_MARGIN, height - 16, caption, 'font-size="11" fill="#59636e"'))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" font-family="Helvetica, Arial, sans-serif" '
        'font-size="13" fill="#1f2328" role="img">\n<title>Worklore and its peers</title>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _panel(
    rows: Sequence[Row], column: Column, left: int, top: int, *, labelled: bool
) -> Iterator[str]:
    better = "lower" if column.field == "median" else "higher"
    yield _text(left, top + 10, column.title, 'font-weight="bold"')
    yield _text(left, top + 26, f"{better} is better", 'font-size="11" fill="#59636e"')
    greatest = max(column.value(row) or 0 for row in rows) or 1
    for number, row in enumerate(rows):
        y = top + 36 + number * _LINE
        weight = 'font-weight="bold"' if row.role == "worklore" else ""
        if labelled:
            yield _text(left - 10, y + 12, row.label, f'text-anchor="end" {weight}')
        if (value := column.value(row)) is not None:
            length, colour = _LONGEST * value / greatest, _COLOURS[row.role]
            yield f'<rect x="{left}" y="{y}" width="{length:.1f}" height="15" fill="{colour}"/>'
            yield _text(left + length + 6, y + 12, column.text(row), weight)


def _text(x: float, y: float, text: str, attributes: str) -> str:
    return f'<text x="{x:.1f}" y="{y}" {attributes}>{escape(text)}</text>'
