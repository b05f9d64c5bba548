"""Texts to groups: the communities of their neighbour graph. A text in no group has -1.

Groups are joined through a table `into`, which has the group that each becomes part of. The -1 that is
appended to it keeps the texts in no group there:

    groups                          [0, 1, 2, -1, 2]
    into                            [0, 1, 0]            2 joins 0
    np.append(into, -1)[groups]     [0, 1, 0, -1, 0]
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cluster_label.facets.steps.clustering import renumbered
from cluster_label.facets.steps.graph import communities, nearest_neighbours, neighbour_graph
from cluster_label.text.mentions import Integers
from cluster_label.topics.embeddings import with_embeddings
from cluster_label.topics.terms import Floats, scaled_columns, sums_by_group, unit_rows

LEAST_COSINE = 0.08  # of neighbours
PRODUCTS_PER_TEXT = 12_000  # in the search for its neighbours; with fewer, small topics get worse
COARSEST, FINEST = ((20, 100), (0.8, 1.5)), 7.0  # the first by number of texts: 0.8 for 20, and 1.5 from 100
TEXTS_AT_RESOLUTION_ONE = 300
PULL = 0.12  # of a group's links, beyond what the other's size explains
FINER_WITH_EMBEDDINGS = 2.1  # their neighbours agree more, so communities come out larger
TOPICALITY_POWER = 0.2
TWINS = 0.7  # groups whose centres have this cosine are one
RELATED, SIZE_PENALTY = 0.05, 0.5
MOST_GROUPS = 600  # joining them takes cubic time
_FINER_STEPS = 6
_PRIOR_CHANCE, _PRIOR_PAIRS = 0.05, 6


class Grouper:
    def __init__(
        self, vectors: csr_array, repeats: Integers, min_size: int, embeddings: Floats | None = None
    ) -> None:
        """`repeats` counts the rows that have each text, and `min_size` is in rows."""
        self._vectors, self._repeats, self._min_size = vectors, repeats, min_size
        self._embeddings = embeddings
        self._resolution = resolution_for(len(repeats), embeddings is not None)
        if embeddings is not None:
            self._graph = neighbour_graph(with_embeddings(vectors, embeddings))
            return
        # A first grouping shows which words keep to a subject. The second trusts those more.
        self._graph = neighbour_graph(nearest_neighbours(vectors, LEAST_COSINE, PRODUCTS_PER_TEXT))
        if len(repeats) > TEXTS_AT_RESOLUTION_ONE:
            trust = topicality(vectors, communities(self._graph, self._resolution)) ** TOPICALITY_POWER
            trusted = unit_rows(scaled_columns(vectors, trust))
            self._graph = neighbour_graph(nearest_neighbours(trusted, LEAST_COSINE, PRODUCTS_PER_TEXT))

    def natural(self) -> Integers:
        """As many groups as the texts suggest."""
        groups = self._joined(self._mended(self._at(self._resolution, min_size=1)), TWINS)
        # Beside one group that has most of the texts, modularity is too coarse to tell the others apart.
        rest = np.flatnonzero(groups != 0)
        if 1 < len(rest) < len(groups) / 2:
            embeddings = None if self._embeddings is None else self._embeddings[rest]
            finer = Grouper(self._vectors[rest], self._repeats[rest], self._min_size, embeddings).natural()
            groups[rest] = np.where(finer < 0, -1, finer + 1)
        return groups

    def exactly(self, count: int) -> Integers:
        """This many groups, if the texts differ enough. Unrelated ones are left out rather than joined."""
        finer = (self._at(self._resolution * 2**step) for step in range(_FINER_STEPS))
        groups = self.natural()
        for other in finer:
            if groups.max() + 1 >= count:
                break
            groups = max(groups, other, key=np.max)
        sizes = np.bincount(groups[groups >= 0])
        into = joined(sums_by_group(self._vectors, groups), sizes, fewest=count, least=RELATED, centred=True)
        return self._by_size(np.append(into, -1)[groups], count)

    def _mended(self, groups: Integers) -> Integers:
        """Modularity cuts any large group into pieces. Join one to another that gets much of its links.

        A group that sends 30% of its links to one that has 10% of all links is pulled there by .3 - .1.
        """
        links = sums_by_group(sums_by_group(self._graph, groups).T, groups).toarray()
        into = np.arange(len(links))
        for _ in range(len(links) - 1):
            totals = links.sum(axis=1)
            pulls = links / np.maximum(totals, 1e-12)[:, None] - totals / max(totals.sum(), 1e-12)
            np.fill_diagonal(pulls, 0)
            gone, kept = np.unravel_index(pulls.argmax(), pulls.shape)
            if pulls[gone, kept] < PULL:
                break
            links[kept] += links[gone]
            links[:, kept] += links[:, gone]
            links[gone] = links[:, gone] = 0
            into[into == gone] = kept
        return self._by_size(np.append(into, -1)[groups])

    def _at(self, resolution: float, min_size: int | None = None) -> Integers:
        return self._by_size(communities(self._graph, resolution), MOST_GROUPS, min_size)

    def _by_size(self, groups: Integers, most: int | None = None, min_size: int | None = None) -> Integers:
        groups = np.where(np.diff(self._vectors.indptr) > 0, groups, -1)
        of_rows = renumbered(np.repeat(groups, self._repeats), min_size or self._min_size, most)
        return of_rows[np.cumsum(self._repeats) - 1]

    def _joined(self, groups: Integers, least: float) -> Integers:
        into = joined(sums_by_group(self._vectors, groups), np.bincount(groups[groups >= 0]), least=least)
        return self._by_size(np.append(into, -1)[groups])


def resolution_for(texts: int, has_embeddings: bool) -> float:
    """It grows with the root of the number of texts. A handful may well be all one topic."""
    usual = (texts / TEXTS_AT_RESOLUTION_ONE) ** 0.5 * (FINER_WITH_EMBEDDINGS if has_embeddings else 1)
    return float(np.clip(usual, np.interp(texts, *COARSEST), FINEST))


def joined(
    sums: csr_array, sizes: Integers, *, fewest: int = 1, least: float = -np.inf, centred: bool = False
) -> Integers:
    """Join the two most alike groups, until `fewest` are left or no two have a cosine of `least`.

    `sums` has the sum of each group's vectors. Returns the group that each has become part of.
    With `centred`, what all texts share makes no two alike, and small groups go first, so none takes all.
    """
    products = (sums @ sums.T).toarray().astype(np.float64)
    into, shares = np.arange(len(sizes)), sizes / max(sizes.sum(), 1)
    if centred:
        without_mean = np.eye(len(sizes)) - shares[:, None]
        products = without_mean @ products @ without_mean.T
    for _ in range(len(sizes) - fewest):
        lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
        cosines, joint = products / lengths / lengths[:, None], shares + shares[:, None]
        allowed = np.triu((shares > 0) & (shares[:, None] > 0), 1) & (cosines >= least)
        if not allowed.any():
            break
        gains = np.where(allowed, cosines - centred * SIZE_PENALTY * joint, -np.inf)
        kept, gone = np.unravel_index(gains.argmax(), gains.shape)
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        shares[kept], shares[gone] = joint[kept, gone], 0
        into[into == gone] = kept
    return into


def topicality(vectors: csr_array, groups: Integers) -> NDArray[np.float64]:
    """For each column, the chance that two texts which have it are in one group, with a low prior.

    Four texts have it, three of them in one group: 3 x 2 of their 4 x 3 ordered pairs are together.
    """
    held = vectors.copy()
    held.data[:] = 1
    holders = held.sum(axis=0).astype(np.float64)
    by_group = sums_by_group(held, groups)
    together = by_group.power(2).sum(axis=0) - by_group.sum(axis=0)
    chance: NDArray[np.float64] = (together + _PRIOR_CHANCE * _PRIOR_PAIRS) / (
        holders * (holders - 1) + _PRIOR_PAIRS
    )
    return chance
