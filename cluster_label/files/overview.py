"""A source's columns, so that a person can choose among them."""

from dataclasses import dataclass, field, replace
from typing import Any

from cluster_label.errors import InputError
from cluster_label.files import limits
from cluster_label.files.column_types import ColumnType
from cluster_label.files.guesses import has_words, holds_people
from cluster_label.files.options import DEFAULTS, ReadOptions, Source
from cluster_label.files.sources import tables
from cluster_label.files.table import SAMPLE_ROWS, shown
from cluster_label.files.vocabulary import DOCUMENTS

_EXAMPLES = 3
_MOST_DISTINCT = 1_000


@dataclass(frozen=True)
class Column:
    name: str
    filled: int
    """How many rows have a value."""
    distinct: int
    """How many values differ, counted up to 1,000."""
    examples: list[str]
    kind: str | None
    """As `ColumnType.kind`."""
    role: str | None
    """ "body" for the likeliest column of free text, and "id", "title" or "url" for one that is named so."""


@dataclass
class _Tally:
    filled: int = 0
    characters: int = 0
    """Of the distinct values that have words, so that a closed question's long choices count once."""
    distinct: dict[str, None] = field(default_factory=dict)
    type: ColumnType = field(default_factory=ColumnType)

    def add(self, value: Any) -> None:
        if value is None or not (text := str(value).strip()):
            return
        self.filled += 1
        self.type.see(value)
        if len(self.distinct) < _MOST_DISTINCT and text not in self.distinct:
            self.distinct[text] = None
            self.characters += len(text) * (has_words(value) and not text.startswith("http"))


def read_columns(source: Source, options: ReadOptions = DEFAULTS) -> list[Column]:
    """Every column, whether or not `read_documents` could tell their roles. Bad rows are passed over."""
    tallies: dict[str, _Tally] = {}
    fault = "The input holds no records. Check that it is the right file, saved in full."
    for table in tables(source, DOCUMENTS, options):
        for line, row in table.rows:
            if isinstance(row, str):
                fault = f"{table.place(line)}: {row}."
                continue
            for name, value in row.items():
                if name not in tallies:
                    tallies[name] = _Tally()
                tallies[name].add(value)
            if len(tallies) > limits.COLUMNS:
                raise limits.too_wide(table.place(line))
    if not tallies:
        raise InputError(fault)
    roles = _roles(tallies, options)
    return [
        Column(
            name,
            tally.filled,
            len(tally.distinct),
            [shown(text) for text in list(tally.distinct)[:_EXAMPLES]],
            tally.type.kind,
            roles.get(name),
        )
        for name, tally in tallies.items()
    ]


def _roles(tallies: dict[str, _Tally], options: ReadOptions) -> dict[str, str]:
    schema = replace(DOCUMENTS, given=options.columns)
    found = {role.name: schema.candidates(role, tallies) for role in schema.roles}

    def are_things(name: str) -> bool:
        return not holds_people(name, list(tallies[name].distinct)[:SAMPLE_ROWS])

    roles = {name: role for role in ("id", "url") for name in found[role]}
    roles |= dict.fromkeys(filter(are_things, found["title"]), "title")
    named = [name for name in found["body"] if tallies[name].filled]
    texts = [name for name in tallies if roles.get(name, "title") == "title" and tallies[name].characters]
    by_length = sorted(named or texts, key=lambda name: -tallies[name].characters)
    if body := next(iter(by_length) if named else filter(are_things, by_length), None):
        roles[body] = "body"
    return roles
