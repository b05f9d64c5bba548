"""From what a person typed to the areas and items that it means."""

import difflib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from cluster_label.engine import Engine, Manifest, check_generation
from cluster_label.engine.field_types import FieldTypes
from cluster_label.errors import InputError, NotFoundError, check_range
from cluster_label.ranking import limits, stored
from cluster_label.ranking.areas import Area
from cluster_label.ranking.filters import area_filter, ids_filter
from cluster_label.ranking.model import Model
from cluster_label.ranking.queries import BEST_FIRST, IS_EMBEDDED
from cluster_label.ranking.stored import EngineHit, Item
from cluster_label.text import fold_name

_CANDIDATES = 5
_CANDIDATES_FETCHED = 50


@dataclass(frozen=True)
class Lookup:
    """One generation of an index, with its model."""

    engine: Engine
    manifest: Manifest
    model: Model

    def answer(self, body: Mapping[str, Any]) -> dict[str, Any]:
        """Sure to come from the manifest's generation."""
        answer = self.engine.search(self.manifest.name, body)
        check_generation(self.engine, self.manifest, answer["hits"]["hits"])
        return answer

    def search(self, body: Mapping[str, Any]) -> tuple[list[EngineHit], int]:
        found = self.answer(body)["hits"]
        return found["hits"], found["total"]["value"]

    def items(self, hits: Sequence[EngineHit]) -> list[Item]:
        types = FieldTypes.of(self.manifest)
        return [Item.from_source(hit["_id"], types.restored(hit["_source"]), self.model) for hit in hits]

    def areas(self) -> list[Area]:
        """With today's counts."""
        counts = stored.counts_by(self.engine, self.manifest, stored.AREA_FIELD)
        check_generation(self.engine, self.manifest, [])
        return [replace(self.area(key), count=counts[key]) for key in sorted(counts)]

    def area(self, typed: str) -> Area:
        check_range("The length of an area's name", len(typed), 1, limits.MAX_NAME_LENGTH)
        if area := self.model.areas.get(fold_name(typed)):
            return area
        hits, total = self.search({"query": area_filter([typed]), "size": 1, "track_total_hits": True})
        if hits:  # it is newer than the fit
            return Area(
                hits[0]["_source"]["area"], total, {}, {name: [] for name in self.model.schema.categories}
            )
        nearest = sorted(self.model.areas_by_name, key=lambda name: -_likeness(typed, name))[:_CANDIDATES]
        raise NotFoundError(f"No area is called {typed!r}. The nearest are: {', '.join(nearest)}.")

    def examples(self, wanted: Sequence[str], *, skip_missing: bool) -> list[EngineHit | None]:
        """The hit, with its vector, for each id or name, in one request. An id wins over a name."""
        by_id = {"constant_score": {"filter": ids_filter(wanted), "boost": 2}}
        by_name = {"constant_score": {"filter": {"terms": {stored.NAME_FIELD: list(map(fold_name, wanted))}}}}
        body = {
            "size": len(wanted) + _CANDIDATES_FETCHED,
            "query": {"bool": {"should": [by_id, by_name], "minimum_should_match": 1, "filter": IS_EMBEDDED}},
            "sort": BEST_FIRST,
            "docvalue_fields": [stored.vector_field(self.engine).name],
        }
        hits, total = self.search(body)
        ids = {hit["_id"]: hit for hit in hits}
        if total > len(hits) and len(wanted) > 1 and not ids.keys() >= set(wanted):
            # A chain's branches have crowded out the other names.
            return [ids.get(text) or self.examples([text], skip_missing=skip_missing)[0] for text in wanted]
        names = defaultdict(list)
        for hit in hits:
            names[fold_name(hit["_source"]["name"])].append(hit)
        return [ids.get(text) or self._only(text, names[fold_name(text)], skip_missing) for text in wanted]

    def _only(self, name: str, hits: list[EngineHit], skip_missing: bool) -> EngineHit | None:
        noun = self.model.schema.noun
        if len(hits) > 1:
            raise InputError(
                f"Several {noun}s are called {name!r}. Give the id of one: {self._describe(hits)}."
            )
        if hits or skip_missing:
            return hits[0] if hits else None
        similar = {"match": {"name": {"query": name[:50], "fuzziness": "AUTO", "max_expansions": 5}}}
        query = {"bool": {"must": similar, "filter": IS_EMBEDDED}}
        hits, _ = self.search({"size": _CANDIDATES_FETCHED, "query": query, "sort": BEST_FIRST})
        hits.sort(key=lambda hit: (-_likeness(name, hit["_source"]["name"]), hit["_id"]))
        advice = f"The nearest are: {self._describe(hits)}." if hits else f"`{noun}s find` lists them."
        raise NotFoundError(f"No {noun} has the id or name {name!r}. {advice}")

    def _describe(self, hits: Sequence[EngineHit]) -> str:
        return "; ".join(f"{item.id} ({item.name}, {item.area})" for item in self.items(hits[:_CANDIDATES]))


def _likeness(typed: str, name: str) -> float:
    typed, name = fold_name(typed), fold_name(name)
    ratio = difflib.SequenceMatcher(None, typed[:100], name[:100]).ratio()
    return ratio + (typed in name) + 0.1 * (typed[:1] == name[:1])
