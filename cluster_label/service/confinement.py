"""The query DSL that a stranger may send to a public index.

It is an allow-list, since the DSL keeps gaining ways to read elsewhere. Left out on purpose:
- what fetches from another index: terms lookups, more_like_this documents, indexed shapes, percolate,
  pit, lookup runtime fields;
- what hides a query from this check: wrapper, templates, scripts;
- what sees past an alias's filter: suggest, explain, profile, global, significant and parent-child
  aggregations, and terms with `min_doc_count: 0`.
"""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from cluster_label.service.access import ForbiddenError

MAX_DEPTH = 60
Path = tuple[str, ...]
Rule = Callable[[Any, Path], None]


def confine(
    search: Mapping[str, Any], cluster_aggs: Mapping[str, Any] | None, params: Collection[str] = ()
) -> None:
    """Raise ForbiddenError, naming the place, unless all of the request is on the list."""
    if "search_pipeline" in params:  # it can rewrite the query
        _refuse(("search_pipeline",))
    _SEARCH(search, ("search_request",))
    _aggregations(cluster_aggs or {}, ("cluster_aggs",))


def _refuse(path: Path) -> None:
    raise ForbiddenError(
        f"{'.'.join(path):.300} is not allowed on a public index, since it could read beyond it. "
        "Leave it out or, if the cluster has security, send credentials of your own."
    )


def _data(value: Any, path: Path) -> None:
    """Whatever stands here, the engine takes neither a query nor an index from it."""


def _scalar(value: Any, path: Path) -> None:
    if isinstance(value, dict | list):
        _refuse(path)


def _positive(value: Any, path: Path) -> None:
    if type(value) is not int or value < 1:
        _refuse(path)


def _each(rule: Rule) -> Rule:
    """One value, or a list of them."""

    def check(value: Any, path: Path) -> None:
        for item in value if isinstance(value, list) else (value,):
            rule(item, path)

    return check


def _object(data: str = "", others: Rule | None = None, /, **rules: Rule) -> Rule:
    """An object with the keys in `data` and `rules`. `others` checks any further key's value."""
    known = dict.fromkeys(data.split(), _data) | rules

    def check(value: Any, path: Path) -> None:
        if isinstance(value, list) or len(path) > MAX_DEPTH:
            _refuse(path)
        for key, inner in value.items() if isinstance(value, dict) else ():
            if rule := known.get(key, others):
                rule(inner, (*path, key))
            else:
                _refuse((*path, key))

    return check


def _named(rule: Rule) -> Rule:
    """An object whose keys are the caller's: fields, or names of aggregations."""
    return _object("", rule)


# The grammar is recursive, so these three look their rule up when they run.
def _query(value: Any, path: Path) -> None:
    _QUERY(value, path)


def _inner_hits(value: Any, path: Path) -> None:
    _each(_INNER_HITS)(value, path)


def _aggregations(value: Any, path: Path) -> None:
    _named(_AGGREGATION)(value, path)


def _filters(value: Any, path: Path) -> None:
    (_each(_query) if isinstance(value, list) else _named(_query))(value, path)


_queries, _scalars = _each(_query), _each(_scalar)
_SCORE_FUNCTION = "weight field_value_factor random_score gauss linear exp"
_KNN = _object("field query_vector k num_candidates similarity boost _name", filter=_queries)
_QUERY = _object(
    "match_all match_none match match_phrase match_phrase_prefix match_bool_prefix multi_match "
    "combined_fields query_string simple_query_string term range prefix wildcard regexp fuzzy exists ids "
    "geo_distance geo_bounding_box rank_feature distance_feature",
    cluster_label=_object("query match boost _name"),
    terms=_named(_scalars),
    more_like_this=_object(
        "fields max_query_terms min_term_freq min_doc_freq max_doc_freq min_word_length max_word_length "
        "stop_words analyzer minimum_should_match boost_terms boost _name",
        like=_scalars,
        unlike=_scalars,
    ),
    geo_shape=_named(_object("shape relation")),
    bool=_object(
        "minimum_should_match adjust_pure_negative boost _name",
        must=_queries,
        should=_queries,
        filter=_queries,
        must_not=_queries,
    ),
    boosting=_object("negative_boost boost _name", positive=_query, negative=_query),
    constant_score=_object("boost _name", filter=_query),
    dis_max=_object("tie_breaker boost _name", queries=_queries),
    nested=_object("path score_mode ignore_unmapped boost _name", query=_query, inner_hits=_inner_hits),
    function_score=_object(
        f"{_SCORE_FUNCTION} score_mode boost_mode max_boost min_score boost _name",
        query=_query,
        functions=_each(_object(_SCORE_FUNCTION, filter=_query)),
    ),
)

_SORT = _each(_named(_object("order mode missing unmapped_type numeric_type format")))
_HIGHLIGHTING = (
    "type pre_tags post_tags tags_schema encoder fragment_size number_of_fragments no_match_size order "
    "fragmenter boundary_scanner boundary_scanner_locale boundary_chars boundary_max_scan matched_fields "
    "require_field_match max_analyzed_offset phrase_limit"
)
_HIGHLIGHT = _object(
    _HIGHLIGHTING,
    highlight_query=_query,
    fields=_each(_named(_object(_HIGHLIGHTING, highlight_query=_query))),
)
_FETCHING = "from size _source fields docvalue_fields stored_fields version seq_no_primary_term track_scores"
_INNER_HITS = _object(f"{_FETCHING} name", sort=_SORT, highlight=_HIGHLIGHT)

_BY_VALUE = _object(
    "field missing format keyed size order ranges interval calendar_interval fixed_interval offset time_zone "
    "min_doc_count extended_bounds hard_bounds percents precision_threshold precision sigma origin unit"
)
_BY_VALUES = (
    "avg sum min max stats extended_stats value_count cardinality percentiles missing range date_range "
    "histogram date_histogram geo_bounds geo_centroid geo_distance geohash_grid geotile_grid"
)
_AGGREGATION = _object(
    "meta",
    **dict.fromkeys(_BY_VALUES.split(), _BY_VALUE),
    terms=_object(
        "field size shard_size order missing include exclude shard_min_doc_count show_term_doc_count_error",
        min_doc_count=_positive,
    ),
    filter=_query,
    filters=_object("other_bucket other_bucket_key keyed", filters=_filters),
    nested=_object("path"),
    reverse_nested=_object("path"),
    top_hits=_inner_hits,
    aggs=_aggregations,
    aggregations=_aggregations,
)

_SEARCH = _object(
    f"{_FETCHING} track_total_hits min_score search_after timeout terminate_after",
    query=_query,
    post_filter=_query,
    knn=_each(_KNN),
    sort=_SORT,
    highlight=_HIGHLIGHT,
    collapse=_object("field", inner_hits=_inner_hits),
    rescore=_each(
        _object(
            "window_size", query=_object("query_weight rescore_query_weight score_mode", rescore_query=_query)
        )
    ),
    aggs=_aggregations,
    aggregations=_aggregations,
)
