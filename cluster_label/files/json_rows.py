"""JSON Lines, JSON arrays and indented JSON, one record at a time."""

import json
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from typing import Any

import orjson

from cluster_label.files import limits, values
from cluster_label.files.roles import Schema
from cluster_label.files.streams import TextFile
from cluster_label.files.table import BadRow, Row, shown

LOOKS_LIKE_JSON = re.compile(r'\s*(\{\s*"|\[\s*[{"])')
# An array, or an object whose first line neither closes it nor is followed by the next record.
_SPANS_LINES = re.compile(r"\s*(\[|\{(?![^\n]*\}[^\S\n]*$)(?![^\n]*\n\s*^\{))", re.MULTILINE)
_SPACE = re.compile(r"[\s\ufeff]*")
# Takes what the strict parser does not: NaN, lone surrogates, raw tabs, and integers of any size.
_LENIENT = json.JSONDecoder(
    strict=False, parse_int=lambda digits: int(digits) if len(digits) < 21 else digits
)


def json_rows(file: TextFile, place: Callable[[int], str], schema: Schema) -> Iterator[Row]:
    rows = _Values(file, place).rows(schema) if _SPANS_LINES.match(file.head) else _lines(file, place)
    first = list(islice(rows, 2))
    if len(first) == 1 and (records := _wrapped(first[0][1], schema)):
        return ((first[0][0], record) for record in records)
    return chain(first, rows)


def _wrapped(row: dict[str, Any] | str, schema: Schema) -> list[dict[str, Any]]:
    """The records in a file such as {"count": 2, "items": [{...}, {...}]}."""
    if isinstance(row, str):
        return []
    lists = [
        value
        for value in row.values()
        if isinstance(value, list) and value and all(isinstance(item, dict) for item in value)
    ]
    return lists[0] if len(lists) == 1 and schema.score(lists[0][0]) > schema.score(row) else []


def _lines(file: TextFile, place: Callable[[int], str]) -> Iterator[Row]:
    for number, line in file.lines(place):
        try:
            row = orjson.loads(line)
        except orjson.JSONDecodeError:
            row = None
        if type(row) is dict and values.is_clean(row.values()):
            yield number, row
        elif line := line.strip().strip("\ufeff\x1a"):
            yield number, file.undecodable(line) or _unusual_line(line)


def _unusual_line(line: str) -> dict[str, Any] | str:
    try:
        return _record(_LENIENT.decode(line))
    except json.JSONDecodeError as error:
        return _syntax_fault(error)
    except RecursionError:
        return limits.TOO_DEEP


def _syntax_fault(error: json.JSONDecodeError) -> str:
    if error.msg.startswith("Unterminated") or not error.doc[error.pos :].strip():
        return "the JSON is cut off"
    near = shown(error.doc[error.pos : error.pos + 20]).strip()
    return f"it is not valid JSON ({error.msg.removesuffix(' at')} at: {near})"


def _record(value: Any) -> dict[str, Any] | str:
    if not isinstance(value, dict):
        return "it is not a JSON object"
    try:
        return dict(values.clean(value))
    except BadRow as fault:
        return str(fault)


class _Values:
    """Reads values that may span lines through a window that slides over the file."""

    def __init__(self, file: TextFile, place: Callable[[int], str]) -> None:
        self._file, self._place, self._stream = file, place, file.open()
        self._window, self._at, self._line = "", 0, 1

    def rows(self, schema: Schema) -> Iterator[Row]:
        try:
            while start := self._peek():
                if start == "[":
                    yield from self._array(schema)
                else:
                    yield self._row(schema)
        except BadRow as fault:
            yield self._line, f"{fault}, so nothing after it can be read"

    def _array(self, schema: Schema) -> Iterator[Row]:
        self._advance(self._at + 1)
        while self._peek() != "]":
            yield self._row(schema)
            if (after := self._peek()) == ",":
                self._advance(self._at + 1)
            elif after != "]":
                raise BadRow("a comma is missing in the JSON array" if after else "the JSON is cut off")
        self._advance(self._at + 1)

    def _row(self, schema: Schema) -> Row:
        while True:
            try:
                value, end = _LENIENT.raw_decode(self._window, self._at)
                break
            except RecursionError:
                raise BadRow(limits.TOO_DEEP) from None
            except json.JSONDecodeError as error:
                # The window's edge can only cut a string, or a short word such as -Infinity.
                at_edge = error.msg.startswith("Unterminated") or len(self._window) - error.pos < 12
                if not (at_edge and self._widen()):
                    self._advance(max(self._at, min(error.pos, len(self._window))))
                    raise BadRow(_syntax_fault(error)) from None
        line, spelling = self._line, self._window[self._at : end]
        if len(spelling) > limits.RECORD_CHARACTERS:
            raise limits.too_long(self._place(line))
        self._advance(end)
        if isinstance(value, str) and schema.main:
            value = {schema.main: value}
        return line, self._file.undecodable(spelling) or _record(value)

    def _peek(self) -> str:
        """Skips white space. The next character, or "" at the end."""
        while True:
            space = _SPACE.match(self._window, self._at)
            self._advance(space.end() if space else self._at)
            if self._at < len(self._window) or not self._widen():
                return self._window[self._at : self._at + 1]

    def _advance(self, position: int) -> None:
        self._line += self._window.count("\n", self._at, position)
        self._at = position

    def _widen(self) -> bool:
        pending = len(self._window) - self._at
        if pending > limits.RECORD_CHARACTERS:
            raise limits.too_long(self._place(self._line))
        more = self._stream.read(max(pending, 1 << 16))  # Doubling keeps a long record's retries linear.
        if more:
            self._window, self._at = self._window[self._at :] + more, 0
        return bool(more)
