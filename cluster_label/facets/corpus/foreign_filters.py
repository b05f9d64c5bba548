"""Filters on the fields of other people's indices."""

from collections.abc import Sequence
from typing import Any

from cluster_label.documents.query import Query
from cluster_label.errors import InputError
from cluster_label.facets.corpus.capabilities import KEYWORD_TYPES, TEXT_TYPES, Capabilities, Mapped

_HOLD_NO_VALUE = {"object", "nested", "completion", "dense_vector", "sparse_vector", "knn_vector", "binary"}


def value_filter(capabilities: Capabilities, field: str, values: Sequence[Any]) -> Query:
    """Documents whose `field` has one of the values: the whole value, wherever an index keeps it whole."""
    if unusable := capabilities.types(field) & _HOLD_NO_VALUE:
        raise InputError(
            f"Cannot filter by {field!r}: its type is {min(unusable)}. Name a field of plain values."
        )
    keywords = [m for m in capabilities.sub_fields(field) if m.type in KEYWORD_TYPES and m.is_searchable]
    # Others, such as `section.lower`, may have changed the value.
    keywords.sort(key=lambda mapped: not mapped.name.endswith((".keyword", ".raw")))
    ways = [m for m in capabilities[field] if m.type not in TEXT_TYPES] + keywords
    ways += [m for m in capabilities[field] if m.type in TEXT_TYPES]

    clauses, left = [], capabilities.indices
    for mapped in ways:  # each index takes the first way that it has
        if indices := left & mapped.indices:
            left -= indices
            clause = within_nested(capabilities, field, _has_value(mapped, values))
            only_there = {"terms": {"_index": sorted(indices)}}
            clauses.append(
                clause if indices == capabilities.indices else {"bool": {"filter": [only_there, clause]}}
            )
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}


def within_nested(capabilities: Capabilities, field: str, query: Query) -> Query:
    """A query on a field inside a nested one finds nothing unless it names that."""
    for parent in capabilities.nested_parents(field):
        query = {"nested": {"path": parent, "query": query, "ignore_unmapped": True}}
    return query


def _has_value(mapped: Mapped, values: Sequence[Any]) -> Query:
    if mapped.type in TEXT_TYPES and values:
        return {"bool": {"should": [{"match_phrase": {mapped.name: value}} for value in values]}}
    return {"terms": {mapped.name: list(values)}}
