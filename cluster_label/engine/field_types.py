"""The types of users' own fields, and where the engine keeps each.

A field keeps its type for as long as its index lives. Its path is its name, unless the engine cannot have
that: Q1 cannot be both a number and the parent of Q1.1, so one of them is kept with a full-width dot.

    name    type      path
    price   long      price
    Q1      long      Q1
    Q1.1    long      Q1．1
    shop    stored    shop      (an object: kept, and found by `filter` alone)
"""

import re
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from itertools import combinations
from typing import Any, NamedTuple, Self

from cluster_label.engine.fields import field_filter
from cluster_label.engine.manifest import Manifest
from cluster_label.errors import InputError
from cluster_label.files import ColumnType
from cluster_label.files.table import listed

KEYWORD, STORED = "keyword", "stored"
VALUE_TYPES = ("long", "double", "date", "boolean")
MAX_FIELDS = 900  # of the engine's 1,000, which count each part of a dotted name
MAX_KEYWORD_LENGTH = 256
MAX_DOTS = 10
_OTHER_DOT = "．"
_OURS = ("_", "cluster_label")
_ENGINES_OWN = re.compile(
    "cluster_label|_(id|index|type|source|routing|version|seq_no|primary_term|ignored|ignored_source"
    "|field_names|doc_count|tier|feature|nested_path|data_stream_timestamp)"
)
_MAPPED_IN_FORMAT_1 = re.compile(r"(?!cluster_label|url\Z)[^\W_][\w-]*")
_FORMAT_1_MAX_FIELDS = 200


class Field(NamedTuple):
    type: str
    path: str

    def mapping(self) -> dict[str, Any]:
        if self.type == STORED:
            return {"type": "object", "enabled": False}
        return {"type": self.type, **({"ignore_above": MAX_KEYWORD_LENGTH} if self.type == KEYWORD else {})}


