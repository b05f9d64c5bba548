"""Workbooks of Excel 97 to 2003."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import xlrd

from cluster_label.errors import InputError
from cluster_label.files.sheets import Merge, Sheet, cell_text, refusing_damage

_NO_WORKBOOK = ("Can't find workbook", "Workbook is encrypted")


def xls_sheets(file: IO[bytes], name: str) -> list[Sheet]:
    file.seek(0)
    with refusing_damage(name):
        try:
            book = xlrd.open_workbook(
                file_contents=file.read(), formatting_info=True, ragged_rows=True, logfile=io.StringIO()
            )
        except xlrd.XLRDError as error:
            if not str(error).startswith(_NO_WORKBOOK):
                raise
            raise InputError(
                f"{name} is password-protected, or an Office file but no workbook. "
                "Save it as .xlsx or CSV, without a password."
            ) from error
    return [
        Sheet(sheet.name, _rows(book, sheet), sheet.nrows, partial(_merges, sheet))
        for sheet in book.sheets()
        if not sheet.visibility
    ]


def _merges(sheet: Any) -> list[Merge]:
    return [Merge(top + 1, end, column) for top, end, column, _ in sheet.merged_cells if end - top > 1]


def _rows(book: Any, sheet: Any) -> Iterator[list[str]]:
    for row in sheet.get_rows():
        cells = [_text(book, cell) for cell in row]
        while cells and not cells[-1]:
            cells.pop()
        yield cells


def _text(book: Any, cell: Any) -> str:
    value = cell.value
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(value, book.datemode)
        value = moment.time() if value < 1 else moment
    elif cell.ctype == xlrd.XL_CELL_BOOLEAN:
        value = bool(value)
    elif cell.ctype == xlrd.XL_CELL_ERROR:
        value = xlrd.error_text_from_code[value]
    number_format = book.format_map.get(book.xf_list[cell.xf_index].format_key)
    return cell_text(value, (number_format and number_format.format_str) or "")
