"""Which leading rows of a table are its header, and what they call each column.

飲食店一覧                           a title: left out
エリア  店名      予算               the row that names most roles
                  昼      夜        joined to it: 予算（昼）, 予算（夜）
                  （円）  （円）    units: left out
北町    あおば    1000    900
"""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from cluster_label.files.roles import Schema
from cluster_label.files.spelt_dates import as_date
from cluster_label.files.spelt_numbers import as_number
from cluster_label.files.table import Cells, filled
from cluster_label.files.values import is_unknown

HEADER_ROWS = 30
"""The header is among this many leading rows that are not empty."""
QUESTION_CODE = re.compile(r"(?i:q|sq|sc|f|v|問|設問|質問)[ _.-]?\d")

_Rows = list[list[str]]
_MOST_LEVELS = 3
_LONGEST_LABEL = 200
# A sentence or a serial number is data. A survey's question is a header.
_DATA = re.compile(r"(?<!ください)(?<!下さい)(?<!か)。$|[!！]$|\w \w+ \w+\.$|^\d{1,3}$")
_QUESTION = re.compile(r"ください|下さい|ですか|ますか|[?？]\s*$")
_UNIT = re.compile(
    r"[(（\[［【〔].{1,12}[)）\]］】〕]|単位.{0,10}"
    r"|[千万百億]*(円|人|名|件|個|席|台|歳|点|回|度|年|月|日|分|秒|時間|坪|世帯)(/.{1,3})?"
    r"|[%％℃°㎡¥￥$€]|[kcm]?[mgl][2²]?|ha|t|h|min|yen|jpy|usd|eur",
    re.IGNORECASE,
)
# What Qualtrics and SurveyMonkey write under their headers.
_SURVEY_TOOLS_MARK = re.compile(r'\{"ImportId":.*|(Open-Ended )?Response')


@dataclass(frozen=True)
class Header:
    line: int
    """The last line above the data."""
    cells: list[str]
    """Empty text for a column without a name."""
    score: int
    """How many roles it names."""
    first_line: int = 0
    rows: Sequence[list[str]] = ()
    """As they stand in the file, which may repeat them on every page."""


def find_header(leading: Sequence[Cells], schema: Schema) -> Header:
    numbered = [(line, cells) for line, cells in leading if isinstance(cells, list)]
    if not numbered:
        return Header(0, [""], 0)
    rows = [[cell.strip() for cell in cells] for _, cells in numbered]
    at = _naming_roles(rows, schema)
    if at is None:
        at = _first_wide(rows)
        if any(_DATA.search(cell[-_LONGEST_LABEL:]) for cell in rows[at]):
            return Header(0, [""] * len(rows[at]), 0)
    if at and _asks_questions(rows[at - 1], rows[at], rows[at + 1 :]) and not _has_given(rows[at], schema):
        at -= 1
    top, end = at, at + 1
    while top and end - top < _MOST_LEVELS and _names_groups(rows[top - 1], rows[top]):
        top -= 1
    while (
        end < len(rows) and end - top < _MOST_LEVELS and _divides(rows[top:end], rows[end], rows[end + 1 :])
    ):
        end += 1
    names = _joined(rows[top:end], schema)
    while end < len(rows) and _explains(names, rows[end], rows[end + 1 :]):
        end += 1
    as_written = [cells for _, cells in numbered[top:end]]
    return Header(numbered[end - 1][0], names, schema.score(names), numbered[top][0], as_written)


def header_notes(header: Header, leading: Sequence[Cells], unit: str) -> tuple[str, ...]:
    if not header.line:
        return ("found no header",)
    above = (f"left out what stands above the header on {unit} {header.first_line}",)
    several = (f"took {unit}s {header.first_line} to {header.line} for the header",)
    return above * (header.first_line > leading[0][0]) + several * (len(header.rows) > 1)


def _naming_roles(rows: _Rows, schema: Schema) -> int | None:
    """The row that has the columns that the user named, and names most roles."""
    widths = [filled(cells) for cells in rows]
    named = []
    for index, cells in enumerate(rows):
        score, width = schema.score(cells), widths[index]
        # One familiar word may also be a title above a wider table, or a cell among the data.
        is_title = width == 1 and min(widths[index + 1 :], default=1) > 1
        is_data = max(widths[:index], default=0) >= max(width, 2) or (width == 1 and index > _MOST_LEVELS)
        is_given = width > 1 and _has_given(cells, schema)
        if score > 1 or is_given or (score and not is_title and not is_data):
            named.append((is_given, score, width, -index))
    return -max(named)[-1] if named else None


def _has_given(cells: list[str], schema: Schema) -> bool:
    given = [role for role in schema.roles if schema.given.get(role.name)]
    return bool(given) and all(schema.candidates(role, cells) for role in given)


