"""The searches that ranking and finding send."""

import math
import re
from collections.abc import Sequence
from functools import partial

from cluster_label.documents.query import Query, parse_query, to_clauses
from cluster_label.engine import Manifest
from cluster_label.engine.vectors import VectorField
from cluster_label.errors import ConflictError, InputError, check_range
from cluster_label.ranking import limits, stored
from cluster_label.ranking.budgets import parse_budget
from cluster_label.ranking.layout import Floats, unit
from cluster_label.ranking.places import shared_analyzer
from cluster_label.text import dictionary_version, fold, phrase_query

BEST_FIRST = ["_score", {stored.ORDER_FIELD: "asc"}]
DEFAULT_RADIUS = "1km"
_WEIGHT_DECIMALS = 5
_METRES = {"": 1, "m": 1, "km": 1000, "mi": 1609.344}


def shortened(weights: Floats) -> Floats:
    """The weights as the engine gets them: of length 1, and short in JSON."""
    return unit(weights.astype(float)).round(_WEIGHT_DECIMALS)


def ranking_query(
    field: VectorField,
    weights: Floats,
    lambda_: float,
    filters: Sequence[Query],
    excluded: Sequence[str] = (),
    size: int = 10,
) -> Query:
    """The body of the search that ranks what `filters` match by `shortened` weights."""
    candidates = {"bool": {"filter": list(filters), "must_not": [ids_filter(excluded)]}}
    # A score may not be negative, and no dot product exceeds the length of a stored vector.
    offset = math.floor(math.hypot(1, lambda_) + 1.1)
    return {
        "size": size,
        "track_total_hits": True,
        "query": field.dot_product(candidates, weights.tolist(), offset),
        "sort": BEST_FIRST,
    }


def finding_query(manifest: Manifest, text: str, filters: Sequence[Query], size: int, offset: int) -> Query:
    """The exact name comes first, then names that hold the text. No score depends on a shard's statistics."""
    is_name = {"term": {stored.NAME_FIELD: stored.lookup_key(text)}}
    in_names = [is_name, *({"match_phrase": {"name": word}} for word in text.split())]
    if text.strip():
        filters = [
            *filters,
            {"bool": {"should": [is_name, {"bool": {"filter": text_filters(manifest, text)}}]}},
        ]
    query = {
        "filter": list(filters),
        "should": [{"constant_score": {"filter": clause}} for clause in in_names],
        "must": {"match_all": {}},
    }
    return {
        "size": size,
        "from": offset,
        "track_total_hits": True,
        "query": {"bool": query},
        "sort": BEST_FIRST,
    }


def area_filter(area: str) -> Query:
    return {"term": {"area": area}}


def ids_filter(ids: Sequence[str]) -> Query:
    return {"ids": {"values": list(ids)}}


def budget_filter(max_budget: float | str) -> Query:
    amount = parse_budget(max_budget)
    if amount is None:
        raise InputError(
            f"The maximum budget must be a positive amount, such as 3000, not {max_budget!r:.40}."
        )
    return {"range": {"budget": {"lte": amount}}}


def category_filter(categories: Sequence[str]) -> Query:
    """Any of the categories, as a category or as the genre."""
    check_range("The number of categories", len(categories), 1, limits.MAX_CATEGORIES)
    check_range("The length of a category", max(map(len, categories)), 1, limits.MAX_NAME_LENGTH)
    return {"terms": {stored.CATEGORIES_FIELD: list(map(stored.lookup_key, categories))}}


def text_filters(manifest: Manifest, text: str) -> list[Query]:
    """A query in the syntax of `search`, over the name, categories, genre or description."""
    check_range("The length of the text", len(text), 0, limits.MAX_TEXT_LENGTH)
    if text.strip() and manifest.dictionary != dictionary_version():
        raise ConflictError(
            f"The index {manifest.name!r} was analysed with {manifest.dictionary}, but this machine has "
            f"{dictionary_version()}, so words could be missed. "
            f"Run `cluster-label reindex --index {manifest.name}`."
        )
    analyzer = shared_analyzer()
    phrase = partial(phrase_query, analyzer, raw_fields=stored.RAW_TEXT_FIELDS)
    return [{"bool": to_clauses(parse_query(text), analyzer, phrase)}] if text.strip() else []


def distance_filter(near: str | Sequence[float] | None, radius: str | float | None) -> Query:
    """`near` is (lat, lon) or "LAT,LON". `radius` is metres, or a text such as "500m" or "2km"."""
    try:
        lat, lon = map(float, fold(near).split(",") if isinstance(near, str) else near or ())
    except (ValueError, TypeError):
        raise InputError("Give the place to be near as LAT,LON, such as 43.068,141.351.") from None
    check_range("The latitude", lat, -90, 90)
    check_range("The longitude", lon, -180, 180)
    spelt = fold(str(DEFAULT_RADIUS if radius is None else radius)).strip()
    distance = re.fullmatch(r"([0-9]{0,9}\.?[0-9]{1,20}) ?(|m|km|mi)", spelt)
    if not distance or not float(distance[1]):
        raise InputError(f"The radius must be a distance such as 500m or 2km, not {radius!r:.40}.")
    metres = float(distance[1]) * _METRES[distance[2]]
    return {"geo_distance": {"distance": f"{metres}m", stored.LOCATION_FIELD: {"lat": lat, "lon": lon}}}
