"""The second step: each hit's cluster, counted from 0, or -1 for none."""

from __future__ import annotations

import warnings
from typing import TYPE_CHECKING, Any

import numpy as np

from cluster_label.facets.steps import graph, parameters
from cluster_label.facets.steps.custom import for_scikit_learn
from cluster_label.facets.steps.features import Floats
from cluster_label.facets.steps.linkage import average_linkage
from cluster_label.facets.steps.weights import MANY_HITS, Weights
from cluster_label.text import mentions
from cluster_label.text.mentions import Integers

if TYPE_CHECKING:
    from cluster_label.facets.options import FacetOptions

PAPER_CLUSTERS = 10  # the paper gives no k
K_MEANS_STARTS = 10
K_MEANS_WORK = 10_000_000  # clusters x entries x starts, past which the starts get fewer and cheaper
K_MEANS_ROUNDS = 20  # past that work; it takes more only to move a few hits
MOST_CLUSTERS, MOST_CLUSTERS_OF_MANY, CLUSTERS_PER_ROOT_OF_HITS = 25, 50, 2.5
PRODUCTS_PER_HIT = 2_000  # in the search for its neighbours; more makes no better clusters
FINER = (1, 3, 10, 30, 100)  # times the resolution
SETTLING_ROUNDS = 4
FITS = 1.5  # a hit fits a cluster that it resembles this many times as much as it does all hits
AS_GOOD_AS_EQUAL = 0.9  # hits this similar are not parted to make up a number of clusters
NEARLY_ALWAYS_ENOUGH = 0.8  # times the cut: the tree is first built only so deep, which is quicker
_LEAST_LENGTH = 1e-9  # of a centre
_LEAST_TYPICAL = 0.003  # keeps the damping finite for a hit that resembles nothing


def by_k_means(weights: Weights, options: FacetOptions) -> Integers:
    """The paper's clustering."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.preprocessing import normalize

    features = weights.features
    if not len(features.keys):
        return np.full(features.hits, -1)
    clusters = options.clusters or min(PAPER_CLUSTERS, options.max_clusters or PAPER_CLUSTERS)
    vectors, starts = features.sparse(weights.vectors), K_MEANS_WORK // (clusters * len(features.rows))
    model = KMeans(min(clusters, features.hits), n_init=min(max(starts, 1), K_MEANS_STARTS), random_state=0)
    if starts < K_MEANS_STARTS and (shared := features.holders > 1).any():
        # A centre has a number for every feature, and most features are of one hit, which they tie to none.
        vectors = normalize(vectors[:, shared]).astype(np.float32)
        model.set_params(init="random", max_iter=K_MEANS_ROUNDS)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # hits may be identical
        return renumbered(model.fit_predict(for_scikit_learn(vectors)))


def by_likeness(weights: Weights, options: FacetOptions) -> Integers:
    """As many clusters as are asked for, or else as the hits suggest."""
    features = weights.features
    hits, vectors = features.hits, features.table(weights.vectors)
    usual = min(max(MOST_CLUSTERS, round(CLUSTERS_PER_ROOT_OF_HITS * hits**0.5)), MOST_CLUSTERS_OF_MANY)
    most = options.clusters or options.max_clusters or usual
    if hits > MANY_HITS:  # linkage is quadratic
        vectors = vectors.astype(np.float32, copy=False)
        return _settled(vectors, _communities(vectors, options.clusters or 0, most))
    if options.clusters:
        return _settled(vectors, _so_many(_similarities(vectors), options.clusters))
    latin = mentions.have(features.mentions, mentions.LATIN)
    return _cut(_similarities(vectors), np.count_nonzero(latin) / max(len(latin), 1), most)


def renumbered(groups: Integers, min_size: int = 1, most: int | None = None) -> Integers:
    """Number the groups from the largest down, and dissolve those too small or too many. -1 is no group.

    [4, 7, 7, -1] gives [1, 0, 0, -1].
    """
    sizes = np.bincount(groups + 1)
    sizes[0] = 0
    kept = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes >= max(min_size, 1))][:most]
    numbers = np.full(len(sizes), -1)
    numbers[kept] = np.arange(len(kept))
    return numbers[groups + 1]


def _similarities(vectors: Any) -> Floats:
    """Cosines of different hits, lessened for hits that resemble everything and so would chain clusters.

    A hit that is twice as like the others as is usual has its cosines multiplied by (1/2) ** HUB_DAMPING.
    """
    cosines = _products(vectors)
    np.fill_diagonal(cosines, 0)
    typical = cosines.mean(axis=1) + _LEAST_TYPICAL
    damping = (typical.mean() / typical) ** parameters.HUB_DAMPING
    cosines *= damping * damping[:, None]
    return cosines


def _products(rows: Any) -> Floats:
    return np.asarray(_dense(rows @ rows.T), np.float64)


def _dense(table: Any) -> Any:
    return table if isinstance(table, np.ndarray) else table.toarray()


def _sums(vectors: Any, assignment: Integers) -> Any:
    """Clusters by features: the sum of each one's vectors, and sparse if those are."""
    members = assignment == np.arange(assignment.max() + 1)[:, None]
    return (members if isinstance(vectors, np.ndarray) else type(vectors)(members)) @ vectors


