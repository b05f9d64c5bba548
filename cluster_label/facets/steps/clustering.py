"""Vectors to clusters. An assignment has each hit's cluster, counted from 0, or -1 for none."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csc_array
from scipy.spatial.distance import squareform

from cluster_label.facets.steps.custom import for_scikit_learn
from cluster_label.facets.steps.features import Floats
from cluster_label.facets.steps.weights import Weights
from cluster_label.text.mentions import Integers

if TYPE_CHECKING:
    from cluster_label.facets.options import FacetOptions

CUT = 0.56  # the tree is cut at this many times the root of the mean similarity
HUB_DAMPING = 0.15
PAPER_CLUSTERS = 10  # the paper gives no k
SAMPLE = 1_000  # linkage is quadratic, so more hits than this join the clusters of a sample


def by_k_means(weights: Weights, options: FacetOptions) -> Integers:
    """The paper's clustering."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    features = weights.features
    if not len(features.keys):
        return np.full(features.hits, -1)
    clusters = options.clusters or min(PAPER_CLUSTERS, options.max_clusters or PAPER_CLUSTERS)
    model = KMeans(min(clusters, features.hits), n_init=10, random_state=0)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # hits may be identical
        return renumbered(model.fit_predict(for_scikit_learn(features.matrix(weights.vectors))))


def by_linkage(weights: Weights, options: FacetOptions) -> Integers:
    hits = weights.features.hits
    if hits == 1:
        return np.array([0 if options.clusters else -1])
    vectors = weights.features.matrix(weights.vectors)
    sample = vectors[:SAMPLE] if hits > SAMPLE else vectors
    if options.clusters:
        assignment = ward(sample, options.clusters)
    else:
        assignment = average_linkage(sample, options.max_clusters or max(25, min(50, round(2.5 * hits**0.5))))
    if hits > SAMPLE:
        assignment = np.concatenate([assignment, nearest_cluster(vectors[SAMPLE:], sample, assignment)])
    return assignment if options.clusters else _twins_merged(weights, assignment)


def _twins_merged(weights: Weights, assignment: Integers) -> Integers:
    """Clusters that are best named by the same phrase are one facet to a reader."""
    if assignment.max() < 1:
        return assignment
    features = weights.features
    likely_scores = weights.of_labels(assignment) * features.sum_by_cluster(None, assignment)
    likely_scores[:, features.holders > 0.9 * features.hits] = 0  # the query, or as good as
    names = likely_scores.argmax(axis=1).tolist()
    first_with_name = [names.index(name) for name in names]
    return renumbered(np.array([*first_with_name, -1])[assignment])


def average_linkage(vectors: csc_array, max_clusters: int) -> Integers:
    """As many clusters as the hits suggest. A hit that resembles no other stays alone, in none."""
    similarities = _similarities(vectors)
    mean = similarities.mean()
    tree = linkage(1 - similarities, "average")
    hits = len(tree) + 1
    # After each merge, how many clusters of two or more hits there are.
    clusters = np.cumsum(1 - (tree[:, :2] >= hits).sum(axis=1))
    closeness = 1 - tree[:, 2]
    merges = int((closeness > CUT * np.sqrt(mean)).sum())
    while 0 < merges < len(tree) and clusters[merges - 1] > max_clusters and closeness[merges] > mean / 2:
        merges += 1
    return renumbered(_roots(tree, merges), min_size=2, most=max_clusters)


def ward(vectors: csc_array, clusters: int) -> Integers:
    """A given number of clusters. Average linkage would give one large cluster and a few strays."""
    distances = np.sqrt(np.maximum(1 - _similarities(vectors), 0).round(9))
    return renumbered(fcluster(linkage(distances, "ward"), clusters, "maxclust"))


def nearest_cluster(others: csc_array, vectors: csc_array, assignment: Integers) -> Integers:
    """For each other hit, the cluster whose hits it resembles most, if more than it does all hits."""
    members = (assignment == np.arange(assignment.max() + 1)[:, None]).astype(np.float64)
    groups = np.vstack([np.ones(len(assignment)), members])
    centroids = (groups / groups.sum(axis=1, keepdims=True)) @ vectors
    closeness = others @ centroids.T
    closeness[:, 0] = closeness[:, 0] * (1 - 1e-9) + 1e-12  # one cluster may be all the hits
    nearest: Integers = closeness.argmax(axis=1) - 1
    return nearest


def renumbered(groups: Integers, min_size: int = 1, most: int | None = None) -> Integers:
    """Number the groups from the largest down, and dissolve those too small or too many. -1 is no group."""
    sizes = np.bincount(groups + 1)
    sizes[0] = 0
    kept = np.argsort(-sizes, kind="stable")[: (sizes >= max(min_size, 1)).sum()][:most]
    numbers = np.full(len(sizes), -1)
    numbers[kept] = np.arange(len(kept))
    return numbers[groups + 1]


def _similarities(vectors: csc_array) -> Floats:
    """Cosines of all pairs, lessened for hits that resemble everything and so would chain clusters."""
    cosines = (vectors @ vectors.T).toarray()
    typical = (cosines.sum(axis=1) - cosines.diagonal()) / len(cosines) + 0.003
    damping = (typical.mean() / typical) ** HUB_DAMPING
    pairs: Floats = squareform(cosines * damping * damping[:, None], checks=False)
    return np.minimum(pairs, 1)


def _roots(tree: Floats, merges: int) -> Integers:
    """The top node above each hit after the first merges. `fcluster` cannot stop between equal heights."""
    hits = len(tree) + 1
    parents = np.arange(hits + merges)
    parents[tree[:merges, :2].astype(np.int64)] = parents[hits:, None].copy()
    for _ in range(hits.bit_length()):
        parents = parents[parents]
    return parents[:hits]
