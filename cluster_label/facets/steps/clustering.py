"""Vectors to clusters. An assignment has each hit's cluster, counted from 0, or -1 for none."""

import warnings

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csc_array
from scipy.spatial.distance import squareform

from cluster_label.facets.steps.features import Floats
from cluster_label.text.mentions import Integers

CUT = 0.56  # the tree is cut at this many times the root of the mean similarity
HUB_DAMPING = 0.15


def k_means(vectors: csc_array, clusters: int) -> Integers:
    """The paper's clustering."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    rows = vectors.tocsr()
    rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # hits may be identical
        model = KMeans(min(clusters, rows.shape[0]), n_init=10, random_state=0).fit(rows)
    return renumbered(model.labels_)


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
