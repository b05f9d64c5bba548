"""Which fields of an index are its attributes. Restaurants are one such schema."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from cluster_label.engine import Manifest
from cluster_label.engine.field_types import own_path
from cluster_label.errors import InputError, check_range
from cluster_label.files import ReadOptions, Record, Source, read_items
from cluster_label.ranking import limits
from cluster_label.ranking.attributes import Attribute, Budget, Categories, Number, Text

RESTAURANTS, ITEMS = KINDS = ("restaurants", "items")
_OWN_ROLES = ("id", "name", "area", "lat", "lon", "cluster_label")
_PARTS = ("text", "speciality", "variety")  # keys of a hit's contributions, beside the fields' names


@dataclass(frozen=True)
class Schema:
    kind: str = ITEMS
    numbers: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, kind: str, numbers: Iterable[str] = (), categories: Iterable[str] = (), texts: Iterable[str] = ()
    ) -> "Schema":
        """A checked schema. That of restaurants has their own fields first."""
        preset = _RESTAURANTS if kind == RESTAURANTS else cls()
        schema = cls(
            kind,
            tuple(dict.fromkeys([*preset.numbers, *numbers])),
            tuple(dict.fromkeys([*preset.categories, *categories])),
            tuple(dict.fromkeys([*preset.texts, *(text for text in texts if text != "name")])),
        )
        check_range("The number of numbers", len(schema.numbers), 0, limits.MAX_NUMBERS)
        check_range("The number of category fields", len(schema.categories), 0, limits.MAX_CATEGORY_FIELDS)
        check_range("The number of text fields", len(schema.texts), 0, limits.MAX_TEXT_FIELDS)
        for field in schema.fields:
            if schema.fields.count(field) > 1:
                raise InputError(f"The field {field!r} can be only one of a number, a category and a text.")
            if field in _OWN_ROLES or (field in _PARTS and field not in schema.texts):
                raise InputError(f"The name {field!r} has a meaning of its own. Rename that field.")
        return schema

    @classmethod
    def stored_in(cls, manifest: Manifest) -> "Schema":
        """Format 1 knew restaurants only, and stored no schema."""
        return cls.of(**manifest.data.get("schema", {"kind": RESTAURANTS}))

    def extended(self, other: "Schema") -> "Schema":
        return self.of(
            self.kind,
            self.numbers + other.numbers,
            self.categories + other.categories,
            self.texts + other.texts,
        )

    def read(self, source: Source, options: ReadOptions) -> Iterator[Record]:
        named = {"numbers": self.numbers, "categories": self.categories, "texts": self.texts}
        return read_items(source, options, **named, restaurants=self.kind == RESTAURANTS)

    @property
    def noun(self) -> str:
        return self.kind.removesuffix("s")

    @property
    def raw_text_fields(self) -> list[str]:
        """Those that the engine holds as characters."""
        return ["name", *map(own_path, self.texts), *(f"{own_path(field)}.text" for field in self.categories)]

    @property
    def fields(self) -> tuple[str, ...]:
        return (*self.categories, *self.texts, *self.numbers)

    @cached_property
    def text(self) -> Text:
        return Text(self.texts)

    @cached_property
    def category_attributes(self) -> list[Categories]:
        genre = "genre" if self.kind == RESTAURANTS else ""
        return [Categories(field, genre if field == "categories" else "") for field in self.categories]

    @cached_property
    def number_attributes(self) -> list[Number]:
        is_budget = self.kind == RESTAURANTS
        return [Budget() if is_budget and field == "budget" else Number(field) for field in self.numbers]

    @cached_property
    def attributes(self) -> list[Attribute[Any, Any]]:
        """In the order of their dimensions."""
        return [self.text, *self.category_attributes, *self.number_attributes]

    def to_json(self) -> dict[str, Any]:
        return {
            key: list(value) if isinstance(value, tuple) else value for key, value in asdict(self).items()
        }


_RESTAURANTS = Schema(RESTAURANTS, ("budget",), ("categories",), ("genre", "description"))
