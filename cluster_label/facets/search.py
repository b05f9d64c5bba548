"""Any search request, with facets."""

from collections.abc import Mapping
from typing import Any

from cluster_label.documents.query import parse_query, sought_phrases
from cluster_label.engine import Engine
from cluster_label.errors import InputError, check_range
from cluster_label.facets.clause import expand_clauses
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.corpus.targets import on_target
from cluster_label.facets.faceting import facets_of
from cluster_label.facets.options import DEFAULTS, MAX_HITS, FacetOptions
from cluster_label.facets.results import Facets


def search_with_clusters(
    engine: Engine,
    index: str,
    request: Mapping[str, Any],
    *,
    query_hint: str = "",
    mapping: FieldMapping | None = None,
    options: FacetOptions = DEFAULTS,
    cluster_aggs: Mapping[str, Any] | None = None,
    params: Mapping[str, Any] | None = None,
) -> Facets:
    """Run a search body on any index, and cluster the hits that it returns.

    Wherever a query may stand, {"cluster_label": {"query": "..."}} matches as `Documents.search` does.
    The words of `query_hint` never become labels. An index that cluster-label did not build needs `mapping`.
    `params` are URL parameters, such as `routing`, for the search and its AND queries alike.
    """
    try:
        size = int(request.get("size", 10))
    except (TypeError, ValueError, OverflowError):
        raise InputError(f"size must be a number of hits, not {request['size']!r}.") from None
    check_range("The number of hits", size, 0, MAX_HITS)
    terms = parse_query(query_hint)

    def work(target: Target) -> Facets:
        body, found, notices = expand_clauses(target, request, params)
        aggs = expand_clauses(target, {"aggs": cluster_aggs}, params).body["aggs"]
        sought = list(dict.fromkeys([*sought_phrases(terms, target.analyzer), *found]))
        facets = facets_of(target, body, sought, options, aggs, params or {})
        facets.notices += notices
        return facets

    return on_target(engine, index, mapping, work)
