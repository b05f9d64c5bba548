"""How the rows of one table become fields: the roles under their own names, then the other columns."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from cluster_label.files import limits
from cluster_label.files.ditto import Ditto, was_merged
from cluster_label.files.guesses import address_column, guessed_columns, prefecture, serial_columns
from cluster_label.files.roles import Role, Schema
from cluster_label.files.table import BadRow, listed, shown, unused_name

_OURS = "cluster_label"
_LONGEST_FIELD_NAME = 1_000


@dataclass(frozen=True, slots=True)
class _Plan:
    roles: list[tuple[str, str, Callable[[Any], Any]]]
    """Role, column and conversion."""
    others: list[tuple[str, str]]
    """Field and column."""


class ColumnRoles:
    """Settled on a table's leading rows. Records in JSON may differ, so each set of keys has its own plan."""

    def __init__(self, schema: Schema, sample: list[dict[str, Any]], has_cells: bool) -> None:
        self.has_cells = has_cells
        self._columns = list(dict.fromkeys(column for row in sample for column in row))
        if len(sample[0]) > limits.COLUMNS:
            raise BadRow(limits.TOO_WIDE)
        schema.check_given(self._columns)
        self.serials = serial_columns(sample, self._columns)
        guesses = guessed_columns(schema, sample, self._columns)
        self._has_writers = guesses.get("title") == ""
        self._schema = replace(schema, given={**guesses, **schema.given})
        if address := address_column(self._schema, sample, self._columns):
            area = Role("area", prefecture, keeps_column=True)
            roles = tuple(area if role.name == "area" else role for role in schema.roles)
            self._schema = replace(self._schema, roles=roles, given={**self._schema.given, "area": address})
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
        areas = self._taken.get("area", ()) if has_cells else ()
        self._merged = [column for column in areas if was_merged(column, sample)]
        self._ditto = Ditto(self._taken.get("body", ()), self._merged)

    def _make_plan(self, columns: tuple[str, ...]) -> _Plan:
        if len(columns) > limits.COLUMNS:
            raise BadRow(limits.TOO_WIDE)
        assigned = self._schema.assign(columns)
        for role, found in assigned.items():
            self._taken.setdefault(role, {}).update(dict.fromkeys(found))
        roles = [
            (r.name, column, r.convert) for r in self._schema.roles for column in assigned.get(r.name, ())
        ]
        used = {c for r in self._schema.roles if not r.keeps_column for c in assigned.get(r.name, ())}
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
        if self.has_cells:
            self._ditto.resolve(row)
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
            if not self.has_cells:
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
        if self._has_writers:
            notes.append("took no title, since name seems to hold people's names")
        notes += [f"filled the gaps in {shown(column)} from above" for column in self._merged]
        used = {column for _, column in self.choices()}
        others = [column for column in self._columns if column not in used]
        if (main := self._schema.main) and main not in self._taken and others:
            notes.append(
                f"found no {main} (the option `columns`, as {main}=NAME takes one of {listed(others)})"
            )
        return notes


def _field_name(column: str, reserved: Collection[str]) -> str:
    """The column's name, unless an engine would refuse it or take it for another field."""
    column = column[:_LONGEST_FIELD_NAME]
    parts = column.removesuffix(".").split(".")
    if column.startswith("_") or parts[0] in reserved or not all(part.strip() for part in parts):
        return "original_" + column.strip().lstrip("_").replace(".", "_")
    return column
