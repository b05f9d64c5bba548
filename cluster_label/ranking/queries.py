"""The searches that ranking and finding send."""

import math
import re
from collections.abc import Sequence

from cluster_label.documents.query import Query
from cluster_label.engine import Manifest
from cluster_label.engine.vectors import WEIGHT_DECIMALS, VectorField
from cluster_label.errors import InputError
from cluster_label.ranking import stored
from cluster_label.ranking.dimensions import Floats, unit
from cluster_label.ranking.filters import ids_filter, ordered_field, text_filter
from cluster_label.ranking.model import Model
from cluster_label.ranking.schema import Schema
from cluster_label.text import fold_name, fold_spelling
from cluster_label.text.phrases import SPANS_FIELD, WORDS_FIELD

BEST_FIRST = ["_score", {stored.ID_FIELD: "asc"}]
IS_EMBEDDED = {"exists": {"field": stored.AREA_FIELD}}
_LAST_WORD = re.compile(r"(?P<before>(?:[^\"「(]*\s)?)(?P<last>\w+)\s*")


def shortened(weights: Floats) -> Floats:
    """The weights as the engine gets them: of length 1, and short in JSON."""
    return unit(weights.astype(float)).round(WEIGHT_DECIMALS)


def ranking_query(
    field: VectorField, weights: Floats, model: Model, filters: Sequence[Query], excluded: Sequence[str]
) -> Query:
    """The body of the search that ranks what `filters` match by `shortened` weights."""
    candidates = {"bool": {"filter": list(filters), "must_not": [ids_filter(excluded)]}}
    # A score may not be negative, and no dot product exceeds the length of a stored vector.
    longest = math.sqrt(1 + model.lambda_**2 + 2 * len(model.schema.numbers))
    scored = field.dot_product(candidates, weights.tolist(), math.floor(longest + 1.1))
    return {"track_total_hits": True, "query": scored, "sort": BEST_FIRST}


def finding_query(
    manifest: Manifest, schema: Schema, text: str, filters: Sequence[Query], sort: str | None
) -> Query:
    """The exact name comes first, then names that hold the text, then whole words before beginnings.

    No score depends on a shard's statistics.
    """
    is_name = {"term": {stored.NAME_FIELD: fold_name(text)}}
    has_words = text_filter(manifest, schema, text)
    ways = [is_name, has_words]
    if typed := _LAST_WORD.fullmatch(text):  # which may be unfinished, as ラーメ is
        begun = [{"prefix": {field: fold_spelling(typed["last"])}} for field in (SPANS_FIELD, WORDS_FIELD)]
        begun.append({"prefix": {stored.NAME_FIELD: fold_name(typed["last"])}})
        ways.append(
            {
                "bool": {
                    "filter": [text_filter(manifest, schema, typed["before"]), {"bool": {"should": begun}}]
                }
            }
        )
    signs = [is_name, has_words, *({"match_phrase": {"name": word}} for word in text.split())]
    query = {
        "filter": [IS_EMBEDDED, *filters, {"bool": {"should": ways}}],
        "should": [{"constant_score": {"filter": sign}} for sign in signs],
    }
    order = [_sort_clause(manifest, schema, sort)] if sort else []
    return {"track_total_hits": True, "query": {"bool": query}, "sort": [*order, *BEST_FIRST]}


def _sort_clause(manifest: Manifest, schema: Schema, sort: str) -> Query:
    """FIELD, FIELD:asc or FIELD:desc. Unknown values come last either way."""
    name, _, order = sort.rpartition(":") if sort.endswith((":asc", ":desc")) else (sort, "", "asc")
    if (field := ordered_field(manifest, schema, name)) is None:
        raise InputError(f"Cannot sort by {name!r}. Name a number or a date, as FIELD:asc or FIELD:desc.")
    return {field.path: order}
