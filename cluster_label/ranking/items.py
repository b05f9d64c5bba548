"""The Python API of ranking by example."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, TypeVar

from cluster_label.engine import Engine, Manifest, ManifestCache, check_generation, index_info, read_manifest
from cluster_label.engine.field_types import FieldTypes, check_own_names
from cluster_label.engine.live import LiveIndex
from cluster_label.engine.manifest import FORMAT
from cluster_label.errors import ConflictError, InputError, check_range
from cluster_label.files import ReadOptions, Source
from cluster_label.ranking import limits, queries
from cluster_label.ranking.areas import Area
from cluster_label.ranking.filters import Filters, area_filter, field_filters, ids_filter
from cluster_label.ranking.indexing import ItemKind
from cluster_label.ranking.inspection import Inspection, in_their_own_areas
from cluster_label.ranking.lookup import Lookup
from cluster_label.ranking.model import Model
from cluster_label.ranking.ranker import Ranker, check_examples
from cluster_label.ranking.reasons import NOTES, checked_language
from cluster_label.ranking.results import IndexResult, Listing, Ranking
from cluster_label.ranking.schema import ITEMS, KINDS, RESTAURANTS, Schema

Result = TypeVar("Result")
Names = str | Iterable[str]


def _model_of(manifest: Manifest) -> Model:
    if manifest.format < FORMAT:
        raise ConflictError(
            f"The index {manifest.name!r} has format {manifest.format}, which this version cannot rank. "
            f"Run `cluster-label reindex --index {manifest.home}`, which rebuilds it from what it stores."
        )
    return Model.from_json(manifest.data)


_MODELS = ManifestCache(KINDS, _model_of)


@dataclass(frozen=True)
class Items:
    """One index of things that have a `name`, an `area`, and the attributes of its schema.

    It holds no state, so it is cheap to make and safe to share. Each write is visible on return.
    """

    engine: Engine
    name: str
    kind: ClassVar[str] = ITEMS

    @property
    def live(self) -> LiveIndex:
        """For single records, with versions and partial updates."""
        return LiveIndex(self.engine, self.name, ItemKind(Schema()))

    def index(
        self,
        source: Source,
        *,
        numbers: Names = (),
        categories: Names = (),
        texts: Names = (),
        replace: bool = False,
        append: bool = False,
        lambda_: float | None = None,
        shards: int | None = None,
        replicas: int | None = None,
        options: ReadOptions | None = None,
    ) -> IndexResult:
        """Index files or records. `numbers`, `categories` and `texts` name the fields to rank by, and
        `lambda_` weighs phi(x) against x. `append` adds or updates by id, and may extend the schema."""
        if replace and append:
            raise InputError("Give the option `replace` or the option `append`, not both.")
        options, named = (
            options or ReadOptions(),
            [_distinct(names) for names in (numbers, categories, texts)],
        )
        kind = ItemKind(
            Schema.of(self.kind, *named), lambda_, reads=KINDS if append and self.kind == ITEMS else ()
        )
        live = LiveIndex(self.engine, self.name, kind)
        base = read_manifest(self.engine, self.name) if append and live.exists() else None
        schema, before = kind.schema(base), Schema.stored_in(base) if base else Schema.of(self.kind)
        check_own_names(kind.own_fields(base))
        known = {"name", *before.fields, *(FieldTypes.of(base) if base else ())}
        inspection = Inspection(schema, [field for names in named for field in names if field not in known])
        records = inspection.watched(schema.read(source, options))
        if append:
            is_other = base and (schema, kind.lambda_(base)) != (before, base.data["lambda"])
            records = in_their_own_areas(records, live) if base else records
            count = live.append(
                records, shards=shards, replicas=replicas, report=options.report, rebuild_first=bool(is_other)
            )
            if base and schema != before and index_info(self.engine, self.name).changed:
                count = live.reindex()  # these records may be the only ones that have the new fields
        else:
            count = live.build(
                records, replace=replace, shards=shards, replicas=replicas, report=options.report
            )
        return self._result(count, inspection.notes())

    def delete(self, ids: Names) -> IndexResult:
        """Remove items. If one of them is not there, none is removed."""
        return self._result(self.live.delete(_distinct(ids)))

    def reindex(
        self, *, lambda_: float | None = None, shards: int | None = None, replicas: int | None = None
    ) -> IndexResult:
        """Fit the stored items again, with this machine's dictionary."""
        live = LiveIndex(self.engine, self.name, ItemKind(Schema(), lambda_))
        return self._result(live.reindex(shards=shards, replicas=replicas))

    def rank(
        self,
        like: Names,
        to: Names | None = None,
        *,
        unlike: Names = (),
        size: int = 10,
        from_: int = 0,
        method: str | None = None,
        filters: Filters = (),
        max_budget: float | str | None = None,
        category: Names | None = None,
        text: str | None = None,
        near: str | Sequence[float] | None = None,
        radius: str | float | None = None,
        among: Names | None = None,
        exclude: Names = (),
        skip_missing: bool = False,
        lang: str = "en",
    ) -> Ranking:
        """Rank the areas `to`, or what is `near` a position, by examples given as ids or names.

        Every filter must hold. `among` keeps only those ids, and `exclude` leaves ids out. `skip_missing`
        passes over examples that do not exist. `lang` is that of the reasons and notes.
        """
        ranker = Ranker(
            like=_distinct(like),
            unlike=_distinct(unlike),
            to=_distinct(to or ()),
            method=method or limits.DEFAULT_METHOD,
            start=from_,
            size=size,
            filters=_settled(filters),
            max_budget=max_budget,
            categories=_distinct(category or ()),
            text=text,
            near=near,
            radius=radius,
            among=None if among is None else _distinct(among),
            exclude=_distinct(exclude),
            skip_missing=skip_missing,
            lang=checked_language(lang),
        )
        return self._run(ranker.run)

    def schema(self) -> Schema:
        def work(index: Lookup) -> Schema:
            check_generation(self.engine, index.manifest, [])
            return index.model.schema

        return self._run(work)

    def areas(self) -> list[Area]:
        return self._run(Lookup.areas)

    def overview(self) -> dict[str, Any]:
        """The schema and the areas, as JSON."""

        def work(index: Lookup) -> dict[str, Any]:
            schema = index.model.schema
            areas = [area.to_json(with_budget="budget" in schema.numbers) for area in index.areas()]
            return {"schema": schema.to_json(), "areas": areas}

        return self._run(work)

    def find(
        self,
        text: str = "",
        area: str | None = None,
        *,
        size: int = 20,
        offset: int = 0,
        filters: Filters = (),
        sort: str | None = None,
    ) -> Listing:
        """Items that have every word of `text`, of which the last may be unfinished. An empty text lists
        them all. Names come first, unless `sort` is "FIELD:asc" or "FIELD:desc"."""
        check_range("The size", size, 1, limits.MAX_SIZE)
        check_range("The offset", offset, 0, limits.MAX_OFFSET)
        filters = _settled(filters)

        def work(index: Lookup) -> Listing:
            manifest, schema = index.manifest, index.model.schema
            narrowing = [area_filter([index.area(area).name])] if area else []
            narrowing += field_filters(manifest, schema, filters)
            query = queries.finding_query(manifest, schema, text, narrowing, sort)
            hits, total = index.search(query | {"size": size, "from": offset})
            return Listing(total, index.items(hits))

        return self._run(work)

    def get(self, ids: Names) -> Listing:
        """Those of the ids that exist, in the order given."""
        check_examples(wanted := _distinct(ids))

        def work(index: Lookup) -> Listing:
            query = {"bool": {"filter": [ids_filter(wanted), queries.IS_EMBEDDED]}}
            found = {
                item.id: item for item in index.items(index.search({"size": len(wanted), "query": query})[0])
            }
            return Listing(len(found), [found[id] for id in wanted if id in found])

        return self._run(work)

    def _run(self, work: Callable[[Lookup], Result]) -> Result:
        return _MODELS.run(self.engine, self.name, lambda *loaded: work(Lookup(self.engine, *loaded)))

    def _result(self, count: int, notes: Sequence[str] = ()) -> IndexResult:
        def work(index: Lookup) -> IndexResult:
            model, lacks = index.model, []
            if model.is_names_only:
                how = (
                    "with the option `columns`, as ROLE=NAME"
                    if model.schema.kind == RESTAURANTS
                    else "as numbers, categories or texts"
                )
                lacks.append(f"{NOTES['names_only']['en']} If the file has such columns, name them {how}.")
            elif model.schema.kind == RESTAURANTS and not any(
                "budget" in area.numbers for area in model.areas.values()
            ):
                lacks.append("No restaurant has a budget, so rankings cannot tell cheap from dear.")
            return IndexResult(self.name, count, len(index.areas()), [*lacks, *notes])

        return self._run(work)


class Restaurants(Items):
    """Items whose schema has `categories`, `genre`, `description` and `budget` filled in."""

    kind = RESTAURANTS


def _distinct(values: Names) -> list[str]:
    return list(dict.fromkeys(map(str, [values] if isinstance(values, str | int) else values)))


def _settled(filters: Filters) -> Filters:
    """A search may run twice, which a generator could not serve."""
    return list(
        filters.items()
        if isinstance(filters, Mapping)
        else [filters]
        if isinstance(filters, str)
        else filters
    )
