"""The table of methods. A method is three steps: weigh the hits' features, cluster the hits, label them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.facets.steps import clustering, labels, weights
from cluster_label.facets.summaries import Summary
from cluster_label.text.mentions import Integers

if TYPE_CHECKING:
    from cluster_label.facets.options import FacetOptions


class Method(NamedTuple):
    weigh: Callable[[Sequence[Summary], FacetOptions, CorpusStatistics | None], weights.Weights]
    cluster: Callable[[weights.Weights, FacetOptions], Integers]
    label: Callable[[labels.Candidates], labels.Ranking]


METHODS = {
    "default": Method(weights.Topical, clustering.by_linkage, labels.likeliest),
    "paper": Method(weights.TfIdf, clustering.by_k_means, labels.highest_crw),
}
