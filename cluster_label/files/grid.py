"""Rows of cells, from a CSV file or a sheet, as rows of named values."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from cluster_label.files import limits
from cluster_label.files.footnotes import without_footnotes
from cluster_label.files.headers import Header
from cluster_label.files.roles import Schema
from cluster_label.files.table import Cells, Row, filled, listed, unused_name


@dataclass
class Grid:
    header: Header
    schema: Schema
    unit: str
    """ "line" in a text file, where a row of another width has slipped, or "row" in a sheet."""
    keep_empty_rows: bool
    _left_out: list[int] = field(default_factory=list)

    def rows(
        self, cells: Iterable[Cells], complete: Callable[[Cells], Cells] = lambda row: row
    ) -> Iterator[Row]:
        """The rows below the header. `complete` fills in a record's merged cells."""
        names: dict[str, bool] = {}
        for position, cell in enumerate(self.header.cells, 1):
            names[unused_name(cell or f"column {position}", names)] = bool(cell)
        unnamed = [name for name, is_named in names.items() if not is_named]
        width = len(names)
        least = max((position for position, is_named in enumerate(names.values(), 1) if is_named), default=1)
        below = (row for row in cells if row[0] > self.header.line and not self._repeats_header(row[1]))
        for found in without_footnotes(below, self.header.cells, self._text_columns(), self._left_out):
            if found[1] == []:
                if self.keep_empty_rows and filled(self.header.cells) == 1:
                    yield found[0], {name: "" for name, is_named in names.items() if is_named}
                continue
            line, values = complete(found)
            if isinstance(values, str):
                yield line, values
                continue
            if fault := self._fault(values, least, width):
                yield line, fault
                continue
            row = dict(zip(names, values + [""] * (width - len(values)), strict=False))
            for name in unnamed:
                if not row[name].strip():
                    del row[name]
            for position, cell in enumerate(values[width:], width + 1):
                if cell.strip():
                    row[unused_name(f"column {position}", row)] = cell
            yield line, row

    def late_notes(self) -> list[str]:
        """For the report, once all rows are read."""
        lines = listed(map(str, self._left_out), most=5)
        unit = self.unit + "s" * (len(self._left_out) > 1)
        return [f"left out the notes or totals on {unit} {lines}"] if lines else []

    def _text_columns(self) -> Callable[[int], bool]:
        names = self.header.cells
        roles = [role for role in self.schema.roles if role.name in ("body", "title")]
        found = {name for role in roles for name in self.schema.candidates(role, names)}
        return lambda at: at < len(names) and names[at] in found

    def _repeats_header(self, cells: list[str] | str) -> bool:
        """As files that were joined do, and tables laid out for printing."""
        if isinstance(cells, str) or len(cells) < 2:
            return False
        return [cells[0].lstrip("\ufeff"), *cells[1:]] in self.header.rows

    def _fault(self, cells: list[str], least: int, width: int) -> str:
        if len(cells) > limits.COLUMNS and filled(cells[limits.COLUMNS :]):
            return limits.TOO_WIDE
        if self.unit == "line" and len(cells) < least:
            return f"it has {len(cells)} of the header's {least} cells: it is cut off or lacks a separator"
        if self.unit == "line" and len(cells) > width and filled(cells[width:]):
            return (
                f"it has {len(cells)} cells, the header {width}: put text that holds the separator in quotes"
            )
        return ""