class FieldTypes(Mapping[str, Field]):
    """Each field by its name. It never changes: `extended` makes another."""

    def __init__(self, fields: Mapping[str, Field] | None = None, limit: int = MAX_FIELDS) -> None:
        self._fields = dict(fields or {})
        self._names = {field.path: name for name, field in self._fields.items() if field.path != name}
        self._paths = {field.path for field in self._fields.values()}
        self._parents = {parent for path in self._paths for parent in _parents(path)}
        self.is_full = len(self._paths) + len(self._parents) >= limit
        """Further fields are stored without a type."""

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        if manifest.format > 1:
            return cls({name: Field(type, path) for name, type, path in manifest.fields})
        fields = {
            name: Field(type if type != "unmapped" and _MAPPED_IN_FORMAT_1.fullmatch(name) else STORED, name)
            for name, type in manifest.data.get("field_types", {}).items()
        }
        return cls(fields, _FORMAT_1_MAX_FIELDS)

    @classmethod
    def settled_in(cls, manifest: Manifest) -> Self:
        """Those that a rebuild keeps. Format 1 left some fields unmapped that can have a type now."""
        fields = cls.of(manifest)
        return fields if manifest.format > 1 else cls({n: f for n, f in fields.items() if f.type != STORED})

    def __getitem__(self, name: str) -> Field:
        return self._fields[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._fields)

    def __len__(self) -> int:
        return len(self._fields)

    def to_json(self) -> list[list[str]]:
        return [[name, *field] for name, field in self._fields.items()]

    def properties(self, without: Collection[str] = ()) -> dict[str, Any]:
        """The engine's mappings. Past its limit, an object goes without: it is stored all the same."""
        return {
            field.path: field.mapping()
            for name, field in self._fields.items()
            if name not in without and not (self.is_full and field.type == STORED)
        }

    def extended(self, types: Mapping[str, str], own: Collection[str]) -> "FieldTypes":
        """With those of the fields that are new. `own` are the names that the kind of index has taken.

        A field moves if a rebuild has added one to `own` that needs its place.
        """
        taken = _own_places(tuple(own))
        if moving := [n for n, field in self._fields.items() if n not in own and taken.blocks(field.path)]:
            staying = FieldTypes({n: field for n, field in self._fields.items() if n not in moving})
            return staying.extended({**types, **{name: self[name].type for name in moving}}, own)
        new = sorted((name for name in types if name not in self), key=lambda name: name.count("."))
        if not new:
            return self
        grown = FieldTypes(self._fields)
        for name in new:
            path = name if grown.is_free(name, own) else name.replace(".", _OTHER_DOT)
            while not grown.is_free(path, own) or (path != name and path in types):
                path = _OTHER_DOT + path
            if not grown.is_full or path != name:
                grown._add(name, Field(STORED if grown.is_full else types[name], path))
        order = [*self._fields, *types]
        return FieldTypes({name: grown[name] for name in order if name in grown})

    def is_free(self, path: str, own: Collection[str]) -> bool:
        """Whether the engine can keep a new field there."""
        if path.startswith(_OURS) or path.count(".") > MAX_DOTS or not all(map(str.strip, path.split("."))):
            return False
        return not (_Places(self._paths, self._parents).blocks(path) or _own_places(tuple(own)).blocks(path))

    def restored(self, source: dict[str, Any]) -> dict[str, Any]:
        """A stored source with each field under its own name."""
        return {self._names.get(key, key): value for key, value in source.items()} if self._names else source

    def can_restore(self, source: Mapping[str, Any]) -> bool:
        """False if the source may have a renamed field that is newer than these."""
        return all(key in self._paths for key in source if _OTHER_DOT in key)

    def field(self, name: str) -> Field:
        """Also a field inside a stored object, such as shop.city."""
        if name in self:
            return self[name]
        for parent in _parents(name):
            if parent in self and self[parent].type == STORED:
                return Field(STORED, self[parent].path + name.removeprefix(parent))
        if self.is_full:
            return Field(STORED, name)
        raise InputError(f"There is no field {name!r:.100}. The index has {listed(['id', *self])}.")

    def filter(self, name: str, value: Any) -> dict[str, Any]:
        """The query for records whose field has `value`, or any of a list of values."""
        if name == "id":
            return field_filter(name, value)
        type, path = self.field(name)
        if type not in VALUE_TYPES:
            return field_filter(path, value)
        try:
            read = map(ColumnType(type).read, value if isinstance(value, list | tuple) else [value])
            terms = [{"term": {path: typed}} for typed in read if typed is not None]
        except ValueError as fault:
            raise InputError(f"Cannot filter by {name!r}: {fault}.") from None
        return {"bool": {"should": terms}} if terms else {"match_none": {}}

    def _add(self, name: str, field: Field) -> None:
        self._fields[name] = field
        self._paths.add(field.path)
        self._parents.update(_parents(field.path))
        self.is_full = len(self._paths) + len(self._parents) >= MAX_FIELDS


def own_path(name: str) -> str:
    """Where the engine keeps a field that a kind maps under its very name: No. becomes No."""
    return name.rstrip(".")


def check_own_names(names: Collection[str]) -> None:
    """Refuse fields that the engine cannot keep side by side under these very names."""
    for name in names:
        parts = own_path(name).split(".")
        if _ENGINES_OWN.fullmatch(parts[0]):
            raise InputError(
                f"The name {parts[0]!r} has a meaning of its own. Rename the field {name!r:.100}."
            )
        if not all(map(str.strip, parts)) or len(parts) - 1 > MAX_DOTS:
            raise InputError(
                f"The engine reads the dots in {name!r:.100} as a path, and this one has an empty step or "
                f"more than {MAX_DOTS} dots. Rename that field."
            )
    for first, second in combinations(names, 2):
        if _own_places((first,)).blocks(own_path(second)):
            raise InputError(
                f"The engine reads dots as a path, so it cannot have both the field {first!r:.100} and "
                f"{second!r:.100}. Rename one of them."
            )


class _Places(NamedTuple):
    paths: Collection[str]
    parents: Collection[str]

    def blocks(self, path: str) -> bool:
        """Whether a field there would be one of these, inside one, or around one."""
        return path in self.parents or any(part in self.paths for part in (path, *_parents(path)))


@lru_cache
def _own_places(names: tuple[str, ...]) -> _Places:
    paths = set(map(own_path, names))
    return _Places(paths, {parent for path in paths for parent in _parents(path)})


def _parents(path: str) -> list[str]:
    """a and a.b, of a.b.c."""
    return [path[: dot.start()] for dot in re.finditer(r"\.", path)] if "." in path else []
