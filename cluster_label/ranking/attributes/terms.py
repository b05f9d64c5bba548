"""Lists of terms as dense rows: tf-idf, reduced by truncated SVD. Words and categories both use it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from itertools import chain, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np

from cluster_label.ranking.dimensions import Floats
from cluster_label.ranking.packing import HALF

if TYPE_CHECKING:
    from scipy import sparse

IDF_POWER = 1.5  # above 1, so that the reduction spends fewer dimensions on words that every item has
PIVOT = 0.9  # the share of rows that count as short
NEARLY_ALL = 0.8  # that two hotels are both called a hotel is no reason
MOST_TERMS = 20_000  # rarer ones would get next to nothing of a few hundred dimensions

Documents = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Vocabulary:
    """The terms that two items or more have. Any other can match nothing, and only adds to a row's length."""

    terms: list[str]
    spellings: list[str]  # of each term, to show
    idf: Floats
    rare_idf: float  # of any other term
    pivot: float  # shorter rows are not scaled up: an item with one word to its name is no perfect match
    axes: Floats  # a row for each term

    @classmethod
    def fit(cls, documents: Documents, spellings: Mapping[str, str], dimensions: int) -> "Vocabulary":
        holders = Counter(chain.from_iterable(map(set, documents)))
        shared = sorted((term for term in holders if holders[term] > 1), key=lambda t: (-holders[t], t))
        terms = sorted(shared[:MOST_TERMS])
        counts = np.array([*(holders[term] for term in terms), 1])
        idf = ((np.log((1 + len(documents)) / (1 + counts)) + 1) ** IDF_POWER).astype(np.float32)
        column = {term: number for number, term in enumerate(terms)}
        weights, lengths = _tf_idf(documents, column, idf[:-1], float(idf[-1]))
        pivot = float(np.quantile(lengths[lengths > 0], PIVOT)) if lengths.any() else 1.0
        axes = _main_axes(_divided(weights, np.maximum(lengths, pivot)), dimensions)
        return cls(terms, [spellings[t] for t in terms], idf[:-1], float(idf[-1]), pivot, axes.astype(HALF))

    def learnt(self) -> dict[str, Any]:
        """The fields, for a subclass that adds its own."""
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def column(self) -> dict[str, int]:
        return {term: number for number, term in enumerate(self.terms)}

    def weights(self, documents: Documents) -> "sparse.csr_array":
        """A row of length 1 at most for each document, and a column for each term."""
        weights, lengths = _tf_idf(documents, self.column, self.idf, self.rare_idf)
        return _divided(weights, np.maximum(lengths, self.pivot))

    def reduced(self, weights: "sparse.csr_array") -> Floats:
        rows: Floats = weights @ self._axes
        return rows

    def heaviest(self, weights: "sparse.csr_array", count: int) -> list[list[str]]:
        """Each row's terms, by what the reduction leaves of their weights, but none that nearly all have."""
        left = weights.data * self._kept[weights.indices]
        rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
        ordered = weights.indices[np.lexsort((weights.indices, -left, rows))].tolist()
        return [
            [self.spellings[column] for column in ordered[start:stop] if self._is_telling[column]][:count]
            for start, stop in pairwise(weights.indptr.tolist())
        ]

    @cached_property
    def _is_telling(self) -> list[bool]:
        return list(self.idf > (1 - np.log(NEARLY_ALL)) ** IDF_POWER)

    @cached_property
    def _axes(self) -> Floats:
        return self.axes.astype(np.float32)

    @cached_property
    def _kept(self) -> Floats:
        lengths: Floats = np.linalg.norm(self._axes, axis=1)
        return lengths


def count_terms(documents: Documents, column: Mapping[str, int]) -> "sparse.csr_array":
    """A row of counts for each document. Terms without a column are left out."""
    from scipy import sparse

    columns = np.fromiter((column.get(term, -1) for terms in documents for term in terms), np.int32)
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), [len(terms) for terms in documents])
    known = columns >= 0
    entries = np.ones(known.sum(), np.float32), (rows[known], columns[known])
    return sparse.csr_array(entries, shape=(len(documents), len(column)))


def _tf_idf(
    documents: Documents, column: Mapping[str, int], idf: Floats, rare_idf: float
) -> tuple["sparse.csr_array", Floats]:
    """The weights of the known terms, and each row's length with its rare terms too."""
    weights = count_terms(documents, column)
    rare = np.array([len(terms) for terms in documents]) - weights.sum(axis=1)
    weights.data = (1 + np.log(weights.data)) * idf[weights.indices]
    return weights, np.sqrt(weights.power(2).sum(axis=1) + rare * rare_idf**2)


def _divided(weights: "sparse.csr_array", divisors: Floats) -> "sparse.csr_array":
    weights.data /= np.repeat(divisors, np.diff(weights.indptr))
    return weights


def _main_axes(weights: "sparse.csr_array", dimensions: int) -> Floats:
    if weights.shape[1] <= dimensions:
        return np.eye(weights.shape[1])
    from sklearn.utils.extmath import randomized_svd

    axes: Floats = randomized_svd(weights, dimensions, n_iter=2, transpose=False, random_state=0)[2]
    return axes.T
