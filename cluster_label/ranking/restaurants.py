"""The Python API of ranking by example."""

import time
from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from cluster_label.engine import Engine, Manifest, ManifestCache, check_generation, read_manifest
from cluster_label.errors import ConflictError, InputError, NotFoundError, check_range
from cluster_label.files import ReadOptions, Record, Source, read_restaurants
from cluster_label.ranking import indexing, limits, lookup, queries
from cluster_label.ranking.areas import Area
from cluster_label.ranking.learning import learn
from cluster_label.ranking.model import Model
from cluster_label.ranking.reasons import Explainer, contributions
from cluster_label.ranking.results import NAMES_ONLY, Hit, IndexResult, Listing, Ranking
from cluster_label.ranking.stored import KIND, Restaurant, vector_field

Result = TypeVar("Result")

_MODELS = ManifestCache(KIND, lambda manifest: Model.from_json(manifest.data))


class Restaurants:
    """One index of restaurants. It holds no state, so it is cheap to make and safe to share."""

    def __init__(self, engine: Engine, name: str) -> None:
        self.engine = engine
        self.name = name

    def index(
        self,
        source: Source,
        *,
        replace: bool = False,
        append: bool = False,
        lambda_: float | None = None,
        shards: int | None = None,
        replicas: int | None = None,
        options: ReadOptions | None = None,
    ) -> IndexResult:
        """Build the index. `lambda_` weighs phi(x) against x: 1, or when appending, what it was."""
        if replace and append:
            raise InputError("Choose one of --replace and --append.")
        _check_lambda(lambda_)
        base = None if replace else self._existing()
        if base and not append:
            raise ConflictError(
                f"The index {self.name!r} exists. Use --replace to rebuild it, or --append to add to it."
            )
        records = indexing.stored_records(self.engine, base) if base else {}
        indexing.add_records(records, read_restaurants(source, options or ReadOptions()))
        return self._rebuild(records, base, lambda_, shards, replicas, overwrite=replace)

    def delete(self, ids: str | Iterable[str]) -> IndexResult:
        """Remove restaurants, and work out the points again from the rest."""
        base = read_manifest(self.engine, self.name, KIND)
        records = indexing.stored_records(self.engine, base)
        for id in _distinct(ids):
            if records.pop(id, None) is None:
                raise NotFoundError(f"No restaurant has the id {id!r}, so none was deleted.")
        return self._rebuild(records, base)

    def reindex(
        self, *, lambda_: float | None = None, shards: int | None = None, replicas: int | None = None
    ) -> IndexResult:
        """Rebuild from what the index stores, with this machine's dictionary."""
        _check_lambda(lambda_)
        base = read_manifest(self.engine, self.name, KIND)
        return self._rebuild(indexing.stored_records(self.engine, base), base, lambda_, shards, replicas)

    def rank(
        self,
        like: str | Iterable[str],
        to: str,
        *,
        unlike: str | Iterable[str] = (),
        size: int = 10,
        method: str | None = None,
        max_budget: float | str | None = None,
        category: str | Iterable[str] | None = None,
        text: str | None = None,
        near: str | Sequence[float] | None = None,
        radius: str | float | None = None,
        among: Sequence[str] | None = None,
    ) -> Ranking:
        """Rank the area `to` by examples, given as ids or names. `among` keeps only those ids."""
        started = time.perf_counter()
        likes, unlikes, chosen = _distinct(like), _distinct(unlike), method or limits.DEFAULT_METHOD
        _check_ranking(likes, unlikes, size, chosen)
        filters = [] if among is None else [queries.ids_filter(among)]
        if max_budget is not None:
            filters.append(queries.budget_filter(max_budget))
        if categories := _distinct(category or ()):
            filters.append(queries.category_filter(categories))
        if near is not None or radius is not None:
            filters.append(queries.distance_filter(near, radius))

        def work(manifest: Manifest, model: Model) -> Ranking:
            area = model.areas[lookup.resolve_area(to, model.areas)]
            all_filters = [
                queries.area_filter(area.name),
                *filters,
                *queries.text_filters(manifest, text or ""),
            ]
            liked, disliked = self._examples(manifest, likes, unlikes)
            weights = queries.shortened(learn(self.engine, manifest, model, chosen, liked, disliked))
            field, excluded = vector_field(self.engine), [hit["_id"] for hit in liked + disliked]
            query = queries.ranking_query(field, weights, model.lambda_, all_filters, excluded, size)
            found, total = lookup.search(self.engine, manifest, query | {"docvalue_fields": [field.name]})

            vectors = field.read(found, model.layout.dimensions)
            parts = contributions(vectors, model.means[area.name], weights, model.layout)
            good, bad, places = (list(map(Restaurant.from_hit, hits)) for hits in (liked, disliked, found))
            explainer = Explainer(
                good, bad, area, is_relative=chosen not in ("nns", "svm") and model.lambda_ > 0
            )
            hits = [
                Hit(place, hit["_score"], part, explainer.reasons(place, part))
                for place, hit, part in zip(places, found, parts, strict=True)
            ]
            notes = [NAMES_ONLY] if manifest.data["names_only"] else []
            took = round(1000 * (time.perf_counter() - started))
            return Ranking(self.name, chosen, area, good, bad, total, hits, query, notes, took)

        return self._run(work)

    def areas(self) -> list[Area]:
        def work(manifest: Manifest, model: Model) -> list[Area]:
            check_generation(self.engine, manifest, [])
            return list(model.areas.values())

        return self._run(work)

    def find(self, text: str = "", area: str | None = None, *, size: int = 20, offset: int = 0) -> Listing:
        """Restaurants that have every word of `text`, names first. An empty text lists them all."""
        check_range("The size", size, 1, limits.MAX_SIZE)
        check_range("The offset", offset, 0, limits.MAX_OFFSET)

        def work(manifest: Manifest, model: Model) -> Listing:
            filters = [queries.area_filter(lookup.resolve_area(area, model.areas))] if area else []
            query = queries.finding_query(manifest, text, filters, size, offset)
            hits, total = lookup.search(self.engine, manifest, query)
            return Listing(total, list(map(Restaurant.from_hit, hits)))

        return self._run(work)

    def get(self, ids: str | Iterable[str]) -> Listing:
        """Those of the ids that exist, in the order given."""
        wanted = _distinct(ids)
        _check_examples(wanted)

        def work(manifest: Manifest, _: Model) -> Listing:
            query = {"size": len(wanted), "query": queries.ids_filter(wanted)}
            found = {hit["_id"]: hit for hit in lookup.search(self.engine, manifest, query)[0]}
            return Listing(len(found), [Restaurant.from_hit(found[id]) for id in wanted if id in found])

        return self._run(work)

    def _run(self, work: Callable[[Manifest, Model], Result]) -> Result:
        return _MODELS.run(self.engine, self.name, work)

    def _examples(
        self, manifest: Manifest, likes: list[str], unlikes: list[str]
    ) -> tuple[list[lookup.EngineHit], list[lookup.EngineHit]]:
        hits = lookup.fetch_examples(self.engine, manifest, likes + unlikes)
        liked, disliked = (
            {hit["_id"]: hit for hit in part} for part in (hits[: len(likes)], hits[len(likes) :])
        )
        if both := liked.keys() & disliked.keys():
            raise InputError(f"{min(both)!r} is both liked and disliked. Leave it out of one.")
        return list(liked.values()), list(disliked.values())

    def _existing(self) -> Manifest | None:
        try:
            return read_manifest(self.engine, self.name, KIND)
        except NotFoundError:
            return None

    def _rebuild(
        self,
        records: dict[str, Record],
        base: Manifest | None,
        lambda_: float | None = None,
        shards: int | None = None,
        replicas: int | None = None,
        overwrite: bool = True,
    ) -> IndexResult:
        if lambda_ is None:
            lambda_ = base.data["lambda"] if base else 1.0
        return indexing.rebuild(
            self.engine,
            self.name,
            records,
            lambda_=lambda_,
            overwrite=overwrite,
            base=base,
            shards=shards,
            replicas=replicas,
        )


def _distinct(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(dict.fromkeys(map(str, values)))


def _check_lambda(lambda_: float | None) -> None:
    if lambda_ is not None:
        check_range("Lambda", lambda_, 0, limits.MAX_LAMBDA)


def _check_examples(examples: list[str]) -> None:
    check_range("The number of examples", len(examples), 0, limits.MAX_EXAMPLES)
    for example in examples:
        check_range("The length of an id or name", len(example), 1, limits.MAX_NAME_LENGTH)


def _check_ranking(likes: list[str], unlikes: list[str], size: int, method: str) -> None:
    if not likes:
        raise InputError("Give at least one restaurant that you like, by id or name.")
    _check_examples(likes + unlikes)
    check_range("The size", size, 1, limits.MAX_SIZE)
    if method not in limits.METHODS:
        raise InputError(f"The method must be one of {', '.join(limits.METHODS)}, not {method!r:.40}.")
