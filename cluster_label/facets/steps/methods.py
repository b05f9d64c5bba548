"""The table of methods. A method is three steps: weigh the hits' features, cluster the hits, label them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from cluster_label.facets.steps import clustering, labels, weights
from cluster_label.facets.steps.candidates import Candidates, Ranking
from cluster_label.facets.steps.features import Hits
from cluster_label.text.mentions import Integers

if TYPE_CHECKING:
    from cluster_label.facets.options import FacetOptions


class Method(NamedTuple):
    weigh: Callable[[Hits, FacetOptions], weights.Weights]
    cluster: Callable[[weights.Weights, FacetOptions], Integers]
    label: Callable[[Candidates], Ranking]


METHODS = {
    "default": Method(weights.Topical, clustering.by_likeness, labels.likeliest),
    "paper": Method(weights.TfIdf, clustering.by_k_means, labels.highest_crw),
}
