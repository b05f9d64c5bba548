"""An item as the engine holds it: its own fields, and ours under `cluster_label`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from cluster_label.engine import Engine, Manifest
from cluster_label.engine.vectors import VectorField
from cluster_label.ranking.limits import MAX_AREAS

if TYPE_CHECKING:
    from cluster_label.ranking.model import Model
    from cluster_label.ranking.schema import Schema

NAME_FIELD = "cluster_label.lookup.name"
AREA_FIELD = "cluster_label.lookup.area"  # only the records that we embedded have it
CATEGORIES_FIELD = "cluster_label.lookup.categories"
LOCATION_FIELD = "cluster_label.lookup.location"
ID_FIELD = "cluster_label.lookup.id"  # breaks ties alike on any number of shards
DRAW_FIELD = "cluster_label.lookup.draw"  # a fixed random order, for samples
AFTER_FIT_FIELD = "cluster_label.lookup.after_fit"  # the area, of a record that was written since the fit

EngineHit = dict[str, Any]


@dataclass(frozen=True)
class Item:
    id: str
    source: dict[str, Any]  # its fields, with each of the schema's numbers as a number, or absent if unknown
    area: str  # in the index's commonest spelling
    listed: dict[str, str]  # numbers as the listing spelt them, where that was text
    facts: dict[str, Any]  # by attribute, what the fit saw in it
    schema: "Schema"

    @classmethod
    def from_source(cls, id: str, stored: Mapping[str, Any], model: "Model") -> "Item":
        # Elasticsearch shuffles the keys of a source that it has filtered.
        schema = model.schema
        first = ("name", "area", *schema.fields, "lat", "lon")
        source = {name: stored[name] for name in first if name in stored} | dict(stored)
        ours = source.pop("cluster_label")
        facts = dict(zip((attribute.name for attribute in schema.attributes), ours["facts"], strict=True))
        listed = {field: text for field, text, _ in ours["listed"] if isinstance(text, str)}
        return cls(id, source, model.area_name(source["area"]), listed, facts, schema)

    @property
    def name(self) -> str:
        return str(self.source["name"])

    @cached_property
    def categories(self) -> list[str]:
        """The values of all its category fields. A restaurant without any has its genre."""
        return [label for field in self.schema.category_attributes for label in field.read(self.source)]

    @cached_property
    def keywords(self) -> list[str]:
        """The words that weigh most in its vector."""
        return str(self.facts[self.schema.text.name]).split()

    def number(self, field: str) -> float | None:
        """A range such as 3,001～4,000円 is its midpoint, which is for comparing. Show `text` instead."""
        return self.source.get(field)

    def text(self, field: str) -> str | None:
        """A number as it was listed."""
        value = self.number(field)
        return self.listed.get(field) or (None if value is None else f"{value:,}")

    def percentile(self, field: str) -> float | None:
        """The share of its area that had a lower number when the index was fitted."""
        shares = self.facts.get(field) if field in self.schema.numbers else None
        return shares[0] if shares else None

    @property
    def budget(self) -> float | None:
        return self.number("budget")

    @property
    def budget_text(self) -> str | None:
        return self.listed.get("budget")

    @property
    def budget_percentile(self) -> float | None:
        return self.percentile("budget")

    def to_json(self) -> dict[str, Any]:
        numbers = {
            field: {"text": self.text(field), "percentile": self.percentile(field)}
            for field in self.schema.numbers
        }
        answer: dict[str, Any] = {
            "_id": self.id,
            "_source": self.source,
            "area": self.area,
            "categories": self.categories,
        }
        answer["numbers"] = numbers
        if "budget" in numbers:
            answer |= {"budget_text": self.budget_text, "budget_percentile": self.budget_percentile}
        return answer


def counts_by(engine: Engine, manifest: Manifest, field: str) -> dict[str, int]:
    """How many records each area has, by its key in `field`."""
    areas = {"areas": {"terms": {"field": field, "size": 2 * MAX_AREAS}}}
    request = {"size": 0, "query": {"exists": {"field": field}}, "aggs": areas}
    buckets = engine.search(manifest.name, request)["aggregations"]["areas"]["buckets"]
    return {bucket["key"]: bucket["doc_count"] for bucket in buckets}


def vector_field(engine: Engine) -> VectorField:
    return VectorField("cluster_label.vector", is_packed=engine.is_opensearch)
