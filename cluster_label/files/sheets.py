"""A workbook's sheets as tables. Cells are read as text, so a workbook gives the same records as its CSV."""

import datetime
import re
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple

from cluster_label.errors import InputError
from cluster_label.files import limits, values
from cluster_label.files.grid import Grid
from cluster_label.files.headers import HEADER_ROWS, find_header, header_notes
from cluster_label.files.options import ReadOptions
from cluster_label.files.roles import Schema
from cluster_label.files.table import Cells, Table, filled, listed, numbered, shown

_PADDED = re.compile(r"0+(-0+)*")


class Merge(NamedTuple):
    """Cells merged downwards. Rows count from 1, and columns from 0."""

    first_row: int
    last_row: int
    column: int


@dataclass
class Sheet:
    """What the reader of a file format gives."""

    title: str
    rows: Iterator[list[str]]
    """Every row from the first, each up to its last value."""
    height: int
    """For the progress bar only."""
    merges: Callable[[], Iterable[Merge]]


def sheet_tables(
    sheets: list[Sheet], name: str, packed: int, schema: Schema, options: ReadOptions
) -> Iterator[Table]:
    """Every sheet whose header fills the needed roles. Failing that, the likeliest one and its like."""
    readers = [reader for sheet in sheets if (reader := _SheetReader(sheet, name, packed, schema)).leading]
    if not readers:
        yield Table(name, iter(()), numbered(name, "row"), lambda: 1.0)
        return
    best = max(readers, key=lambda reader: (reader.is_usable, reader.header.score, len(reader.leading)))
    # A sheet of notes or codes may well have one column called 内容 or 名称.
    chosen = [
        reader
        for reader in readers
        if reader is best
        or (reader.is_usable and reader.header.score >= min(best.header.score, 2))
        or (best.header.line and reader.header.cells == best.header.cells)
    ]
    others = [reader.sheet.title for reader in readers if reader not in chosen]
    notes = (f"left out the sheets {listed(others)}",) if others else ()
    for index, reader in enumerate(chosen):
        yield reader.table(index, len(chosen), notes if index == 0 else (), options)


class _SheetReader:
    def __init__(self, sheet: Sheet, file_name: str, packed: int, schema: Schema) -> None:
        self.sheet, self._schema, self._row = sheet, schema, 0
        self._name = f"{file_name}, sheet {shown(sheet.title)}"
        self._place = numbered(self._name, "row")
        self._rest = self._cells(packed)
        self._read: list[Cells] = []
        self.leading: list[Cells] = []
        while len(self.leading) < HEADER_ROWS and (row := next(self._rest, None)):
            self._read.append(row)
            if row[1]:
                self.leading.append(row)
        self.header = find_header(self.leading, schema)
        self.is_usable = schema.is_served_by(self.header.cells)

    def table(self, index: int, count: int, notes: tuple[str, ...], options: ReadOptions) -> Table:
        grid = Grid(self.header, self._schema, "row", options.keep_empty_rows)
        with refusing_damage(self._name):
            merged = _MergedCells(
                merge for merge in self.sheet.merges() if merge.first_row > self.header.line
            )
        return Table(
            self._name,
            grid.rows(chain(self._read, self._rest), merged.completed),
            self._place,
            lambda: (index + min(self._row / self.sheet.height, 1)) / count,
            has_cells=True,
            notes=header_notes(self.header, self.leading, "row") + notes,
            late_notes=grid.late_notes,
        )

    def _cells(self, packed: int) -> Iterator[Cells]:
        unpacked = 0
        while True:
            with refusing_damage(self._name):
                first_empty = self._row + 1
                while (cells := next(self.sheet.rows, None)) == [] and self._row <= limits.SHEET_ROWS:
                    self._row += 1
            if cells is None:
                return
            self._row += 1
            if self._row > limits.SHEET_ROWS:
                raise InputError(f"{self._name} has more than the limit of {limits.SHEET_ROWS:,} rows.")
            if len(cells) > limits.COLUMNS:
                raise limits.too_wide(self._place(self._row))
            if (length := sum(map(len, cells))) > limits.RECORD_CHARACTERS:
                raise limits.too_long(self._place(self._row))
            # A workbook stores a repeated text once, and gaps not at all, so it unpacks again here.
            unpacked += length + len(cells)
            limits.check_packing(self._name, packed, unpacked, "save it as CSV")
            yield from ((row, []) for row in range(first_empty, self._row))
            yield self._row, cells if filled(cells) else []


class _MergedCells:
    """A merged cell has its value in its top row only. Every record that it spans gets it."""

    def __init__(self, merges: Iterable[Merge]) -> None:
        self._ahead = deque(sorted(merges))
        self._open: dict[int, tuple[int, str]] = {}
        """By column: the last row, and the value."""

    def completed(self, row: Cells) -> Cells:
        number, cells = row
        if isinstance(cells, str):
            return row
        while self._ahead and self._ahead[0].first_row <= number:
            first, last, column = self._ahead.popleft()
            if first == number and column < len(cells):
                self._open[column] = last, cells[column]
        self._open = {column: held for column, held in self._open.items() if held[0] >= number}
        for column, (_, value) in self._open.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = cells[column] or value
        return number, cells


def cell_text(value: Any, number_format: str) -> str:
    if isinstance(value, str):
        return str(values.clean(re.sub(r"\r\n?", "\n", value)))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    spelling = values.text(value)
    pattern = number_format.replace("\\", "").rpartition(";")[2]  # Excel's own for 郵便番号 is [<=999]000;…
    if not (spelling.isdigit() and _PADDED.fullmatch(pattern)):
        return spelling
    # The number 7 shown as 007 is the id 007, and 600001 shown as 060-0001 is a postal code.
    digits = list(spelling.zfill(pattern.count("0")))
    shown_digits = [digits.pop() if mark == "0" else mark for mark in reversed(pattern)]
    return "".join(digits + shown_digits[::-1])


@contextmanager
def refusing_damage(place: str) -> Iterator[None]:
    """The libraries report damage with errors of any class, and warn about styles that do not matter here."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{place}: the workbook is cut off or damaged ({shown(error)}). Save it again from Excel."
        ) from error
