"""Clustering of many texts: link each to its nearest neighbours, and find the communities of that graph.

Time and memory grow with the number of texts, where linkage grows with its square.
"""

from typing import Any

import numpy as np

from cluster_label.text.mentions import Integers

Sparse = Any  # a SciPy sparse matrix; SciPy is imported on first use

NEIGHBOURS = 20
HUB_DAMPING, HUB_ALLOWANCE = 0.75, 5


def nearest_neighbours(vectors: Sparse, least: float, products: int) -> Sparse:
    """Each row's cosines with its nearest other rows, where above `least`. The rows have length one.

    `products` is the work that the search for one row's neighbours may take, on average.
    """
    from scipy.sparse import csr_matrix
    from sparse_dot_topn import sp_matmul_topn

    rows = csr_matrix(vectors, dtype=np.float32)
    if not rows.nnz:
        return csr_matrix((rows.shape[0], rows.shape[0]), dtype=np.float32)
    found = sp_matmul_topn(rows, _strongest_holders(rows, products), NEIGHBOURS + 1, threshold=least)
    found.data[found.indices == _rows_of_entries(found)] = 0
    found.eliminate_zeros()
    return found


def neighbour_graph(cosines: Sparse) -> Sparse:
    """Links from `nearest_neighbours`. Each text has one vote, which goes mostly to its very nearest.

    A text that is everyone's neighbour would chain communities together, so links to it count less.
    """
    links, rows = cosines.copy(), _rows_of_entries(cosines)
    links.data **= 2
    links.data /= np.bincount(rows, links.data)[rows]
    links.data /= (np.bincount(links.indices)[links.indices] + HUB_ALLOWANCE) ** HUB_DAMPING
    return (links + links.T).tocsr()


def communities(graph: Sparse, resolution: float = 1.0) -> Integers:
    """Each text's community, by modularity. A higher resolution gives more, and smaller ones.

    Louvain's method scores as Leiden's does here and, unlike it, gives the same answer every time.
    """
    from scipy.sparse import csr_matrix
    from sknetwork.clustering import Louvain

    if not graph.nnz:
        return np.arange(graph.shape[0])
    method = Louvain(resolution, "newman", return_probs=False, return_aggregate=False)
    return np.asarray(method.fit_predict(csr_matrix(graph)), np.int64)


def _strongest_holders(rows: Sparse, products: int) -> Sparse:
    """Features by rows. Where the work would be too much, a common feature keeps only its heaviest rows."""
    holders = rows.T.tocsr()
    counts = np.diff(holders.indptr).astype(np.int64)
    most = int(counts.max())
    while most > NEIGHBOURS and counts @ np.minimum(counts, most) > products * rows.shape[0]:
        most = most * 9 // 10
    for feature in np.flatnonzero(counts > most):
        weights = holders.data[holders.indptr[feature] : holders.indptr[feature + 1]]
        weights[np.argsort(-weights, kind="stable")[most:]] = 0
    holders.eliminate_zeros()
    return holders


def _rows_of_entries(matrix: Sparse) -> Integers:
    return np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
