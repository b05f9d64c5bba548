"""Any search request, with facets."""

import time
from collections.abc import Mapping
from typing import Any

from cluster_label.engine import Engine, EngineError
from cluster_label.errors import InputError, check_range
from cluster_label.facets.concordance import EngineQueries
from cluster_label.facets.mapping import FieldMapping
from cluster_label.facets.options import DEFAULTS, MAX_HITS, FacetOptions
from cluster_label.facets.pipeline import labelled_groups
from cluster_label.facets.results import Cluster, Facets, describe_run
from cluster_label.facets.summaries import Summariser
from cluster_label.facets.targets import Target, on_target
from cluster_label.text.syntax import parse_query, sought_phrases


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
        sought = sought_phrases(terms, target.analyzer)
        return facets_of(target, request, sought, options, cluster_aggs, params or {})

    return on_target(engine, index, mapping, work)


def facets_of(
    target: Target,
    request: Mapping[str, Any],
    sought: list[str],
    options: FacetOptions,
    cluster_aggs: Mapping[str, Any] | None,
    params: Mapping[str, Any],
) -> Facets:
    started = time.perf_counter()
    try:
        response, texts, summaries = target.fetch(request, params, Summariser(target.analyzer, sought))
        searched = time.perf_counter()
        hits = response["hits"]["hits"]
        if not all("_id" in hit for hit in hits):
            raise InputError("The hits have no _id, which clusters need. Leave out stored_fields: _none_.")
        queries = EngineQueries(target, request, params, hits)
        groups = labelled_groups(summaries, queries, target.analyzer, sought, options, target.statistics)
    except EngineError as error:
        # No API says whether a text field has positions, and the engines call their absence a server error.
        if "without position" in str(error):
            raise InputError(f"A field cannot answer AND queries, which need positions. {error}") from None
        raise
    ids = [hit["_id"] for hit in hits]
    clusters = [Cluster.of(group, ids) for group in groups]
    for cluster in clusters:
        cluster.filter = queries.phrase(cluster.label)
    if cluster_aggs and clusters:
        results = queries.aggregate_each([cluster.positions for cluster in clusters], cluster_aggs)
        for cluster, result in zip(clusters, results, strict=True):
            cluster.aggregations = result
    info = describe_run(options.method, searched - started, time.perf_counter() - started)
    if target.warning:
        info["warning"] = target.warning
    return Facets(clusters, response, texts, sought, info)
