"""What the fields of other people's indices can do, as `_field_caps` tells it to anyone who may read them."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import orjson

from cluster_label.engine import Engine
from cluster_label.errors import InputError

TEXT_TYPES = {"text", "match_only_text", "search_as_you_type", "annotated_text"}
KEYWORD_TYPES = {"keyword", "constant_keyword", "wildcard"}
NUMBER_TYPES = {"long", "integer", "short", "byte", "unsigned_long"}
NUMBER_TYPES |= {"double", "float", "half_float", "scaled_float"}
DATE_TYPES = {"date", "date_nanos"}
_CONTAINERS = {"object", "nested"}


class Mapped(NamedTuple):
    """One field as some of the indices map it."""

    name: str
    type: str
    indices: frozenset[str]
    is_searchable: bool
    is_aggregatable: bool


class Capabilities:
    """Of the named fields, their parents and their sub-fields, or else of all fields."""

    def __init__(self, engine: Engine, index: str, fields: Sequence[str] = ()) -> None:
        wanted = ",".join(f"{field},{field}.*" for field in fields) or "*"
        answer = engine.request(
            "GET", index, "_field_caps", params={"fields": wanted, "include_unmapped": True}
        )
        self.indices = frozenset(answer["indices"])
        self._fields = {
            name: mapped
            for name, types in sorted(answer["fields"].items())
            if (mapped := self._read(name, types))
        }

    def __iter__(self) -> Iterator[str]:
        """The names of the users' fields, without the engine's own and ours."""
        return (
            name for name in self._fields if "._" not in f".{name}" and not name.startswith("cluster_label")
        )

    def __getitem__(self, name: str) -> list[Mapped]:
        return self._fields.get(name, [])

    def types(self, name: str) -> set[str]:
        return {mapped.type for mapped in self[name]}

    def sub_fields(self, name: str) -> list[Mapped]:
        """Other ways in which the same value is indexed, such as `body.ja` and `section.keyword`."""
        if self.types(name) & _CONTAINERS:
            return []
        return [
            mapped for other in self._fields if other.rpartition(".")[0] == name for mapped in self[other]
        ]

    def is_sub_field(self, name: str) -> bool:
        return bool(self.types(name.rpartition(".")[0]) - _CONTAINERS)

    def nested_parents(self, name: str) -> list[str]:
        """Innermost first."""
        parents = (name.rsplit(".", depth)[0] for depth in range(1, name.count(".") + 1))
        return [parent for parent in parents if "nested" in self.types(parent)]

    def text_field(self, name: str) -> str:
        """The field itself if phrases can be searched for in it, or else a sub-field where they can."""
        if self.nested_parents(name):
            cause = "it is inside a nested field"
        else:
            for candidate in (name, *(mapped.name for mapped in self.sub_fields(name))):
                if self._is_text(candidate):
                    return candidate
            if others := self.types(name) - TEXT_TYPES:
                cause = f"its type is {' and '.join(sorted(others))}"
            else:
                cause = "it is not indexed" if self[name] else "the mapping has no such field"
        raise InputError(
            f"The field {name!r} cannot answer AND queries: {cause}. Name an indexed text field."
        )

    def text_fields(self) -> list[str]:
        """Those that are indexed as text, outside any nested field."""
        return [name for name in self if self._is_text(name) and not self.nested_parents(name)]

    def lacking(self, names: Sequence[str]) -> list[str]:
        """The indices that have none of these fields."""
        return sorted(self.indices.difference(*(mapped.indices for name in names for mapped in self[name])))

    def _is_text(self, name: str) -> bool:
        return bool(self[name]) and all(m.type in TEXT_TYPES and m.is_searchable for m in self[name])

    def _read(self, name: str, types: dict[str, Any]) -> list[Mapped]:
        return [
            Mapped(
                name,
                type,
                frozenset(found.get("indices") or self.indices),
                found["searchable"],
                found["aggregatable"],
            )
            for type, found in types.items()
            if type != "unmapped"
        ]


def text_fields(engine: Engine, index: str) -> list[str]:
    """The fields that can serve as title and body of an index that cluster-label did not build."""
    names = Capabilities(engine, index).text_fields()
    if not names:
        return []
    # No API says whether a field has positions, but a phrase query fails without them.
    probes = ({"size": 0, "query": {"match_phrase": {name: "丂丄丅 qq zz"}}} for name in names)
    lines = b"".join(b"{}\n%b\n" % orjson.dumps(probe) for probe in probes)
    answers = engine.request("POST", index, "_msearch", body=lines)["responses"]
    return [
        name for name, answer in zip(names, answers, strict=True) if "without position" not in str(answer)
    ]
