"""Rows of cells, from a CSV file or a sheet: which row is the header, and what each column is called."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from cluster_label.files import limits
from cluster_label.files.roles import Schema
from cluster_label.files.table import Row, unused_name

Cells = tuple[int, list[str] | str]
"""A line number, with the row's cells or else what is wrong with it."""

HEADER_ROWS = 30
"""The header is among this many leading rows that are not empty."""
# A sentence or a serial number is data. A survey's question is a header.
_DATA = re.compile(r"(?<!ください)(?<!下さい)(?<!か)。$|[!！]$|\w \w+ \w+\.$|^\d{1,3}$")


@dataclass(frozen=True)
class Header:
    line: int
    """The last line above the data."""
    cells: list[str]
    """Empty text for a column without a name."""
    score: int
    """How many roles it names."""


def filled(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def find_header(leading: Sequence[Cells], schema: Schema) -> Header:
    """The row that names most roles. Failing that, the first row that is wider than a title."""
    rows = [(line, cells) for line, cells in leading if isinstance(cells, list)]
    if not rows:
        return Header(0, [""], 0)
    widths = [filled(cells) for _, cells in rows]
    named = []
    for index, (line, cells) in enumerate(rows):
        score = schema.score(cells)
        # One familiar word may also be a title above a wider table, or a cell among the data.
        is_title = widths[index] == 1 and min(widths[index + 1 :], default=1) > 1
        is_data = max(widths[:index], default=0) >= max(widths[index], 2) or (
            widths[index] == 1 and index > 3
        )
        if score > 1 or (score and not is_title and not is_data):
            named.append((score, widths[index], -line, cells))
    if named:
        score, _, line, cells = max(named)
        return Header(-line, cells, score)
    index = next(index for index, width in enumerate(widths) if 2 * width > max(widths))
    if index + 1 < len(rows) and _names_groups(rows[index][1], rows[index + 1][1]):
        index += 1
    line, cells = rows[index]
    if any(_DATA.search(cell.strip()[-200:]) for cell in cells):
        return Header(0, [""] * len(cells), 0)
    return Header(line, cells, 0)


def _names_groups(upper: list[str], lower: list[str]) -> bool:
    """Whether the upper row has the gaps of merged cells, above a row of names."""
    has_gaps = bool(upper[0].strip()) and filled(upper) < filled(lower)
    return has_gaps and not any(_DATA.search(cell[-200:]) or cell[:1].isdigit() for cell in lower)


def header_notes(header: Header, leading: Sequence[Cells], unit: str) -> tuple[str, ...]:
    if not header.line:
        return ("found no header",)
    return (f"left out what stands above the header on {unit} {header.line}",) * (header.line > leading[0][0])


def named_rows(rows: Iterable[Cells], header: Header, *, ragged: bool) -> Iterator[Row]:
    """The rows below the header. One of another width has slipped, unless rows may be `ragged`."""
    names: dict[str, bool] = {}
    for position, cell in enumerate(header.cells, 1):
        names[unused_name(cell.strip() or f"column {position}", names)] = bool(cell.strip())
    unnamed = [name for name, is_named in names.items() if not is_named]
    width = len(names)
    least = max((position for position, is_named in enumerate(names.values(), 1) if is_named), default=1)
    for line, cells in rows:
        if line <= header.line:
            continue
        if isinstance(cells, str):
            yield line, cells
        elif len(cells) > limits.COLUMNS and filled(cells[limits.COLUMNS :]):
            yield line, limits.TOO_WIDE
        elif not ragged and len(cells) < least:
            yield (
                line,
                f"it has {len(cells)} of the header's {least} cells: it is cut off or lacks a separator",
            )
        elif not ragged and filled(cells[width:]):
            yield (
                line,
                f"it has {len(cells)} cells, the header {width}: put text that holds the separator in quotes",
            )
        elif width == 1 or [cells[0].lstrip("\ufeff"), *cells[1:]] != header.cells:  # Joined files repeat it.
            row = dict(zip(names, cells + [""] * (width - len(cells)), strict=False))
            for name in unnamed:
                if not row[name].strip():
                    del row[name]
            for position, cell in enumerate(cells[width:], width + 1):
                if cell.strip():
                    row[unused_name(f"column {position}", row)] = cell
            yield line, row
