"""The topics as an Excel workbook: a sheet for the rows, one for the topics, and one for each table."""

import io
import json
import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import xlsxwriter

from cluster_label.errors import InputError
from cluster_label.files.table import unused_name
from cluster_label.topics.results import Topic, Topics
from cluster_label.topics.segments import SegmentTable
from cluster_label.topics.wording import segment_names, wording

MAX_ROWS, MAX_COLUMNS = 1_048_575, 16_384  # Excel's
_PLAIN_NUMBER = re.compile(
    r"-?(?:0|[1-9][0-9]{0,10})(?:\.[0-9]{0,5}[1-9])?"
)  # not 007, 1.50 or a card number
_NOT_IN_SHEET_NAME = re.compile(r"[][:*?/\\'\x00-\x1f\ud800-\udfff]")
_WIDEST_COLUMN, _ROWS_MEASURED = 60, 200


def workbook(topics: Topics, by: Sequence[str] = (), language: str | None = None) -> bytes:
    words, file = wording(topics, language), io.BytesIO()
    tables, (header, rows) = list(map(topics.by, by)), topics.rows()
    if len(rows) > MAX_ROWS or len(header) > MAX_COLUMNS:
        raise InputError(f"A sheet holds {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns. Write CSV instead.")
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheets = _Sheets(book)
        sheets.add(words["rows"], header, rows, numbers_in=_number_columns(rows))
        _add_topics(sheets, words["topics"], topics.clusters, words, topics.counts)
        for table in tables:
            _add_table(sheets, table, topics, words)
        if topics.proposed:
            _add_topics(sheets, words["proposed"], topics.proposed.clusters, words, {})
    return file.getvalue()


class _Share(float):
    mark = 0


class _Sheets:
    def __init__(self, book: Any) -> None:
        self._book, self._names = book, {"history"}  # Excel keeps that name for itself
        self._header = book.add_format({"bold": True, "bg_color": "#E4ECFA", "bottom": 1})
        self._text = book.add_format({"num_format": "@"})  # so that it stays text even when edited
        self._shares = {
            0: book.add_format({"num_format": "0.0%"}),
            1: book.add_format({"num_format": '"▲"0.0%', "bg_color": "#FBD9C4", "bold": True}),
            -1: book.add_format({"num_format": '"▼"0.0%', "bg_color": "#D3E2F7", "bold": True}),
        }

    def add(
        self, name: str, header: Sequence[str], rows: Sequence[Sequence[Any]], numbers_in: Iterable[int] = ()
    ) -> None:
        name = _NOT_IN_SHEET_NAME.sub(" ", name).strip()[:27] or "Sheet"
        name += unused_name(name.lower(), self._names)[len(name.lower()) :]
        self._names.add(name.lower())
        sheet, numbers = self._book.add_worksheet(name), set(numbers_in)
        for column, title in enumerate(header):
            _write_text(sheet, 0, column, title, self._header)
            cells = [title, *(row[column] for row in rows[:_ROWS_MEASURED] if column < len(row))]
            width = max(
                len(cell.encode("utf-8", "replace")) if isinstance(cell, str) else 6 for cell in cells
            )
            sheet.set_column(column, column, min(width * 0.8 + 4, _WIDEST_COLUMN))
        for line, row in enumerate(rows, 1):
            for column, cell in enumerate(row):
                if cell is None or cell == "" or (isinstance(cell, float) and not math.isfinite(cell)):
                    continue
                if isinstance(cell, _Share):
                    sheet.write_number(line, column, cell, self._shares[cell.mark])
                elif column in numbers or (type(cell) in (int, float) and abs(cell) < 1e15):
                    sheet.write_number(line, column, float(cell))
                else:
                    _write_text(sheet, line, column, cell, self._text)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(header) - 1)


def _write_text(sheet: Any, line: int, column: int, cell: Any, style: Any) -> None:
    """Never a formula, a link or a date."""
    text = json.dumps(cell, ensure_ascii=False, default=str) if isinstance(cell, dict | list) else str(cell)
    text = text.encode(errors="replace").decode()
    if text.startswith("<r>"):  # XlsxWriter would take it for its own markup
        sheet.write_rich_string(line, column, text[:1], style, text[1:32_000], style)
    else:
        sheet.write_string(line, column, text, style)


def _number_columns(rows: list[list[Any]]) -> list[int]:
    """The file's columns that hold only numbers which Excel would show as they are written."""
    return [
        column
        for column in range(len(rows[0]) - 4 if rows else 0)
        if all(row[column] in (None, "") or _PLAIN_NUMBER.fullmatch(str(row[column])) for row in rows)
    ]


def _add_topics(
    sheets: _Sheets, name: str, topics: list[Topic], words: dict[str, str], counts: dict[str, int]
) -> None:
    keys = ("topic", "theme", "count", "share", "second", "concordance", "near_copies", "keywords")
    rows: list[list[Any]] = [
        [
            *(topic.label, topic.theme, len(topic.positions), _Share(topic.share)),
            *(len(topic.second_documents), _Share(topic.concordance), "✓" * topic.near_copies),
            ", ".join(topic.keywords),
            *(example.text for example in topic.typical),
        ]
        for topic in topics
    ]
    if counts:
        share = _Share(counts["ungrouped"] / max(counts["answers"], 1))
        rows.append([f"({words['ungrouped']})", None, counts["ungrouped"], share])
        rows += [[f"({words[key]})", None, counts[key]] for key in ("non_answers", "blank")]
    sheets.add(name, [*map(words.__getitem__, keys), *(f"{words['typical']} {n}" for n in (1, 2, 3))], rows)


def _add_table(sheets: _Sheets, table: SegmentTable, topics: Topics, words: dict[str, str]) -> None:
    names = segment_names(table.segments, words)
    lines = [
        (line.label, topic.theme, line) for line, topic in zip(table.topics, topics.clusters, strict=True)
    ]
    rows: list[list[Any]] = []
    for label, theme, line in [*lines, (f"({words['ungrouped']})", "", table.ungrouped)]:
        shares = list(map(_Share, line.shares))
        for share, mark in zip(shares, line.marks, strict=True):
            share.mark = mark
        rows.append([label, theme, *line.counts, *shares])
    rows.append([f"({words['answers']})", None, *table.sizes])
    header = [words["topic"], words["theme"], *names, *(f"{name} %" for name in names)]
    sheets.add(words["by"].format(table.column), header, rows)
