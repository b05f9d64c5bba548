"""How the rows of one table become fields: the roles under their own names, then the other columns."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from cluster_label.files import limits
from cluster_label.files.roles import Schema, name_key
from cluster_label.files.table import BadRow, listed, shown, unused_name
from cluster_label.files.vocabulary import SERIAL_NAMES

_OURS = "cluster_label"
_LONGEST_FIELD_NAME = 1_000
_LONGEST_CHOICE = 20
_WORD = re.compile(r"[^\W\d_]")
_SERIAL = re.compile(r"\s*\d{0,4}(\.0?)?\s*")


@dataclass(frozen=True, slots=True)
class _Plan:
    roles: list[tuple[str, str, Callable[[Any], Any]]]
    """Role, column and conversion."""
    others: list[tuple[str, str]]
    """Field and column."""


class Layout:
    """Settled on a table's leading rows. Records in JSON may differ, so each set of keys has its own plan."""

    def __init__(self, schema: Schema, sample: list[dict[str, Any]], has_cells: bool) -> None:
        self._has_cells = has_cells
        self._columns = list(dict.fromkeys(column for row in sample for column in row))
        if len(sample[0]) > limits.COLUMNS:
            raise BadRow(limits.TOO_WIDE)
        schema.check_given(self._columns)
        numbers = [column for column in self._columns if name_key(column) in SERIAL_NAMES.split()]
        self.serials = {c for c in numbers if all(_SERIAL.fullmatch(str(row.get(c, ""))) for row in sample)}
        """Columns that count the rows, and so say nothing about them."""
        self._schema = self._with_guesses(schema, sample, [c for c in numbers if c not in self.serials])
        self._plan = lru_cache(maxsize=256)(self._make_plan)
        self._taken: dict[str, dict[str, None]] = {}
        faults = []
        for row in sample:
            try:
                self._plan(tuple(row))
            except BadRow as fault:
                faults.append(fault)
        if len(faults) == len(sample):
            raise faults[0]

    def _with_guesses(self, schema: Schema, sample: list[dict[str, Any]], numbers: list[str]) -> Schema:
        """Adds what the values tell: a "No." that is a real id, and the only column of text."""
        found = {role.name: schema.candidates(role, self._columns) for role in schema.roles}
        guesses = {}
        if schema.main and not any(found[role] for role in schema.needs[0]):
            taken = {column for columns in found.values() for column in columns}
            texts = [c for c in self._columns if c not in taken and _is_text([row.get(c) for row in sample])]
            if main := _only_free_text({c: [str(row.get(c) or "").strip() for row in sample] for c in texts}):
                guesses[schema.main] = main
        if schema.main and not found["id"]:
            for column in numbers:
                spellings = {str(row.get(column, "")) for row in sample}
                if len(spellings) == len(sample) and all(
                    re.fullmatch(r"[\w-]*\d", s, re.ASCII) for s in spellings
                ):
                    guesses.setdefault("id", column)
        return replace(schema, given={**guesses, **schema.given})

    def _make_plan(self, columns: tuple[str, ...]) -> _Plan:
        if len(columns) > limits.COLUMNS:
            raise BadRow(limits.TOO_WIDE)
        assigned = self._schema.assign(columns)
        for role, found in assigned.items():
            self._taken.setdefault(role, {}).update(dict.fromkeys(found))
        roles = [
            (r.name, column, r.convert) for r in self._schema.roles for column in assigned.get(r.name, ())
        ]
        used = {column for _, column, _ in roles}
        reserved = {_OURS, *(role.name for role in self._schema.roles)}
        names, others = {*columns, *reserved}, []
        for column in columns:
            if column not in used:
                name = _field_name(column, reserved)
                name = name if name == column else unused_name(name, names)
                names.add(name)
                others.append((name, column))
        return _Plan(roles, others)

    def fields(self, row: dict[str, Any], fields: dict[str, Any]) -> dict[str, Any]:
        """`fields` with the row's values added. A role without a value is left as it was."""
        plan = self._plan(tuple(row))
        for role, column, convert in plan.roles:
            try:
                value = convert(row[column])
            except BadRow as fault:
                raise BadRow(f"{shown(column)} {fault}") from None
            if type(value) is list and role in fields:
                value = list(dict.fromkeys(fields[role] + value))
            if value or value == 0:
                fields[role] = value
        for name, column in plan.others:
            if not self._has_cells:
                fields[name] = row[column]
            elif value := row[column].strip():
                fields[name] = value
        return fields

    def choices(self) -> list[tuple[str, str]]:
        """Each role with each column that has played it so far."""
        return [(role, column) for role, columns in self._taken.items() for column in columns]

    def notes(self) -> list[str]:
        taken = [f"{' + '.join(map(shown, columns))} for {role}" for role, columns in self._taken.items()]
        notes = ["took " + ", ".join(taken)]
        if self._schema.main and "id" not in self._taken:
            notes.append("made ids from the content")
        used = {column for _, column in self.choices()}
        others = [column for column in self._columns if column not in used]
        if (main := self._schema.main) and main not in self._taken and others:
            notes.append(f"found no {main} (--column {main}=NAME takes one of {listed(others)})")
        return notes


def _is_text(column: list[Any]) -> bool:
    """Whether most values have words. One "n/a" does not make text of a column of numbers."""
    present = [value for value in column if value is not None and str(value).strip()]
    return 2 * sum(map(_has_words, present)) > len(present)


def _only_free_text(columns: dict[str, list[str]]) -> str | None:
    """The column with the longest text, if all the others are a survey's closed questions."""
    longest = max(columns, key=lambda name: max(map(len, columns[name])), default=None)
    if len(columns) == 1 or [name for name in columns if not _is_choice(columns[name])] == [longest]:
        return longest
    return None


def _is_choice(column: list[str]) -> bool:
    """A few short answers, given again and again."""
    answers = list(filter(None, column))
    return 2 * len(set(answers)) <= len(answers) and max(map(len, answers)) <= _LONGEST_CHOICE


def _has_words(value: Any) -> bool:
    """Unlike a number, or a date such as 2024年4月1日."""
    return isinstance(value, str) and len(_WORD.findall(value[:200])) > sum(map(str.isdigit, value[:200]))


def _field_name(column: str, reserved: Collection[str]) -> str:
    """The column's name, unless an engine would refuse it or take it for another field."""
    column = column[:_LONGEST_FIELD_NAME]
    parts = column.removesuffix(".").split(".")
    if column.startswith("_") or parts[0] in reserved or not all(part.strip() for part in parts):
        return "original_" + column.strip().lstrip("_").replace(".", "_")
    return column
