"""One ranking: resolve the examples, learn weights, have the engine score, and explain the hits."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cluster_label.documents.query import Query
from cluster_label.errors import InputError, NotFoundError, check_range
from cluster_label.ranking import explaining, filters, limits, queries, tastes
from cluster_label.ranking.areas import Area
from cluster_label.ranking.attributes.base import Comparison
from cluster_label.ranking.bands import agree_on_a_band
from cluster_label.ranking.linear_models import Examples
from cluster_label.ranking.lookup import Lookup
from cluster_label.ranking.reasons import NOTES
from cluster_label.ranking.results import Hit, Ranking
from cluster_label.ranking.stored import EngineHit, Item, vector_field
from cluster_label.ranking.training import learn


@dataclass(frozen=True)
class Ranker:
    """The arguments of `Items.rank`, checked."""

    like: list[str]
    unlike: list[str]
    to: list[str]
    method: str
    start: int
    size: int
    filters: filters.Filters
    max_budget: float | str | None
    categories: list[str]
    text: str | None
    near: str | Sequence[float] | None
    radius: str | float | None
    among: Sequence[str] | None
    exclude: list[str]
    skip_missing: bool
    lang: str

    def __post_init__(self) -> None:
        if not self.like:
            raise InputError("Give at least one example that you like, by id or name.")
        if not self.to and self.near is None:
            raise InputError(
                "Say what to rank: an area with the option `to`, or a position with the option `near`."
            )
        check_examples(self.like + self.unlike)
        check_range("The size", self.size, 1, limits.MAX_SIZE)
        check_range("The first hit of a page", self.start, 0, limits.MAX_OFFSET)
        check_range("The number of areas to rank", len(self.to), 0, limits.MAX_TARGETS)
        check_range("The number of excluded ids", len(self.exclude), 0, limits.MAX_EXCLUDED)
        if self.method not in limits.METHODS:
            raise InputError(
                f"The method must be one of {', '.join(limits.METHODS)}, not {self.method!r:.40}."
            )

    def run(self, index: Lookup) -> Ranking:
        started, model, field = time.perf_counter(), index.model, vector_field(index.engine)
        areas = list({area.name: area for area in map(index.area, self.to)}.values())
        narrowing = self._narrowing(index, areas)
        liked, disliked, missing = self._examples(index)
        good, bad = index.items(liked), index.items(disliked)
        weights, examples = learn(index, self.method, liked, disliked)
        weights = queries.shortened(weights)
        excluded = [*(example.id for example in good + bad), *self.exclude]
        query = queries.ranking_query(field, weights, model, narrowing, excluded)
        query |= {"from": self.start, "size": self.size}
        found, total, lifts = self._page(index, query, self._tastes(index, examples, good))

        items = index.items(found)
        parts = explaining.contributions(model, items, field.read(found, model.dimensions.count), weights)
        is_relative = self.method not in ("nns", "svm") and model.lambda_ > 0
        comparison = Comparison(good, bad, model.areas_by_name, is_relative)
        hits = []
        for item, hit, part in zip(items, found, parts, strict=True):
            if item.id in lifts:
                part[explaining.VARIETY] = lifts[item.id]
            hits.append(Hit(item, hit["_score"], part, explaining.reasons(item, part, comparison, self.lang)))
        applies = {"names_only": model.is_names_only, "missing": missing, "nothing": not total}
        applies["past_the_end"] = total and not hits
        notes = [NOTES[note][self.lang].format(", ".join(missing)) for note in NOTES if applies[note]]
        query["query"] = tastes.with_lifts(query["query"], lifts)
        took = round(1000 * (time.perf_counter() - started))
        return Ranking(
            index.manifest.name, self.method, areas, good, bad, missing, total, hits, query, notes, took
        )

    def _narrowing(self, index: Lookup, areas: list[Area]) -> list[Query]:
        manifest, schema = index.manifest, index.model.schema
        clauses = [filters.area_filter(area.name for area in areas) if areas else queries.IS_EMBEDDED]
        clauses += filters.field_filters(manifest, schema, self.filters)
        if self.among is not None:
            clauses.append(filters.ids_filter(self.among))
        if self.max_budget is not None:
            clauses.append(filters.budget_filter(schema, self.max_budget))
        if self.categories:
            clauses.append(filters.category_filter(schema, self.categories))
        if self.text:
            clauses.append(filters.text_filter(manifest, schema, self.text))
        if self.near is not None or self.radius is not None:
            clauses.append(filters.distance_filter(self.near, self.radius))
        return clauses

    def _examples(self, index: Lookup) -> tuple[list[EngineHit], list[EngineHit], list[str]]:
        wanted = self.like + self.unlike
        hits = index.examples(wanted, skip_missing=self.skip_missing)
        liked, disliked = (
            {hit["_id"]: hit for hit in part if hit}
            for part in (hits[: len(self.like)], hits[len(self.like) :])
        )
        if both := liked.keys() & disliked.keys():
            raise InputError(f"{min(both)!r} is both liked and disliked. Leave it out of one.")
        if not liked:
            raise NotFoundError(f"None of the liked examples exists: {', '.join(self.like):.200}.")
        missing = [text for text, hit in zip(wanted, hits, strict=True) if not hit]
        return list(liked.values()), list(disliked.values()), missing

    def _tastes(self, index: Lookup, examples: Examples, liked: list[Item]) -> tastes.Tastes | None:
        """None if the examples agree on a number: that is then their taste, whatever their categories."""
        attributes = index.model.schema.category_attributes
        if not (self.method == "default" and attributes and (found := tastes.Tastes(attributes[0], liked))):
            return None
        agreed = (
            agree_on_a_band(examples.vectors[:, knots], examples.area_means[:, knots])
            for knots in index.model.dimensions.places
        )
        return None if any(agreed) else found

    def _page(
        self, index: Lookup, query: dict[str, Any], wanted: tastes.Tastes | None
    ) -> tuple[list[EngineHit], int, dict[str, float]]:
        """The hits, their total, and what was added to the scores of those that were lifted."""
        with_vectors = {"docvalue_fields": [vector_field(index.engine).name]}
        if wanted is None:
            return *index.search(query | with_vectors), {}
        end = self.start + self.size
        first_page = {"from": 0, "size": tastes.PAGE, **with_vectors}
        aggregations = wanted.aggregations({"sort": queries.BEST_FIRST, **with_vectors})
        answer = index.answer(query | first_page | {"aggs": aggregations})
        lifted = wanted.lifted(answer["hits"]["hits"], answer["aggregations"])
        lifts = {hit["_id"]: lift for hit, lift in lifted}
        if end > tastes.PAGE:
            return *index.search(
                query | with_vectors | {"query": tastes.with_lifts(query["query"], lifts)}
            ), lifts
        hits = [hit for hit in answer["hits"]["hits"] if hit["_id"] not in lifts]
        hits += [hit | {"_score": hit["_score"] + lift} for hit, lift in lifted]
        hits.sort(key=lambda hit: (-hit["_score"], hit["_id"]))
        return hits[self.start : end], answer["hits"]["total"]["value"], lifts


def check_examples(examples: list[str]) -> None:
    check_range("The number of examples", len(examples), 0, limits.MAX_EXAMPLES)
    for example in examples:
        check_range("The length of an id or name", len(example), 1, limits.MAX_NAME_LENGTH)
