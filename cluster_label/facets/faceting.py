"""One search to its facets: fetch the hits, then cluster and label them."""

import time
from collections.abc import Mapping
from typing import Any

from cluster_label.documents.highlights import Highlighter
from cluster_label.engine import EngineError
from cluster_label.errors import InputError
from cluster_label.facets.corpus.bounded import these_hits
from cluster_label.facets.corpus.concordance import EngineQueries
from cluster_label.facets.corpus.fetched import Fetched
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.options import FacetOptions
from cluster_label.facets.paging import add_highlights, fetch_with_page
from cluster_label.facets.pipeline import Group, labelled_groups
from cluster_label.facets.results import Cluster, Facets, describe_run
from cluster_label.facets.summaries import Summariser

ATTEMPTS = 3  # while writes change the matches between the search and its AND queries
_PLAIN_SEARCH = {"query", "min_score", "sort", "size", "track_total_hits", "aggs"}


def facets_of(
    target: Target,
    request: Mapping[str, Any],
    sought: list[str],
    options: FacetOptions,
    cluster_aggs: Mapping[str, Any] | None,
    params: Mapping[str, Any],
    *,
    page: Mapping[str, Any] | None = None,
    highlighter: Highlighter | None = None,
) -> Facets:
    """`page` has the `from`, `size` and `sort` of the hits to return, if they are not the clustered ones."""
    started, summariser = time.perf_counter(), Summariser(target.analyzer, sought)
    request = target.visible(request)
    try:
        for _ in range(ATTEMPTS):
            if page is None:
                clustered = returned = target.fetch(request, params, summariser)
            else:
                clustered, returned = fetch_with_page(target, request, page, params, summariser)
            searched = time.perf_counter()
            queries, total = _and_queries(target, request, params, clustered), _exact_total(clustered)
            groups = labelled_groups(
                clustered.summaries, queries, target.analyzer, sought, options, target.statistics, total=total
            )
            if not queries.lost_hits and groups == _within(groups, total):
                break
    except EngineError as error:
        # No API says whether a text field has positions, and the engines call their absence a server error.
        if "without position" in str(error):
            raise InputError(f"A field cannot answer AND queries, which need positions. {error}") from None
        raise
    ids = [hit["_id"] for hit in clustered.response["hits"]["hits"]]
    clusters = [Cluster.of(group, ids) for group in _within(groups, total)]
    for cluster in clusters:
        cluster.filter = queries.phrase(cluster.label)
    if cluster_aggs and clusters:
        results = queries.aggregate_each([cluster.positions for cluster in clusters], cluster_aggs)
        for cluster, result in zip(clusters, results, strict=True):
            cluster.aggregations = result
    if highlighter:
        add_highlights(returned, highlighter)
    info = describe_run(options.method, searched - started, time.perf_counter() - started)
    if target.warning:
        info["warning"] = target.warning
    facets = Facets(clusters, clustered.response, clustered.texts, sought, info)
    return facets if page is None else facets.with_page(returned.response["hits"]["hits"], returned.texts)


def _and_queries(
    target: Target, request: Mapping[str, Any], params: Mapping[str, Any], fetched: Fetched
) -> EngineQueries:
    hits = fetched.response["hits"]["hits"]
    if not all("_id" in hit for hit in hits):
        raise InputError("The hits have no _id, which clusters need. Leave out stored_fields: _none_.")
    if (
        hits
        and "min_score" in request
        and request.keys() <= _PLAIN_SEARCH
        and _exact_total(fetched) == len(hits)
    ):
        request = {"query": these_hits(hits)}  # the same documents, without scoring the index again
    return EngineQueries(target, request, params, hits)


def _exact_total(fetched: Fetched) -> int | None:
    total = fetched.response["hits"].get("total")
    if isinstance(total, dict):
        return total["value"] if total["relation"] == "eq" else None
    return None


def _within(groups: list[Group], total: int | None) -> list[Group]:
    """No label may have more matches than the search, as it can if documents arrived meanwhile."""
    if total is None:
        return groups
    return [
        Group(members, [label._replace(total=total) if label.total > total else label for label in labels])
        for members, labels in groups
    ]