def _first_wide(rows: _Rows) -> int:
    """The first row that is wider than a title, or the names below it if it has the gaps of merged cells."""
    widths = [filled(cells) for cells in rows]
    at = next(index for index, width in enumerate(widths) if 2 * width > max(widths))
    has_gaps = at + 1 < len(rows) and bool(rows[at][0]) and widths[at] < widths[at + 1]
    return at + 1 if has_gaps and _are_labels(rows[at + 1]) else at


def is_figure(cell: str) -> bool:
    return as_number(cell) is not None or as_date(cell, order="day first") is not None or bool(as_date(cell))


def _are_labels(cells: list[str]) -> bool:
    return not any(len(cell) > _LONGEST_LABEL or _DATA.search(cell) or is_figure(cell) for cell in cells)


def _names_groups(upper: list[str], lower: list[str]) -> bool:
    """Whether the row above the names is part of them. A title and its date are not."""
    names = [cell for cell in upper if cell]
    return (
        len(names) > 1 and upper != lower and _are_labels(upper) and not re.search(r"\d{4}|\d年", str(names))
    )


def _divides(block: _Rows, row: list[str], below: _Rows) -> bool:
    """Whether the row names the parts of a column that spans several, and is empty under the plain ones."""
    upper = block[-1] + [""] * (len(row) - len(block[-1]))
    row = row + [""] * (len(upper) - len(row))
    spans: list[list[int]] = []
    for at, name in enumerate(upper):
        if spans and upper[spans[-1][0]] and name in ("", upper[at - 1]):
            spans[-1].append(at)
        elif any(at < len(cells) and cells[at] for cells in block):
            spans.append([at])
    parts = [at for span in spans if filled(row[at] for at in span) > 1 for at in span]
    is_empty = [row[span[0]] in ("", upper[span[0]]) for span in spans if span[0] not in parts]
    if not (parts and is_empty and is_empty[0] and _are_labels(row)):
        return False
    # A record with an empty cell and a remark beside the table looks the same, but has nothing below that.
    return sum(is_empty) > 1 or all(any(at < len(cells) and cells[at] for cells in below) for at in parts)


def _joined(block: _Rows, schema: Schema) -> list[str]:
    """A column is called by its lowest name where that is enough, and else by all: 予算（夜）."""
    if len(block) == 1:
        return block[0]
    paths: list[list[str]] = []
    above = [""] * len(block)
    for at in range(max(map(len, block))):
        own = [row[at] if at < len(row) else "" for row in block]
        first = next((level for level, name in enumerate(own) if name), 0)
        above = above[:first] + own[first:]  # A merged cell has its text only at the left.
        paths.append(list(dict.fromkeys(name for name in above if name)))
    last = block[-1] + [""] * len(paths)
    is_complete = all(last[at] for at, path in enumerate(paths) if path)
    uses = Counter(path[-1] for path in paths if path)

    def name(path: list[str]) -> str:
        if len(path) > 1 and _SURVEY_TOOLS_MARK.fullmatch(path[-1]):
            path = path[:-1]
        if len(path) <= 1:
            return "".join(path)
        whole = f"{path[0]}（{' '.join(path[1:])}）"
        is_enough = schema.knows(path[-1]) or (is_complete and not schema.knows(whole))
        return path[-1] if uses[path[-1]] == 1 and is_enough else whole

    return [name(path) for path in paths]


def _explains(names: list[str], row: list[str], below: _Rows) -> bool:
    """Whether the row holds units, a survey's questions in full, a survey tool's marks, or only dashes."""
    cells = [cell for cell in row if not is_unknown(cell)]
    if len(names) < 2 or not cells:
        return len(names) > 1 and not "".join(row).strip("-‐−–—―ー－")
    if all(_SURVEY_TOOLS_MARK.fullmatch(cell) for cell in cells):
        return True
    if all(_UNIT.fullmatch(cell) for cell in cells):
        return any(_UNIT.fullmatch(row[at]) for at in _figure_columns(row, below))
    return _asks_questions(names, row, below)


def _asks_questions(codes: list[str], row: list[str], below: _Rows) -> bool:
    """Whether the row spells out the codes above it. An answer would have figures where the others do."""
    if filled(row) != filled(codes) or not any(QUESTION_CODE.match(code) for code in codes):
        return False
    if below and all(cell.startswith('{"ImportId"') for cell in below[0] if cell):
        return True
    if not _are_labels(row):
        return False
    worded = [at for at in _figure_columns(row, below) if not is_unknown(row[at])]
    asked = sum(1 for cell in row if _QUESTION.search(cell))
    return bool(worded) and len(worded) + asked > 1


def _figure_columns(row: list[str], below: _Rows) -> list[int]:
    columns = ([r[at] for r in below if at < len(r) and not is_unknown(r[at])] for at in range(len(row)))
    return [at for at, cells in enumerate(columns) if cells and 2 * sum(map(is_figure, cells)) >= len(cells)]
