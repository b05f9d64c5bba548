"""Relative aggregation points (Kato, Ohshima and Tanaka, section 4).

A point is an expectation over one area's restaurants, so each kind is given by its P(x | psi): a weight for
each restaurant. The weights sum to 1, or to 0 where the area has no such point.
"""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from cluster_label.ranking.features import fill_unknown
from cluster_label.ranking.layout import Floats, unit

CLUSTERS = 30
# One size for all areas: otherwise a large area's dearest place would be dearer just for its being large.
SAMPLE_SIZE = 20
BUDGET_REACH = 0.25  # budgets this far apart in percentile have a similarity of 1/e
_USUAL_CLOSENESS = 0.4  # stands in where an area has no budgets
_MOST_TO_FIT_CLUSTERS_ON = 10_000


@dataclass(frozen=True)
class Instances:
    """Restaurants or points, a row each, in the terms that the similarity functions compare."""

    text: Floats
    categories: Floats
    percentile: Floats  # of the budget in its own area; NaN if unknown

    def __getitem__(self, rows: slice) -> "Instances":
        return Instances(self.text[rows], self.categories[rows], self.percentile[rows])


def p_avg(count: int) -> Floats:
    """P(x | psi_AVG) is P(x)."""
    return np.full(count, 1 / count)


def p_max(budgets: Floats, sample_size: int = SAMPLE_SIZE) -> Floats:
    """P(x | psi_MAX): the chance of being the dearest in a sample. Equal budgets share it."""
    known = np.isfinite(budgets)
    _, level, counts = np.unique(budgets[known], return_inverse=True, return_counts=True)
    none_dearer = (np.cumsum(counts) / counts.sum()) ** sample_size
    weights = np.zeros(len(budgets))
    weights[known] = (np.diff(none_dearer, prepend=0) / counts)[level]
    return weights


def p_min(budgets: Floats, sample_size: int = SAMPLE_SIZE) -> Floats:
    """P(x | psi_MIN): the chance of being the cheapest in a sample."""
    return p_max(-budgets, sample_size)


def p_freq(has_category: sparse.csr_array, frequency_overall: Floats) -> Floats:
    """P(x | psi_FREQ): even over the places whose categories are all more frequent here than overall."""
    is_frequent = category_frequency(has_category) > frequency_overall
    return _evenly((has_category.sum(axis=1) > 0) & (has_category @ ~is_frequent == 0))


def p_cls(clusters: NDArray[np.integer], count: int) -> Floats:
    """P(x | S) for each cluster S, a row each."""
    return _evenly(np.arange(count)[:, None] == clusters)


def category_frequency(has_category: sparse.csr_array) -> Floats:
    """freq_X(c), as a share of the places that have categories at all."""
    holders: Floats = has_category.sum(axis=0).astype(np.float64)
    return holders / max(int(np.count_nonzero(has_category.sum(axis=1))), 1)


def cluster(places: Instances) -> NDArray[np.integer]:
    """Cluster all areas together, by cosine. Budgets stay out: they would split the areas, not join them."""

    def directions(rows: slice) -> Floats:
        part = places[rows]
        return unit(np.hstack([part.text, part.categories, np.full((len(part.text), 1), 1e-3, np.float32)]))

    count, most = len(places.text), _MOST_TO_FIT_CLUSTERS_ON
    sample = directions(slice(0, count, -(-count // most)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct places than clusters
        model = KMeans(min(CLUSTERS, count), n_init=1, max_iter=30, random_state=0).fit(sample)
    labels = [model.predict(directions(slice(start, start + most))) for start in range(0, count, most)]
    return np.unique(np.concatenate(labels), return_inverse=True)[1]


def expectation(weights: Floats, places: Instances) -> Instances:
    """a_psi, the integral of x P(x | psi), for each row of weights."""
    weights = weights.astype(np.float32)
    known = np.isfinite(places.percentile)
    with np.errstate(invalid="ignore"):
        percentile = weights[:, known] @ places.percentile[known] / weights[:, known].sum(axis=1)
    return Instances(weights @ places.text, weights @ places.categories, percentile)


def phi(places: Instances, points: Instances) -> Floats:
    """(h_1(x, a_i), h_2(x, a_i), h_3(x, a_i)) for each point a_i in turn, for one area's places.

    The similarities are a cosine on the text (over its whole length, as `features.tf_idf` scales it), a
    cosine on the categories, and the closeness of the budgets' percentiles.
    """
    text = places.text @ unit(points.text).T
    categories = unit(places.categories) @ unit(points.categories).T
    distance = np.abs(places.percentile[:, None] - np.nan_to_num(points.percentile, nan=0.5))
    budget = np.nan_to_num(fill_unknown(np.exp(-distance / BUDGET_REACH)), nan=_USUAL_CLOSENESS)
    return np.stack([text, categories, budget], axis=2, dtype=np.float32).reshape(len(text), -1)


def _evenly(members: NDArray[np.bool_]) -> Floats:
    weights: Floats = members / np.maximum(members.sum(axis=-1, keepdims=True), 1).astype(np.float32)
    return weights
