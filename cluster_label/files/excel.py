"""Excel workbooks. Cells are read as text, so a workbook gives the same records as its CSV."""

import datetime
import os
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from itertools import chain, islice
from typing import IO, Any

import openpyxl
from openpyxl.utils.escape import unescape

from cluster_label.errors import InputError
from cluster_label.files import limits, values
from cluster_label.files.grid import HEADER_ROWS, Cells, filled, find_header, header_notes, named_rows
from cluster_label.files.roles import Schema
from cluster_label.files.table import Table, listed, numbered, shown


def excel_tables(file: IO[bytes], name: str, schema: Schema) -> Iterator[Table]:
    """Every visible sheet whose header fills the needed roles. Failing that, the likeliest one."""
    with _as_input_error(name):
        packed = _checked_size(file, name)
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        sheets = [
            _Sheet(sheet, name, packed, schema)
            for sheet in workbook.worksheets
            if sheet.sheet_state == "visible"
        ]
        sheets = [sheet for sheet in sheets if sheet.leading]
        if not sheets:
            yield Table(name, iter(()), numbered(name, "row"), lambda: 1.0)
            return
        best = max(sheets, key=lambda sheet: (sheet.is_usable, sheet.header.score, len(sheet.leading)))
        # A sheet of notes or codes may well have one column called 内容 or 名称.
        chosen = [
            s for s in sheets if s is best or (s.is_usable and s.header.score >= min(best.header.score, 2))
        ]
        others = [sheet.title for sheet in sheets if sheet not in chosen]
        notes = (f"left out the sheets {listed(others)}",) if others else ()
        for index, sheet in enumerate(chosen):
            yield sheet.table(index, len(chosen), notes if index == 0 else ())


class _Sheet:
    def __init__(self, sheet: Any, file_name: str, packed: int, schema: Schema) -> None:
        self.title: str = sheet.title
        self._name = f"{file_name}, sheet {shown(sheet.title)}"
        self._declared_rows, self._row = sheet.max_row or limits.SHEET_ROWS, 0
        sheet.reset_dimensions()  # Some programs declare too few rows, and the rest would be lost.
        self._rest = self._cells(sheet, packed, numbered(self._name, "row"))
        self.leading = list(islice(self._rest, HEADER_ROWS))
        self.header = find_header(self.leading, schema)
        self.is_usable = schema.is_served_by(self.header.cells)

    def table(self, index: int, count: int, notes: tuple[str, ...]) -> Table:
        return Table(
            self._name,
            named_rows(chain(self.leading, self._rest), self.header, ragged=True),
            numbered(self._name, "row"),
            lambda: (index + min(self._row / self._declared_rows, 1)) / count,
            has_cells=True,
            notes=header_notes(self.header, self.leading, "row") + notes,
        )

    def _present_rows(self, sheet: Any) -> Iterator[tuple[Any, ...]]:
        for self._row, row in enumerate(sheet.iter_rows(), 1):
            if self._row > limits.SHEET_ROWS:
                raise InputError(f"{self._name} has more than the limit of {limits.SHEET_ROWS:,} rows.")
            if row:
                yield row

    def _cells(self, sheet: Any, packed: int, place: Callable[[int], str]) -> Iterator[Cells]:
        rows, unpacked = self._present_rows(sheet), 0
        while True:
            with _as_input_error(self._name):
                if (row := next(rows, None)) is None:
                    return
                used = {position: cell for position, cell in enumerate(row) if cell.value is not None}
                width = max(used, default=-1) + 1
                if width > limits.COLUMNS:
                    raise limits.too_wide(place(self._row))
                length = sum(len(str(cell.value)) for cell in used.values())
                if length > limits.RECORD_CHARACTERS:
                    raise limits.too_long(place(self._row))
                # A workbook stores a repeated text once, and gaps not at all, so it unpacks again here.
                unpacked += length + len(row)
                limits.check_packing(self._name, packed, unpacked, "save it as CSV")
                cells = [_text(used[position]) if position in used else "" for position in range(width)]
            if filled(cells):
                yield self._row, cells


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return str(values.clean(re.sub(r"\r\n?", "\n", unescape(value))))
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    spelling = values.text(value)
    # The number 7 shown as 007 is the id 007.
    return (
        spelling.zfill(len(cell.number_format))
        if spelling.isdigit() and not cell.number_format.strip("0")
        else spelling
    )


def _checked_size(file: IO[bytes], name: str) -> int:
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()  # Reading a part stops at its declared size, so the sizes can be trusted.
    if not any(part.filename.startswith("xl/") for part in parts):
        raise InputError(
            f"{name} is a zip file but no Excel workbook. Unpack it, or save it as .xlsx or CSV."
        )
    packed, unpacked = file.seek(0, os.SEEK_END), sum(part.file_size for part in parts)
    limits.check_packing(name, packed, unpacked, "save it as CSV", limits.WORKBOOK_ALLOWANCE)
    if unpacked > limits.WORKBOOK_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes. Save it as CSV."
        )
    return packed


@contextmanager
def _as_input_error(place: str) -> Iterator[None]:
    """openpyxl reports damage with errors of any class, and warns about styles that do not matter here."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except InputError:
        raise
    except Exception as error:
        raise InputError(
            f"{place}: the workbook is cut off or damaged ({shown(error)}). Save it again from Excel."
        ) from error
