"""The one shape that every format is read into."""

import re
from collections.abc import Callable, Container, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

SAMPLE_ROWS = 100
"""How many leading rows decide on a file's header and roles."""

Row = tuple[int, dict[str, Any] | str]
"""A line number, with the row's values by column or else what is wrong with it."""


Cells = tuple[int, list[str] | str]
"""A line number, with the row's cells or else what is wrong with it. An empty row has no cells."""


class BadRow(ValueError):
    """What is wrong with one row. The reader adds where it stands."""


@dataclass
class Table:
    """A file, a sheet, a folder or the records in memory."""

    name: str
    rows: Iterator[Row]
    place: Callable[[int], str]
    """A row's number in words, such as "shops.csv, line 3"."""
    share_read: Callable[[], float]
    has_cells: bool = False
    """Whether all values are typed text, where blanks and surrounding spaces mean nothing."""
    notes: tuple[str, ...] = ()
    """What was decided about the file, for the report."""
    late_notes: Callable[[], list[str]] = list
    """What was decided while its rows were read."""


def filled(cells: Iterable[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def numbered(name: str, unit: str) -> Callable[[int], str]:
    return lambda number: f"{name}, {unit} {number}"


def unused_name(name: str, taken: Container[str]) -> str:
    return name if name not in taken else next(new for n in count(2) if (new := f"{name}_{n}") not in taken)


def shown(value: object, length: int = 60) -> str:
    """A user's text for a message: short, on one line and without control characters."""
    text = str(value)
    text = text if len(text) <= length else text[:length] + "…"
    return re.sub(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]", " ", text)


def listed(names: Iterable[str], most: int = 60) -> str:
    names = list(names)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(map(shown, names[:most])) + rest
