"""Relative aggregation points (Kato, Ohshima and Tanaka, section 4).

A point is an expectation over one area's items, so each kind is given by its P(x | psi): a weight for each
item. The weights sum to 1, or to 0 where the area has no such point.
"""

import warnings
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from cluster_label.ranking.dimensions import Floats, Mask, unit

if TYPE_CHECKING:
    from scipy import sparse

CLUSTERS = 30
# One size for all areas: otherwise a large area's dearest place would be dearer just for its being large.
SAMPLE_SIZE = 20
_MOST_TO_FIT_CLUSTERS_ON = 10_000
_LENGTH_OF_NOTHING = 1e-3  # gives a direction to items without words or categories


def p_avg(count: int) -> Floats:
    """P(x | psi_AVG) is P(x)."""
    return np.full(count, 1 / count)


def p_max(values: Floats, sample_size: int = SAMPLE_SIZE) -> Floats:
    """P(x | psi_MAX): the chance of being the highest in a sample. Equal values share it.

    For values 1, 5, 5, 9 and samples of 2, none is above 1, 5 and 9 with chances of 1/16, 9/16 and 16/16.
    The steps between those are 1/16, 8/16 and 7/16, so the weights are 1/16, 4/16, 4/16 and 7/16.
    """
    known = np.isfinite(values)
    _, level, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    none_higher = (np.cumsum(counts) / counts.sum()) ** sample_size
    weights = np.zeros(len(values))
    weights[known] = (np.diff(none_higher, prepend=0) / counts)[level]
    return weights


def p_min(values: Floats, sample_size: int = SAMPLE_SIZE) -> Floats:
    """P(x | psi_MIN): the chance of being the lowest in a sample."""
    return p_max(-values, sample_size)


def p_freq(has_category: "sparse.csr_array", frequency_overall: Floats) -> Floats:
    """P(x | psi_FREQ): even over the items whose categories are all more frequent here than overall."""
    is_frequent = category_frequency(has_category) > frequency_overall
    return _evenly((has_category.sum(axis=1) > 0) & (has_category @ ~is_frequent == 0))


def p_cls(clusters: NDArray[np.integer], count: int) -> Floats:
    """P(x | S) for each cluster S, a row each."""
    return _evenly(np.arange(count)[:, None] == clusters)


def category_frequency(has_category: "sparse.csr_array") -> Floats:
    """freq_X(c), as a share of the items that have categories at all."""
    holders: Floats = has_category.sum(axis=0).astype(np.float64)
    return holders / max(int(np.count_nonzero(has_category.sum(axis=1))), 1)


def cluster(blocks: list[Floats]) -> NDArray[np.integer]:
    """Cluster all areas together, by the cosine of `blocks` side by side."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    count, most = len(blocks[0]), _MOST_TO_FIT_CLUSTERS_ON
    blocks = [*blocks, np.full((count, 1), _LENGTH_OF_NOTHING, np.float32)]

    def directions(rows: slice) -> Floats:
        return unit(np.hstack([block[rows] for block in blocks]))

    sample = directions(slice(0, count, -(-count // most)))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # fewer distinct items than clusters
        model = KMeans(min(CLUSTERS, count), n_init=1, max_iter=30, random_state=0).fit(sample)
    labels = [model.predict(directions(slice(start, start + most))) for start in range(0, count, most)]
    return np.unique(np.concatenate(labels), return_inverse=True)[1]


def expectation(weights: Floats, positions: Floats) -> Floats:
    """a_psi, the integral of x P(x | psi), for each row of weights. Rows of NaN are unknown, and left out."""
    weights = weights.astype(np.float32)
    known = ~np.isnan(positions).any(axis=1)
    if known.all():
        return weights @ positions
    with np.errstate(invalid="ignore"):
        mean: Floats = weights[:, known] @ positions[known] / weights[:, known].sum(axis=1, keepdims=True)
    return mean


def _evenly(members: Mask) -> Floats:
    weights: Floats = members / np.maximum(members.sum(axis=-1, keepdims=True), 1).astype(np.float32)
    return weights
