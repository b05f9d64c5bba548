"""Settling the types of users' fields over a whole input, and then reading each value in its type."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from cluster_label.engine.field_types import KEYWORD, STORED, VALUE_TYPES, FieldTypes
from cluster_label.errors import InputError
from cluster_label.files import ColumnType, as_date, is_unknown
from cluster_label.files.table import shown

MAX_NAME_LENGTH = 1_000
_EXACT_IN_A_DOUBLE = 2**53
_WORTH_A_NOTE = 3  # typed values before the first that is not
# JSON has numbers and booleans, so its strings are text. Only dates have to be strings there.
_JSON_DATE = re.compile(r"\d{4}[-/]\d\d?[-/]\d\d?(\Z|[T ])", re.ASCII)
_ENGINES_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:\d\d)?)?", re.ASCII)


class Survey:
    """`see` every record, add `types` to the index's fields, and then take each record `typed`."""

    def __init__(self, known: FieldTypes, own: Collection[str], *, is_strict: bool = True) -> None:
        """Unless `is_strict`, a value that does not fit stays as it is: the engine has taken it before."""
        self.known, self.own, self._is_strict = known, own, is_strict
        self._columns: dict[str, _Column] = {}

    def see(self, fields: Mapping[str, Any], *, has_cells: bool = False) -> None:
        for name, value in fields.items():
            if name in self.own:
                continue
            if (column := self._columns.get(name)) is None:
                if len(name) > MAX_NAME_LENGTH:
                    raise InputError(
                        f"The name of the field {shown(name)!r} is over {MAX_NAME_LENGTH:,} long."
                    )
                fixed = self.known[name].type if name in self.known else None
                column = self._columns[name] = _Column(name, fixed, has_cells)
            for item in value if type(value) is list else (value,):
                if not column.see(item, has_cells) and self._is_strict:
                    column.read(item, column.type or KEYWORD)  # it says why

    def types(self, *, is_whole_index: bool = False) -> dict[str, str]:
        """Of the fields that had a value. A few whole numbers promise nothing: a rating of 4 may come
        before one of 4.5. So unless this was all of the index, new numbers get room for fractions."""
        return {
            name: "double" if not is_whole_index and column.may_get_fractions else column.type
            for name, column in self._columns.items()
            if column.type
        }

    def notes(self) -> Iterator[str]:
        for name, column in self._columns.items():
            if doubt := column.doubt:
                yield f"The field {shown(name)} is text, so it cannot be ranged or sorted by value: {doubt}."

    def changes_anything(self, types: FieldTypes) -> bool:
        """Whether `typed` has work to do."""
        return any(
            column.type in VALUE_TYPES or types.get(name) != (column.type, name)
            for name, column in self._columns.items()
        )

    def typed(self, fields: Mapping[str, Any], types: FieldTypes) -> dict[str, Any]:
        """The fields as the engine keeps them."""
        typed = {}
        for name, value in fields.items():
            if name in types and name not in self.own:
                type, path = types[name]
                typed[path] = self._read(self._columns[name], value, type)
            elif name in self.own or types.is_free(name, self.own):  # else it is blank, and in the way
                typed[name] = value
        return typed

    def _read(self, column: "_Column", value: Any, type: str) -> Any:
        try:
            if isinstance(value, list):
                return [column.read(item, type) for item in value]
            return column.read(value, type)
        except InputError:
            if self._is_strict:
                raise
            return value


class _Column:
    def __init__(self, name: str, fixed: str | None, has_cells: bool) -> None:
        self._name, self._fixed = name, fixed
        self._values = ColumnType(fixed, name=name if has_cells else "")
        self._has_text = self._has_words = self._has_objects = self._has_huge_numbers = False
        self._fitting = 0
        self._misfit = ""

    def see(self, item: Any, is_cell: bool) -> bool:
        """Whether the item may fit the type that the field has already."""
        if item is None or self._fixed == STORED:
            return True
        if isinstance(item, dict | list):
            self._has_objects = True
            return not self._fixed
        if self._fixed:
            return self._fixed == KEYWORD or self._values.see(item)
        if self._has_text:
            return True
        if is_unknown(item):
            self._has_words |= any(map(str.isalpha, str(item)))
        elif (is_cell or not isinstance(item, str) or _JSON_DATE.match(item)) and self._values.see(item):
            self._fitting += 1
            self._has_huge_numbers |= type(item) is int and abs(item) > _EXACT_IN_A_DOUBLE
        else:
            self._has_text, self._misfit = True, item
        return True

    @property
    def type(self) -> str | None:
        if self._fixed:
            return self._fixed
        if self._has_objects:
            return STORED
        return KEYWORD if self._has_text else self._values.kind or (KEYWORD if self._has_words else None)

    @property
    def may_get_fractions(self) -> bool:
        return not self._fixed and self.type == "long" and not self._has_huge_numbers

    @property
    def doubt(self) -> str:
        if self._fixed or self.type != KEYWORD:
            return ""
        if self._has_text:
            return f'it holds "{shown(self._misfit)}"' if self._fitting >= _WORTH_A_NOTE else ""
        return self._values.doubt

    def read(self, item: Any, type: str) -> Any:
        if item is None or type == STORED:
            return item
        try:
            if isinstance(item, dict | list):
                raise ValueError(f"{shown(item)} is not a single value")
            if type == KEYWORD:
                return item
            if type == "date" and isinstance(item, str) and _ENGINES_DATE.fullmatch(item) and as_date(item):
                return item
            # Another writer may have given the field its type first.
            is_as_seen = type == self.type or (type, self.type) == ("double", "long")
            return (self._values if is_as_seen else ColumnType(type)).read(item)
        except ValueError as fault:
            raise InputError(
                f"The field {shown(self._name)!r} has the type {type}, and {fault}. Correct the value: "
                "only replacing the index changes a type."
            ) from None
