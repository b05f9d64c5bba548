"""Records to a published index. Every point depends on all the records, so every change is a rebuild."""

import hashlib
from collections.abc import Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, Any

import orjson

from cluster_label.engine import Engine, Manifest, check_generation, load_mapping, new_generation, scan
from cluster_label.engine.vectors import VectorField
from cluster_label.errors import InputError, check_range
from cluster_label.files import Record
from cluster_label.ranking import limits
from cluster_label.ranking.places import analyse_places
from cluster_label.ranking.results import NAMES_ONLY, IndexResult
from cluster_label.ranking.stored import KIND, Restaurant, lookup_key, vector_field
from cluster_label.text import dictionary_version

if TYPE_CHECKING:
    from cluster_label.ranking.space import Space


def stored_records(engine: Engine, manifest: Manifest) -> dict[str, Record]:
    records = {}
    for hit in scan(engine, manifest.name):
        check_generation(engine, manifest, [hit])
        records[hit["_id"]] = Restaurant.from_hit(hit).to_record(manifest.name)
    return records


def add_records(records: dict[str, Record], added: Iterable[Record]) -> None:
    """Add or update. Ids that only count rows repeat between areas' files, and must not overwrite."""
    for record in added:
        area = records.get(record.id, record).fields["area"]
        if area != record.fields["area"]:
            raise InputError(
                f"{record.origin}: the id {record.id!r} belongs to a restaurant in {area}. "
                "Give this one another id, or delete that one first."
            )
        records[record.id] = record


def rebuild(
    engine: Engine,
    name: str,
    records: Mapping[str, Record],
    *,
    lambda_: float,
    overwrite: bool,
    base: Manifest | None,
    shards: int | None,
    replicas: int | None,
) -> IndexResult:
    from cluster_label.ranking.space import build_space  # scikit-learn, which ranking does without

    if not records:
        raise InputError(f"There would be no restaurants, so the index {name!r} was left as it is.")
    area_count = len({record.fields["area"] for record in records.values()})
    check_range("The number of areas", area_count, 1, limits.MAX_AREAS)
    space = build_space(analyse_places(list(records.values())), lambda_)
    names_only = not any(place.budget or place.categories for place in space.places) and not any(
        record.fields.get("genre") or record.fields.get("description") for record in records.values()
    )
    notes = _notes(records, space, names_only)
    field = vector_field(engine)
    body = load_mapping(KIND)
    ours = body["mappings"]["properties"]["cluster_label"]["properties"]
    ours["vector"] = field.mapping(ours["vector"], space.model.layout.dimensions)
    with new_generation(
        engine,
        name,
        KIND,
        body,
        dictionary=dictionary_version(),
        overwrite=overwrite,
        base=base,
        shards=shards,
        replicas=replicas,
    ) as generation:
        generation.write(documents(records, space, field))
        count = generation.publish(space.model.to_json() | {"names_only": names_only})
    return IndexResult(name, count, area_count, notes)


def _notes(records: Mapping[str, Record], space: "Space", names_only: bool) -> list[str]:
    """What the data lacks that its owner would want to know."""
    notes = []
    if names_only:
        notes.append(f"{NAMES_ONLY} If the file has such columns, name them with --column ROLE=NAME.")
    elif not any(place.budget for place in space.places):
        notes.append("No restaurant has a budget, so rankings cannot tell cheap from dear.")
    unread = [
        records[place.id].fields["budget"]
        for place in space.places
        if place.budget is None and any(map(str.isdigit, str(records[place.id].fields.get("budget"))))
    ]
    if unread:
        notes.append(
            f"{len(unread):,} budget(s) name no price and count as unknown, such as {unread[0]!r:.60}."
        )
    return notes


def documents(
    records: Mapping[str, Record], space: "Space", field: VectorField
) -> Iterator[tuple[str, dict[str, Any]]]:
    """The id and the engine's document of each restaurant."""
    for area in space.rows.values():
        rows = range(area.start, area.stop)
        drawn = sorted(rows, key=lambda row: hashlib.blake2b(space.places[row].id.encode()).digest())
        draws = {row: draw for draw, row in enumerate(drawn)}
        for row in rows:
            place = space.places[row]
            source = dict(records[place.id].fields)
            spelt = source.pop("budget", None)
            if place.budget is not None:
                source["budget"] = int(place.budget) if place.budget.is_integer() else place.budget
            source["cluster_label"] = {
                **orjson.loads(place.search_terms),
                "vector": field.encode(space.vectors[row]),
                "keywords": " ".join(space.keywords[row]),
                "percentile": round(float(space.percentiles[row]), 4),  # NaN is written as null
                "budget_text": spelt if isinstance(spelt, str) else None,
                "lookup": _lookup(source) | {"order": row, "draw": draws[row]},
            }
            yield place.id, source


def _lookup(fields: Mapping[str, Any]) -> dict[str, Any]:
    categories = filter(None, [*fields.get("categories", ()), fields.get("genre")])
    lookup: dict[str, Any] = {
        "name": lookup_key(fields["name"]),
        "categories": list(map(lookup_key, categories)),
    }
    if fields.get("lat") is not None and fields.get("lon") is not None:
        lookup["location"] = {"lat": fields["lat"], "lon": fields["lon"]}
    return lookup
