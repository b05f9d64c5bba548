"""CSV, TSV and plain lines."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice

from cluster_label.files import limits
from cluster_label.files.grid import Grid
from cluster_label.files.headers import (
    HEADER_ROWS,
    QUESTION_CODE,
    Header,
    find_header,
    header_notes,
    is_figure,
)
from cluster_label.files.options import ReadOptions
from cluster_label.files.roles import Schema
from cluster_label.files.streams import TextFile
from cluster_label.files.table import Cells, Row, Table, filled

_SEPARATORS = ",\t;|，"
_ONE_COLUMN = "\ud800"  # A separator that no text holds.
_NO_DATA = (["\x1a"], ["```"])  # The end-of-file mark of DOS, and the fence around a pasted table.
_EXCEL_HINT = re.compile(r'"?sep=.\W*\n')


def delimited_table(
    table: Table, file: TextFile, schema: Schema, options: ReadOptions, *, is_csv: bool
) -> Table:
    """`table` with the file's rows. `is_csv` says that the file's name promises a table."""
    table, place = replace(table, has_cells=True), table.place
    csv.field_size_limit(max(csv.field_size_limit(), 2 * limits.RECORD_CHARACTERS))
    head = list(enumerate(io.StringIO(file.head), 1))
    if _EXCEL_HINT.match(file.head):
        del head[0]
    start = head[0][0] - 1 if head else 1

    def leading(separator: str) -> list[Cells]:
        return list(islice((row for row in _cells(file, head, separator, place) if row[1]), HEADER_ROWS))

    fits = {separator: _fit(leading(separator), separator, schema, is_csv) for separator in _SEPARATORS}
    separator = max(fits, key=fits.__getitem__) if any(fits.values()) else _ONE_COLUMN
    if (
        not any(fit and fit[0] for fit in fits.values())
        and find_header(leading(_ONE_COLUMN)[:1], schema).score
    ):
        separator = _ONE_COLUMN  # Below a lone 本文, commas are part of the text.
    rows = leading(separator)
    if separator == _ONE_COLUMN and not is_csv:
        rows = rows[:1]
    header = find_header(rows, schema)
    if separator == _ONE_COLUMN and not is_csv and not header.score:
        lines = _plain_lines(file, place, schema.main or "line")
        return replace(table, rows=lines, notes=("took each line for a record",))
    if len(header.cells) > limits.COLUMNS:
        raise limits.too_wide(place(header.line or 1))
    cells = _cells(file, islice(file.lines(place), start, None), separator, place)
    grid = Grid(header, schema, "line", options.keep_empty_rows)
    notes = header_notes(header, rows, "line") if rows else ()
    return replace(table, rows=grid.rows(cells), notes=notes, late_notes=grid.late_notes)


def _fit(rows: list[Cells], separator: str, schema: Schema, is_csv: bool) -> tuple[float, ...]:
    """How well a separator splits the rows into several columns. Empty if it does not.

    (2, 0.9, 5) is a header that names two roles, nine rows in ten as wide as it, and five columns.
    """
    header = find_header(rows, schema)
    width = len(header.cells)
    if width < 2:
        return ()
    widths = [len(cells) for line, cells in rows if line >= header.line and isinstance(cells, list)]
    regular = widths.count(width) / len(widths)
    if header.score > 1 or (header.score and (is_csv or regular > 0.5)):
        return header.score, regular, width
    # Prose has commas too, so a table that names no role must show itself by its shape.
    if is_csv:
        is_table = regular > 0.5 and (bool(header.line) or regular == 1)
    else:
        is_regular = bool(header.line) and regular == 1 and len(widths) > 2
        is_table = is_regular and (separator == "\t" or _differs_from_data(header, rows))
    return (0, regular, width) if is_table else ()


def _differs_from_data(header: Header, rows: list[Cells]) -> bool:
    """Whether some name is unlike its column: a code, above figures or choices, or far shorter than any."""
    data = [cells for line, cells in rows if line > header.line and isinstance(cells, list)]
    for name, cells in zip(header.cells, zip(*data, strict=False), strict=False):
        values = [cell.strip() for cell in cells if cell.strip()]
        if values and name not in values and not any(map(str.isdigit, name[:1])):
            are_choices = 2 * len(set(values)) <= len(values)
            are_longer = min(map(len, values)) > 2 * len(name)
            if QUESTION_CODE.match(name) or all(map(is_figure, values)) or are_choices or are_longer:
                return True
    return False


def _plain_lines(file: TextFile, place: Callable[[int], str], column: str) -> Iterator[Row]:
    for number, line in file.lines(place):
        if line.strip().strip("\x1a"):
            yield number, file.undecodable(line) or {column: line.removesuffix("\n")}


def _cells(
    file: TextFile, lines: Iterable[tuple[int, str]], separator: str, place: Callable[[int], str]
) -> Iterator[Cells]:
    """The rows, each with the number of its first line."""
    spelling: list[str] = []
    first = length = 0

    def feed() -> Iterator[str]:
        nonlocal first, length
        for number, line in lines:
            if not spelling:
                first, length = number, 0
            spelling.append(line)
            if (length := length + len(line)) > limits.RECORD_CHARACTERS:
                raise limits.too_long(place(first))
            yield line.replace("\0", "")  # Exports of fixed width pad with NULs.

    reader = csv.reader(feed(), delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        spelling.clear()
        cells: list[str] | str
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "end of data" in str(error):
                cells = (
                    "a quote opens here and is never closed, so the file is cut off or the rest is one cell"
                )
            elif len(spelling) > 1:
                cells = f"the quotes from here to line {first + len(spelling) - 1} do not pair up"
            else:
                cells = _literal_cells(spelling[0], separator)
        is_empty = isinstance(cells, list) and (not filled(cells) or cells in _NO_DATA)
        yield first, [] if is_empty else file.undecodable("".join(spelling)) or cells


def _literal_cells(line: str, separator: str) -> list[str]:
    """A line whose quotes are part of its text, as in: "Best" ramen in town."""
    cells = [cell.strip() for cell in line.split(separator)]
    return [cell[1:-1] if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell for cell in cells]
