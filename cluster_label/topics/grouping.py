"""Texts to groups: the communities of their neighbour graph. A text in no group has -1."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cluster_label.facets.steps.clustering import renumbered
from cluster_label.facets.steps.graph import communities, nearest_neighbours, neighbour_graph
from cluster_label.text.mentions import Integers
from cluster_label.topics.embeddings import with_embeddings
from cluster_label.topics.terms import Floats, scaled_columns, sums_by_group, unit_rows

LEAST_COSINE = 0.08  # of neighbours
TEXTS_AT_RESOLUTION_ONE, FINEST = 300, 4.0  # the resolution grows with the root of the number of texts
TOPICALITY_POWER = 0.2
TWINS = 0.7  # groups whose centres have this cosine are one
_SEARCH_STEPS = 8
_PRIOR_CHANCE, _PRIOR_PAIRS = 0.05, 6


class Grouper:
    def __init__(
        self, vectors: csr_array, repeats: Integers, min_size: int, embeddings: Floats | None = None
    ) -> None:
        """`repeats` counts the rows that have each text, and `min_size` is in rows."""
        self._vectors, self._repeats, self._min_size = vectors, repeats, min_size
        self._resolution = float(np.clip((len(repeats) / TEXTS_AT_RESOLUTION_ONE) ** 0.5, 1, FINEST))
        if embeddings is not None:
            self._graph = neighbour_graph(with_embeddings(vectors, embeddings))
            return
        # A first grouping shows which words keep to a subject. The second trusts those more.
        self._graph = neighbour_graph(nearest_neighbours(vectors, least=LEAST_COSINE))
        if len(repeats) > TEXTS_AT_RESOLUTION_ONE:
            trust = topicality(vectors, communities(self._graph, self._resolution)) ** TOPICALITY_POWER
            trusted = unit_rows(scaled_columns(vectors, trust))
            self._graph = neighbour_graph(nearest_neighbours(trusted, least=LEAST_COSINE))

    def natural(self) -> Integers:
        """As many groups as the texts suggest."""
        return self._joined(self._at(self._resolution), least_cosine=TWINS)

    def exactly(self, count: int) -> Integers:
        """This many groups, if the texts differ enough. Unrelated ones are left out rather than joined."""
        low, high = 0.05, 50.0
        finer = None
        for _ in range(_SEARCH_STEPS):
            middle = (low * high) ** 0.5
            groups = self._joined(self._at(middle), least_cosine=TWINS)
            if groups.max() + 1 < count:
                low = middle
            else:
                finer, high = groups, middle
                if groups.max() + 1 == count:
                    break
        if finer is None:
            tried = [self._at(resolution) for resolution in (1, 2, 4, 8, 16)]
            finer = next((g for g in tried if g.max() + 1 >= count), max(tried, key=np.max))
        return self._by_size(self._joined(finer, least_cosine=TWINS / 2, fewest=count), count)

    def _at(self, resolution: float) -> Integers:
        return self._by_size(communities(self._graph, resolution))

    def _by_size(self, groups: Integers, most: int | None = None) -> Integers:
        groups = np.where(np.diff(self._vectors.indptr) > 0, groups, -1)
        of_rows = renumbered(np.repeat(groups, self._repeats), self._min_size, most)
        return of_rows[np.cumsum(self._repeats) - 1]

    def _joined(self, groups: Integers, least_cosine: float, fewest: int = 1) -> Integers:
        """Join the two most alike groups, for as long as they are this alike."""
        sums = sums_by_group(self._vectors, groups)
        products = (sums @ sums.T).toarray().astype(np.float64)
        into = np.arange(len(products))
        for _ in range(len(products) - fewest):
            lengths = np.sqrt(np.maximum(products.diagonal(), 1e-12))
            cosines = np.triu(products / lengths / lengths[:, None], 1)
            kept, gone = np.unravel_index(cosines.argmax(), cosines.shape)
            if cosines[kept, gone] < least_cosine:
                break
            products[kept] += products[gone]
            products[:, kept] += products[:, gone]
            products[gone] = products[:, gone] = 0
            into[into == gone] = kept
        return self._by_size(np.append(into, -1)[groups])


def topicality(vectors: csr_array, groups: Integers) -> NDArray[np.float64]:
    """For each column, the chance that two texts which have it are in one group, with a low prior."""
    held = vectors.copy()
    held.data[:] = 1
    holders = held.sum(axis=0).astype(np.float64)
    by_group = sums_by_group(held, groups)
    together = by_group.power(2).sum(axis=0) - by_group.sum(axis=0)
    chance: NDArray[np.float64] = (together + _PRIOR_CHANCE * _PRIOR_PAIRS) / (
        holders * (holders - 1) + _PRIOR_PAIRS
    )
    return chance
