"""What a ranking or a listing may be narrowed by, as query DSL."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from cluster_label.documents.filters import (
    NUMBER,
    Field,
    Range,
    as_range,
    number_bounds,
    range_query,
    split_filter,
)
from cluster_label.documents.query import Query
from cluster_label.engine import Manifest, field_filter
from cluster_label.engine.field_types import FieldTypes, own_path
from cluster_label.errors import ConflictError, InputError, check_range
from cluster_label.files.table import listed
from cluster_label.ranking import limits, stored
from cluster_label.ranking.budgets import parse_budget
from cluster_label.ranking.profiles import shared_analyzer
from cluster_label.ranking.schema import Schema
from cluster_label.text import dictionary_version, fold, fold_name

Filters = Mapping[str, Any] | Iterable[str | tuple[str, Any]]
"""Each is "FIELD=VALUE", "FIELD=A..B", or a field with a value, a `Range` or a list of which any will do."""

DEFAULT_RADIUS = "1km"
_METRES = {"": 1, "m": 1, "km": 1000, "mi": 1609.344}


def field_filters(manifest: Manifest, schema: Schema, filters: Filters) -> list[Query]:
    pairs = [split_filter(one) if isinstance(one, str) else one for one in filters]
    check_range("The number of filters", len(pairs), 0, limits.MAX_FILTERS)
    clauses = []
    for name, wanted in pairs:
        values = list(wanted) if isinstance(wanted, list | tuple) else [wanted]
        check_range("The number of values in a filter", len(values), 1, limits.MAX_CATEGORIES)
        clauses.append({"bool": {"should": [_clause(manifest, schema, name, value) for value in values]}})
    return clauses


def ordered_field(manifest: Manifest, schema: Schema, name: str) -> Field | None:
    """The field, if it has a type to range or sort by. Raises if there is no such field at all."""
    types, own = FieldTypes.of(manifest), ("id", "name", "area", *schema.fields, "lat", "lon")
    if name in (*schema.numbers, "lat", "lon"):
        return Field(own_path(name), NUMBER)
    if name in own:
        return None
    try:
        return Field.of(*types.field(name))
    except InputError:
        raise InputError(
            f"There is no field {name!r:.100}. The index has {listed([*own, *types])}."
        ) from None


def _clause(manifest: Manifest, schema: Schema, name: str, value: Any) -> Query:
    field, wanted = ordered_field(manifest, schema, name), as_range(value)
    if field and (in_range := range_query(name, field, value)):
        return in_range
    if name in (*schema.numbers, "lat", "lon"):
        return {"range": {own_path(name): number_bounds(name, Range(value, value))}}
    if wanted and wanted.has_ordered_ends:
        raise InputError(f"The field {name!r} is not one of numbers or dates, so it has no range {wanted}.")
    if name == "area":
        return area_filter([str(value)])
    if name == "name":
        return {"term": {stored.NAME_FIELD: fold_name(str(value))}}
    for attribute in schema.category_attributes:
        if attribute.name == name:
            return attribute.filter([str(value)])
    return field_filter(name, value) if name in schema.texts else FieldTypes.of(manifest).filter(name, value)


def area_filter(areas: Iterable[str]) -> Query:
    return {"terms": {stored.AREA_FIELD: list(map(fold_name, areas))}}


def ids_filter(ids: Iterable[str]) -> Query:
    return {"ids": {"values": list(ids)}}


def budget_filter(schema: Schema, max_budget: float | str) -> Query:
    if "budget" not in schema.numbers:
        raise InputError("These items have no budget. Filter by one of their numbers, as FIELD=..MAXIMUM.")
    if (amount := parse_budget(max_budget)) is None:
        raise InputError(
            f"The maximum budget must be a positive amount, such as 3000, not {max_budget!r:.40}."
        )
    return {"range": {"budget": {"lte": amount}}}


def category_filter(schema: Schema, labels: Sequence[str]) -> Query:
    """Any of the labels, in any category field."""
    check_range("The number of categories", len(labels), 1, limits.MAX_CATEGORIES)
    check_range("The length of a category", max(map(len, labels)), 1, limits.MAX_NAME_LENGTH)
    if not schema.categories:
        raise InputError("These items have no category field. Filter by another, as FIELD=VALUE.")
    return {"bool": {"should": [attribute.filter(labels) for attribute in schema.category_attributes]}}


def text_filter(manifest: Manifest, schema: Schema, text: str) -> Query:
    """A query in the syntax of `search`, over the name, the categories and the texts."""
    check_range("The length of the text", len(text), 0, limits.MAX_TEXT_LENGTH)
    if not text.strip():
        return {"match_all": {}}
    if manifest.dictionary != dictionary_version():
        raise ConflictError(
            f"The index {manifest.name!r} was analysed with {manifest.dictionary}, but this machine has "
            f"{dictionary_version()}, so words could be missed. "
            f"Run `cluster-label reindex --index {manifest.home}`."
        )
    return schema.text.filter(text, shared_analyzer(), schema.raw_text_fields)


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
