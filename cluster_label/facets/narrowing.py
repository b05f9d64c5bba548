"""Filters and sort orders on an index's fields, as query DSL."""

from typing import Any

from cluster_label.documents.filters import (
    NUMBER,
    Field,
    as_range,
    range_query,
)
from cluster_label.documents.query import Query
from cluster_label.errors import InputError
from cluster_label.facets.corpus.fetched import as_list
from cluster_label.facets.corpus.protocol import Target
from cluster_label.files import date_span

FIELDS_LISTED = 30


def field_named(target: Target, name: str, purpose: str) -> Field:
    fields = {name: field for name, field in target.fields().items() if not field.is_nested}
    if name not in fields:
        listed = ", ".join([*fields][:FIELDS_LISTED]) + ", …" * (len(fields) > FIELDS_LISTED)
        choice = f"These can be: {listed}." if fields else "The index has no field that can be."
        raise InputError(f"The field {name!r:.100} cannot be used to {purpose}. {choice}")
    return fields[name]


def sort_clause(target: Target, text: str) -> dict[str, Any]:
    """FIELD, FIELD:asc or FIELD:desc. Documents that lack the field come last either way."""
    name, _, order = text.replace("：", ":").rpartition(":")
    if order.lower() not in ("asc", "desc"):
        if name and text not in target.fields():
            raise InputError(f"Sort by FIELD:asc or FIELD:desc, not {text!r:.100}.")
        name, order = text, "desc" if text == "_score" else "asc"
    if name == "_score":
        return {name: order.lower()}
    path, kind, _ = field_named(target, name, "sort")
    return {path: {"order": order.lower(), "unmapped_type": "double" if kind == NUMBER else kind}}


def filter_clause(target: Target, name: str, wanted: Any) -> Query:
    """`wanted` is a value, a range, or a list of which any will do."""
    values = as_list(wanted)
    if not any(as_range(value) or date_span(value) for value in values):
        return target.field_filter(name, wanted)
    field = target.fields().get(name)
    clauses = [_clause(target, name, field, value) for value in values]
    return clauses[0] if len(clauses) == 1 else {"bool": {"should": clauses}}


def _clause(target: Target, name: str, field: Field | None, value: Any) -> Query:
    wanted = as_range(value)
    if field and (in_range := range_query(name, field, value)):
        return target.reach(name, in_range)
    exact = target.field_filter(name, str(value) if wanted else value)
    # On text, 1..2 may be the very value. If no document has it, a range was meant.
    if wanted and wanted.has_ordered_ends and not finds_any(target, exact):
        raise InputError(
            f"The field {name!r} is not one of numbers or dates, so it has no range {wanted}. "
            "A field's type is settled when it is first indexed."
        )
    return exact


def finds_any(target: Target, query: Query) -> bool:
    request = {"query": query, "size": 1, "_source": False, "track_total_hits": False}
    return bool(target.engine.search(target.name, target.visible(request))["hits"]["hits"])
