"""One search to its facets: fetch the hits, then cluster and label them."""

import time
from collections.abc import Mapping
from typing import Any

from cluster_label.engine import EngineError
from cluster_label.errors import InputError
from cluster_label.facets.corpus.concordance import EngineQueries
from cluster_label.facets.corpus.targets import Target
from cluster_label.facets.options import FacetOptions
from cluster_label.facets.pipeline import labelled_groups
from cluster_label.facets.results import Cluster, Facets, describe_run
from cluster_label.facets.summaries import Summariser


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
