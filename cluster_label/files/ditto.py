"""Cells that stand for the one above them: 〃, 同上, and the gaps that merged cells leave in a CSV file."""

from collections.abc import Collection
from itertools import pairwise
from typing import Any

from cluster_label.files.table import BadRow, shown

_SIGNS = frozenset(["〃", "″", "〟", "仝"])
_WORDS = frozenset(["同上", "上に同じ", "上と同じ", "ditto", "Ditto"])
_MARKS = _SIGNS | _WORDS
_LEAST_SHARE_OF_GAPS = 1 / 3
_GROUP_COLUMNS = 3  # What a table is grouped by stands at its left.


class Ditto:
    """In a respondent's own words (`texts`), 同上 means that person's last answer, and stays."""

    def __init__(self, texts: Collection[str], merged: Collection[str]) -> None:
        self._texts, self._merged = texts, merged
        self._above: dict[str, Any] = {}

    def resolve(self, row: dict[str, Any]) -> None:
        repeated = [column for column in self._merged if not row.get(column, "").strip()]
        if not _MARKS.isdisjoint(map(str.strip, row.values())):
            repeated += [c for c, v in row.items() if v.strip() in (_SIGNS if c in self._texts else _MARKS)]
        for column in repeated:
            if self._above.get(column, "").strip():
                row[column] = self._above[column]
            elif row.get(column, "").strip() in _SIGNS:
                raise BadRow(f"{shown(column)} is a ditto mark with no value above it")
        self._above = row


def was_merged(column: str, sample: list[dict[str, Any]]) -> bool:
    """Whether each value stands once, above a run of gaps. With merely missing values, others would recur."""
    cells = [row.get(column, "").strip() for row in sample]
    present = [cell for cell in cells if cell]
    return (
        column in list(sample[0])[:_GROUP_COLUMNS]
        and bool(cells[0])
        and len(cells) - len(present) >= _LEAST_SHARE_OF_GAPS * len(cells)
        and all(upper != lower for upper, lower in pairwise(present))
    )
