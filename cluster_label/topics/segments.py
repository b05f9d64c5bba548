"""Topics by the values of a column, and which differences are more than chance.

`counts` is topics by segments, with a last row for the ungrouped. A cell is marked by the side of the topic's
overall share that it lies on, if it passes the test. 駐車場 has 40 of all 200 answers, or 20%:

                  7月   8月          marks
    駐車場         30    10          1  -1
    バス           20    22          0   0
    ungrouped      50    68         -1   1
    sizes         100   100
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cluster_label.errors import InputError
from cluster_label.files import ColumnType, Record, is_unknown
from cluster_label.files.table import listed, shown
from cluster_label.text import fold
from cluster_label.text.mentions import Integers

FALSE_DISCOVERY_RATE = 0.05
MOST_SEGMENTS, MOST_MONTHS, MOST_NUMBERS = 30, 36, 12
NO_VALUE, OTHER_VALUES = "(blank)", "(other)"
NEARLY_ALL = 0.9  # of a column's values, for it to count as dates or numbers


class Line(NamedTuple):
    label: str
    counts: list[int]  # for each segment
    shares: list[float]  # of each segment's answers
    p: list[float]  # of the segment against all others, adjusted for the number of cells
    marks: list[int]  # 1 or -1 where the share is significantly higher or lower, else 0


@dataclass
class SegmentTable:
    column: str
    is_time: bool
    segments: list[str]
    sizes: list[int]
    """The answers of each segment. Blank rows and non-answers do not count."""
    topics: list[Line]
    """In the order of `Topics.clusters`."""
    themes: list[Line]
    """In the order of `Topics.themes`."""
    ungrouped: Line

    def to_json(self) -> dict[str, Any]:
        lines = {"topics": self.topics, "themes": self.themes}
        return {
            **vars(self),
            **{key: [line._asdict() for line in own] for key, own in lines.items()},
            "ungrouped": self.ungrouped._asdict(),
        }

    def to_frame(self) -> Any:
        """A DataFrame with a row for each topic and segment."""
        import pandas as pd

        cells = [
            (line.label, *cell) for line in self.topics for cell in zip(self.segments, *line[1:], strict=True)
        ]
        return pd.DataFrame(cells, columns=["topic", "segment", "count", "share", "p", "mark"])


def find_column(records: Sequence[Record], name: str) -> str:
    """The column as the file spells it."""
    columns = list(dict.fromkeys(column for record in records for column in record.columns))
    for matches in ([c for c in columns if c == name], [c for c in columns if _loose(c) == _loose(name)]):
        if matches:
            return matches[0]
    close = get_close_matches(name, columns, 1)
    advice = f'Did you mean "{shown(close[0])}"?' if close else f"The columns are {listed(columns)}."
    raise InputError(f'There is no column "{shown(name)}" to compare by. {advice}')


def by_column(
    records: Sequence[Record],
    column: str,
    rows: Integers,
    topics: Integers,
    labels: Sequence[str],
    themes: Mapping[str, list[int]],
) -> SegmentTable:
    """`topics` has the topic of each of `rows`, negative for none, and `themes` the topics of each theme."""
    column = find_column(records, column)
    names, segments, is_time = _segments(column, [records[row].columns.get(column) for row in rows.tolist()])
    place_of = {segment: place for place, segment in enumerate(segments)}
    counts = np.zeros((len(labels) + 1, len(segments)), np.int64)
    np.add.at(counts, (np.maximum(topics, -1), np.array([place_of[name] for name in names], np.int64)), 1)
    sizes = counts.sum(axis=0)
    *lines, ungrouped = _lines([*labels, ""], counts, sizes)
    by_theme = np.array([counts[own].sum(axis=0) for own in themes.values()], np.int64)
    theme_lines = _lines(list(themes), by_theme.reshape(len(themes), len(segments)), sizes)
    return SegmentTable(column, is_time, segments, sizes.tolist(), lines, theme_lines, ungrouped)


def _lines(labels: Sequence[str], counts: Integers, sizes: Integers) -> list[Line]:
    totals = counts.sum(axis=1, keepdims=True)
    p = significance(counts, sizes)
    marks = np.sign(counts * sizes.sum() - totals * sizes) * (p < FALSE_DISCOVERY_RATE)
    tables = (counts, counts / np.maximum(sizes, 1), p, marks)
    return [Line(label, *(table[place].tolist() for table in tables)) for place, label in enumerate(labels)]


def significance(counts: Integers, sizes: Integers) -> NDArray[np.float64]:
    """Fisher's exact test of each cell against the other segments, as twice the smaller tail.

    A table has hundreds of cells, of which one in twenty would pass by chance, so the p-values are adjusted
    by Benjamini and Hochberg's method.
    """
    if not counts.size:
        return np.ones(counts.shape)
    from scipy.stats import false_discovery_control, hypergeom

    drawn = hypergeom(sizes.sum(), counts.sum(axis=1, keepdims=True), sizes)
    p = np.minimum(2 * np.minimum(drawn.cdf(counts), drawn.sf(counts - 1)), 1)
    adjusted: NDArray[np.float64] = false_discovery_control(p, axis=None).reshape(p.shape)
    return adjusted


def _segments(column: str, cells: list[Any]) -> tuple[list[str], list[str], bool]:
    """Each cell's segment, the segments in order, and whether they are periods."""
    texts = [_as_text(cell) for cell in cells]
    rows = Counter(text for text in texts if text)
    # One "不明" among the dates must not turn them all into text.
    usable = [text for text in rows if not is_unknown(text) and ColumnType(name=column).see(text)]
    kind = ColumnType(name=column)
    for text in usable:
        kind.see(text)
    is_typed = sum(rows[text] for text in usable) >= NEARLY_ALL * sum(
        n for t, n in rows.items() if not is_unknown(t)
    )
    is_time = is_typed and kind.kind == "date"
    if is_time:
        name_of = {text: str(kind.read(text))[: len("2024-07")] for text in usable}
        if len(set(name_of.values())) > MOST_MONTHS:
            name_of = {text: month[: len("2024")] for text, month in name_of.items()}
        order = sorted(set(name_of.values()))
    elif is_typed and kind.kind in ("long", "double") and len(usable) > MOST_NUMBERS:
        name_of, order = _bands({text: float(kind.read(text)) for text in usable})
    else:
        first_spelling: dict[str, str] = {}
        name_of = {text: first_spelling.setdefault(_loose(text), text) for text in rows}
        sizes = Counter(name_of[text] for text in texts if text)
        kept = {name for name, _ in sizes.most_common(MOST_SEGMENTS)}
        name_of = {text: name for text, name in name_of.items() if name in kept}
        order = [name for name in sizes if name in kept]
        if sum(bool(re.search(r"\d", name)) for name in order) > len(order) / 2:
            order.sort(key=lambda name: [float(n) for n in re.findall(r"\d+\.?\d*", name)] or [np.inf])
    names = [name_of.get(text, OTHER_VALUES) if text else NO_VALUE for text in texts]
    rest = [name for name in (OTHER_VALUES, NO_VALUE) if name not in order and name in names]
    return names, order + rest, is_time


def _bands(numbers: dict[str, float]) -> tuple[dict[str, str], list[str]]:
    """Ages become 20–29, 30–39 and so on."""
    span = max(numbers.values()) - min(numbers.values()) or 1
    unit = 10 ** np.floor(np.log10(span / 10))
    width = float(next(unit * step for step in (1, 2, 5, 10) if span / (unit * step) <= 10))
    gap = 1 if width >= 1 and all(number.is_integer() for number in numbers.values()) else 0
    lows = {text: np.floor(round(number / width, 9)) * width for text, number in numbers.items()}
    names = {low: f"{low:,.12g}–{low + width - gap:,.12g}" for low in sorted(set(lows.values()))}
    return {text: names[low] for text, low in lows.items()}, list(names.values())


def _as_text(cell: Any) -> str:
    if isinstance(cell, list):
        return ", ".join(map(_as_text, cell))
    if isinstance(cell, float):
        return "" if np.isnan(cell) else f"{cell:.15g}"
    return "" if cell is None or str(cell) in ("NaT", "<NA>") else " ".join(str(cell).split())


def _loose(text: str) -> str:
    return "".join(fold(text).split())
