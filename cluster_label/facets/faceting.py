"""One search to its facets: fetch the hits, then cluster and label them."""

import time
from collections.abc import Mapping
from typing import Any

from cluster_label.documents.highlights import Highlighter
from cluster_label.engine import EngineError
from cluster_label.errors import InputError
from cluster_label.facets.corpus.indexed import IndexCorpus
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.options import FacetOptions
from cluster_label.facets.paging import add_highlights, fetch_with_page
from cluster_label.facets.pipeline import Group, labelled_groups
from cluster_label.facets.results import Cluster, Facets, describe_run
from cluster_label.facets.summaries import Summariser

ATTEMPTS = 3  # while writes change the matches between the search and its AND queries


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
            corpus = IndexCorpus(target, request, params, clustered)
            groups = labelled_groups(corpus, sought, options)
            if groups == _within(groups, corpus.total) and not corpus.queries.has_lost_hits:
                break
    except EngineError as error:
        # No API says whether a text field has positions, and the engines call their absence a server error.
        if "without position" in str(error):
            raise InputError(f"A field cannot answer AND queries, which need positions. {error}") from None
        raise
    ids = [hit["_id"] for hit in clustered.response["hits"]["hits"]]
    clusters = [Cluster.of(group, ids) for group in _within(groups, corpus.total)]
    for cluster in clusters:
        cluster.filter = corpus.queries.phrase(cluster.label)
    if cluster_aggs and clusters:
        results = corpus.queries.aggregate_each([cluster.positions for cluster in clusters], cluster_aggs)
        for cluster, result in zip(clusters, results, strict=True):
            cluster.aggregations = result
    if highlighter:
        add_highlights(returned, highlighter)
    info = describe_run(options.method, searched - started, time.perf_counter() - started)
    if target.warning:
        info["warning"] = target.warning
    facets = Facets(clusters, clustered.response, clustered.texts, sought, info)
    return facets if page is None else facets.with_page(returned.response["hits"]["hits"], returned.texts)


def _within(groups: list[Group], total: int | None) -> list[Group]:
    """No label may have more matches than the search, as it can if documents arrived meanwhile."""
    if total is None:
        return groups
    return [
        Group(members, [label._replace(total=total) if label.total > total else label for label in labels])
        for members, labels in groups
    ]
