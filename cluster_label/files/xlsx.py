"""Workbooks of Excel 2007 and later, row by row."""

import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from typing import IO, Any

import openpyxl
from openpyxl.utils.cell import column_index_from_string
from openpyxl.utils.datetime import from_excel
from openpyxl.utils.escape import unescape

from cluster_label.errors import InputError
from cluster_label.files import limits
from cluster_label.files.sheets import Merge, Sheet, cell_text, refusing_damage

# The built-in formats of East Asian editions, such as 2024年4月1日 and R6.4.1, which openpyxl does not know.
_ASIAN_DATE_FORMATS = {*range(27, 37), *range(50, 59)}
_ERA_FORMAT = re.compile(r"(\[[^]]*\])*g+e")  # ggge"年" has none of the letters that openpyxl looks for.
_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]+(\d+)""")
_BLOCK = 1 << 20
_LONGEST_TAG = 100


@contextmanager
def xlsx_sheets(file: IO[bytes], name: str) -> Iterator[list[Sheet]]:
    with refusing_damage(name):
        _check_size(file, name)
        workbook = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
    with closing(workbook):
        yield [
            Sheet(sheet.title, _rows(sheet), sheet.max_row or limits.SHEET_ROWS, partial(_merges, sheet))
            for sheet in workbook.worksheets
            if sheet.sheet_state == "visible"
        ]


def _rows(sheet: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # Some programs declare too few rows, and the rest would be lost.
    for row in sheet.iter_rows():
        used = {position: cell for position, cell in enumerate(row) if cell.value is not None}
        yield [_text(used[at]) if at in used else "" for at in range(max(used, default=-1) + 1)]


def _text(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        return cell_text(unescape(value), "")
    is_date = cell.style_array.numFmtId in _ASIAN_DATE_FORMATS or _ERA_FORMAT.match(cell.number_format)
    if is_date and type(value) in (int, float):
        value = from_excel(value, cell.parent.parent.epoch)
    return cell_text(value, cell.number_format)


def _merges(sheet: Any) -> set[Merge]:
    """They are listed after the rows, and openpyxl gives them only with the whole sheet in memory."""
    merges, text = set(), b""
    with sheet._get_source() as xml:
        while block := xml.read(_BLOCK):
            text = text[-_LONGEST_TAG:] + block
            for column, first, last in _MERGE.findall(text) if b"mergeCell" in text else ():
                if int(last) > int(first):
                    merges.add(Merge(int(first), int(last), column_index_from_string(column.decode()) - 1))
    return merges


def _check_size(file: IO[bytes], name: str) -> None:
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
