"""A restaurant as the engine holds it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from cluster_label.engine import Engine
from cluster_label.engine.vectors import VectorField
from cluster_label.files import Record
from cluster_label.text import fold

KIND = "restaurants"
NAME_FIELD = "cluster_label.lookup.name"
CATEGORIES_FIELD = "cluster_label.lookup.categories"
LOCATION_FIELD = "cluster_label.lookup.location"
ORDER_FIELD = "cluster_label.lookup.order"  # by area and id: breaks ties alike on any number of shards
DRAW_FIELD = "cluster_label.lookup.draw"  # a fixed random order within the area, for samples
RAW_TEXT_FIELDS = ("name", "genre", "description", "categories.text")
_FIELD_ORDER = ("name", "area", "categories", "genre", "description", "budget", "lat", "lon")


@dataclass(frozen=True)
class Restaurant:
    id: str
    source: dict[str, Any]  # its fields, with the budget as a number, or absent if unknown
    budget_text: str | None  # as the listing spelt it, unless that was a number
    budget_percentile: float | None  # the share of its area that is cheaper
    keywords: list[str]  # the words that weigh most in its vector

    @classmethod
    def from_hit(cls, hit: Mapping[str, Any]) -> "Restaurant":
        # Elasticsearch shuffles the keys of a source that it has filtered.
        stored = hit["_source"]
        source = {name: stored[name] for name in _FIELD_ORDER if name in stored} | stored
        ours = source.pop("cluster_label")
        return cls(hit["_id"], source, ours.get("budget_text"), ours["percentile"], ours["keywords"].split())

    @property
    def name(self) -> str:
        return str(self.source["name"])

    @property
    def area(self) -> str:
        return str(self.source["area"])

    @property
    def budget(self) -> float | None:
        return self.source.get("budget")

    @property
    def categories(self) -> list[str]:
        """Its categories, or else its genre."""
        return categories_of(self.source)

    def to_json(self) -> dict[str, Any]:
        return {
            "_id": self.id,
            "_source": self.source,
            "budget_text": self.budget_text,
            "budget_percentile": self.budget_percentile,
        }

    def to_record(self, index: str) -> Record:
        """The record that it was made from."""
        fields = self.source | ({} if self.budget_text is None else {"budget": self.budget_text})
        return Record(self.id, fields, f"the index {index!r}", {})


def categories_of(fields: Mapping[str, Any]) -> list[str]:
    return fields.get("categories") or ([fields["genre"]] if fields.get("genre") else [])


def vector_field(engine: Engine) -> VectorField:
    return VectorField("cluster_label.vector", is_packed=engine.is_opensearch)


def lookup_key(name: str) -> str:
    """Names match whatever their width, case and spacing."""
    return "".join(fold(name).split())
