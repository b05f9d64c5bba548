"""Excel workbooks. Cells are read as text, so a workbook gives the same records as its CSV."""

import datetime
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
        _check_size(file, name)
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        sheets = [
            _Sheet(sheet, name, schema) for sheet in workbook.worksheets if sheet.sheet_state == "visible"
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
    def __init__(self, sheet: Any, file_name: str, schema: Schema) -> None:
        self.title: str = sheet.title
        self._name = f"{file_name}, sheet {shown(sheet.title)}"
        self._declared_rows, self._row = sheet.max_row or limits.SHEET_ROWS, 0
        sheet.reset_dimensions()  # Some programs declare too few rows, and the rest would be lost.
        self._rest = self._cells(sheet, numbered(self._name, "row"))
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

    def _cells(self, sheet: Any, place: Callable[[int], str]) -> Iterator[Cells]:
        rows = sheet.iter_rows()
        while True:
            with _as_input_error(place(self._row + 1)):
                row = next(rows, None)
                if row is None:
                    return
                cells = [_text(cell) for cell in row[: limits.COLUMNS]]
            self._row += 1
            if self._row > limits.SHEET_ROWS:
                raise InputError(f"{self._name} has more than the limit of {limits.SHEET_ROWS:,} rows.")
            if any(cell.value is not None for cell in row[limits.COLUMNS :]):
                raise InputError(f"{place(self._row)}: {limits.TOO_WIDE}. Remove those that you do not need.")
            if sum(map(len, cells)) > limits.RECORD_CHARACTERS:
                raise limits.too_long(place(self._row))
            if filled(cells):
                yield self._row, cells


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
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


def _check_size(file: IO[bytes], name: str) -> None:
    with zipfile.ZipFile(file) as archive:
        parts = archive.infolist()  # Reading a part stops at its declared size, so the sizes can be trusted.
    if not any(part.filename.startswith("xl/") for part in parts):
        raise InputError(
            f"{name} is a zip file but no Excel workbook. Unpack it, or save it as .xlsx or CSV."
        )
    unpacked = sum(part.file_size for part in parts)
    limits.check_packing(name, file.seek(0, 2), unpacked, "save it as CSV")
    if unpacked > limits.WORKBOOK_BYTES:
        raise InputError(
            f"{name} unpacks to more than the limit of {limits.WORKBOOK_BYTES:,} bytes. Save it as CSV."
        )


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
