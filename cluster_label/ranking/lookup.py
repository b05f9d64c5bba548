"""From what a person typed to the areas and restaurants that it means."""

import difflib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from cluster_label.engine import Engine, Manifest, check_generation
from cluster_label.errors import InputError, NotFoundError, check_range
from cluster_label.ranking import limits, stored
from cluster_label.ranking.queries import BEST_FIRST, ids_filter
from cluster_label.ranking.stored import Restaurant, lookup_key

EngineHit = dict[str, Any]
_CANDIDATES = 5
_CANDIDATES_FETCHED = 50


def search(engine: Engine, manifest: Manifest, body: Mapping[str, Any]) -> tuple[list[EngineHit], int]:
    """The hits and their total, sure to come from the manifest's generation."""
    found = engine.search(manifest.name, body)["hits"]
    check_generation(engine, manifest, found["hits"])
    return found["hits"], found["total"]["value"]


def resolve_area(typed: str, areas: Collection[str]) -> str:
    if typed in areas:
        return typed
    check_range("The length of an area's name", len(typed), 1, limits.MAX_NAME_LENGTH)
    same = [name for name in areas if lookup_key(name) == lookup_key(typed)]
    if len(same) == 1:
        return same[0]
    nearest = sorted(areas, key=lambda name: -_likeness(typed, name))[:_CANDIDATES]
    raise NotFoundError(f"No area is called {typed!r}. The nearest are: {', '.join(nearest)}.")


def fetch_examples(engine: Engine, manifest: Manifest, wanted: Sequence[str]) -> list[EngineHit]:
    """The hit, with its vector, for each id or name, in one request. An id wins over a name."""
    by_id = {"constant_score": {"filter": ids_filter(wanted), "boost": 2}}
    by_name = {"constant_score": {"filter": {"terms": {stored.NAME_FIELD: list(map(lookup_key, wanted))}}}}
    body = {
        "size": len(wanted) + _CANDIDATES_FETCHED,
        "query": {"bool": {"should": [by_id, by_name]}},
        "sort": BEST_FIRST,
        "docvalue_fields": [stored.vector_field(engine).name],
    }
    hits, total = search(engine, manifest, body)
    ids = {hit["_id"]: hit for hit in hits}
    names = defaultdict(list)
    for hit in hits:
        names[lookup_key(hit["_source"]["name"])].append(hit)
    if total > len(hits) and len(wanted) > 1 and not ids.keys() >= set(wanted):
        # A chain's branches have crowded out the other names.
        return [ids.get(text) or fetch_examples(engine, manifest, [text])[0] for text in wanted]
    return [ids.get(text) or _only(engine, manifest, text, names[lookup_key(text)]) for text in wanted]


def _only(engine: Engine, manifest: Manifest, name: str, hits: list[EngineHit]) -> EngineHit:
    if len(hits) == 1:
        return hits[0]
    if hits:
        raise InputError(f"Several restaurants are called {name!r}. Give the id of one: {_describe(hits)}.")
    similar = {"match": {"name": {"query": name[:50], "fuzziness": "AUTO", "max_expansions": 5}}}
    hits, _ = search(engine, manifest, {"size": _CANDIDATES_FETCHED, "query": similar, "sort": BEST_FIRST})
    hits.sort(key=lambda hit: (-_likeness(name, hit["_source"]["name"]), hit["_id"]))
    advice = f"The nearest are: {_describe(hits)}." if hits else "`restaurants find` lists them."
    raise NotFoundError(f"No restaurant has the id or name {name!r}. {advice}")


def _likeness(typed: str, name: str) -> float:
    typed, name = lookup_key(typed), lookup_key(name)
    ratio = difflib.SequenceMatcher(None, typed[:100], name[:100]).ratio()
    return ratio + (typed in name) + 0.1 * (typed[:1] == name[:1])


def _describe(hits: Sequence[EngineHit]) -> str:
    places: Iterable[Restaurant] = map(Restaurant.from_hit, hits[:_CANDIDATES])
    return "; ".join(f"{place.id} ({place.name}, {place.area})" for place in places)
