"""What callers give to the readers, and what they get back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Upload:
    """A file's content in memory. The name's suffix hints at the format, and stands in messages."""

    name: str
    data: bytes = field(repr=False)


Source = str | Path | Upload | Iterable[str | Path] | Iterable[Mapping[str, Any]]
"""Files, folders, "-" for standard input, an upload, or records in memory."""


@dataclass(frozen=True)
class ReadOptions:
    """How to read a source. The defaults serve most files."""

    columns: Mapping[str, str] = field(default_factory=dict)
    """Role to column name, where the header does not tell. An empty name leaves the role without a column."""
    encoding: str | None = None
    area: str | None = None
    """The area of every restaurant, whatever its columns say."""
    skip_bad: bool = False
    """Report a bad row and go on, instead of stopping."""
    report: Callable[[str], None] | None = None
    """Hears which column was taken for what, and about each skipped row."""
    progress: Callable[[float], None] | None = None
    """Hears the share of the input that has been read, from 0 to 1."""
    keep_empty_rows: bool = False
    """Whether an empty row inside a table of one column is a record: a question left unanswered."""


@dataclass(slots=True)
class Record:
    """One checked row."""

    id: str
    fields: dict[str, Any]
    """The roles under their own names, then the other fields."""
    origin: str
    """Where it stood, such as "shops.csv, line 3"."""
    columns: dict[str, Any]
    """The row as it stood."""
    has_cells: bool = False
    """Whether it comes from CSV or Excel, where numbers and dates are text too."""
    content: dict[str, Any] | None = None
    """The fields that the id was made from, if the row had none."""


@dataclass(slots=True)
class TableRow:
    """One checked row of a table that has no ids of its own, such as a file of judgements."""

    fields: dict[str, Any]
    origin: str


DEFAULTS = ReadOptions()