def _mean(similarities: Floats) -> float:
    return float(similarities.sum() / max(similarities.size - len(similarities), 1))


def _cut(similarities: Floats, english: float, most: int) -> Integers:
    """Merge down to this search's cut, and on while there are too many clusters, but not below the mean."""
    mean = _mean(similarities)
    cut = parameters.CUT * mean**0.5 * parameters.ENGLISH_CUT**english
    floor = min(cut, mean)
    for depth in (max(cut * NEARLY_ALWAYS_ENOUGH, floor), floor):
        tree = average_linkage(similarities, depth)
        merges = tree.merges_above(cut)
        while 0 < merges < len(tree.clusters) and tree.clusters[merges - 1] > most:
            merges += 1
        if not merges or tree.clusters[merges - 1] <= most:
            break
    return renumbered(tree.groups(merges), min_size=2, most=most)


def _so_many(similarities: Floats, clusters: int) -> Integers:
    """The largest groups of the lowest cut that has enough of them.

    To merge on until no more are left would heap all that is unlike the rest into one.
    """
    tree = average_linkage(similarities, min(_mean(similarities) * FITS, AS_GOOD_AS_EQUAL))
    (enough,) = (tree.clusters >= clusters).nonzero()
    merges = enough[-1] + 1 if len(enough) else min(len(tree.clusters), max(tree.hits - clusters, 0))
    return renumbered(tree.groups(max(merges, tree.merges_above(AS_GOOD_AS_EQUAL))), most=clusters)


def _communities(vectors: Any, least: int, most: int) -> Integers:
    """The largest communities of the hits' nearest neighbours, made finer while there are too few."""
    links = graph.neighbour_graph(graph.nearest_neighbours(vectors, parameters.LEAST_LINK, PRODUCTS_PER_HIT))
    found = np.full(vectors.shape[0], -1)
    for finer in FINER:
        tried = renumbered(graph.communities(links, parameters.RESOLUTION * finer), 2, MANY_HITS)
        found = tried if tried.max() > found.max() else found  # too fine, they fall apart into single hits
        if found.max() + 1 >= least:
            break
    return renumbered(_alike_joined(vectors, found, least), most=most) if found.max() > 0 else found


def _alike_joined(vectors: Any, assignment: Integers, least: int) -> Integers:
    """Communities split a large topic however uniform it is. Linkage joins the parts, and leaves `least`."""
    sizes = np.bincount(assignment[assignment >= 0]).astype(np.float64)
    similarities = _products(_sums(vectors, assignment)) / sizes / sizes[:, None]  # of their hits, on average
    mean = sizes @ similarities @ sizes / sizes.sum() ** 2
    tree = average_linkage(similarities, parameters.CUT * mean**0.5, sizes)
    merges = max(min(len(tree.kept), len(sizes) - least), tree.merges_above(AS_GOOD_AS_EQUAL))
    return np.append(tree.groups(merges), -1)[assignment]


def _settled(vectors: Any, start: Integers) -> Integers:
    """Move each hit to the nearest centre, as k-means does. One that does not fit there stays as it began.

    A hit whose mean cosine is .04 with all hits fits a cluster of 10 if its cosines with them add up to over
    1.5 x .04 x 10.
    """
    hits, assignment = len(start), start
    if start.max() < 0:
        return start
    typical = vectors @ np.asarray(vectors.sum(axis=0)).ravel() / hits
    enough = np.minimum(FITS * typical, AS_GOOD_AS_EQUAL)
    for _ in range(SETTLING_ROUNDS):
        sums = _dense(_sums(vectors, assignment))  # clusters by features
        sizes = np.bincount(assignment[assignment >= 0])
        products = vectors @ sums.T  # hits by clusters: the sum of a hit's cosines with the members
        nearest = (products / np.maximum(np.linalg.norm(sums, axis=1), _LEAST_LENGTH)).argmax(axis=1)
        fits = products[np.arange(hits), nearest] > enough * sizes[nearest]
        assignment = np.where(fits, nearest, start)
    return renumbered(assignment)
