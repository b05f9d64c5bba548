"""The ordinary features x of a restaurant: its words, its categories and its budget."""

from collections.abc import Iterable, Sequence
from itertools import chain, pairwise

import numpy as np
from scipy import sparse
from scipy.stats import rankdata
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.utils.extmath import randomized_svd

from cluster_label.ranking.layout import Floats

IDF_POWER = 1.5  # above 1, so that the reduction spends fewer dimensions on words that every place has
PIVOT = 0.9  # the share of rows that count as short
_TYPO_FACTOR = 10
_FEWEST_TO_TELL_A_TYPO = 5


def count_terms(documents: Sequence[Sequence[str]]) -> tuple[sparse.csr_array, list[str]]:
    """A row of term counts for each document, and the terms of the columns."""
    terms = sorted(set(chain.from_iterable(documents)))
    column = {term: number for number, term in enumerate(terms)}
    columns = np.fromiter((column[term] for document in documents for term in document), np.int32)
    rows = np.repeat(np.arange(len(documents), dtype=np.int32), [len(document) for document in documents])
    entries = np.ones(len(rows), np.float32), (rows, columns)
    return sparse.csr_array(entries, shape=(len(documents), len(terms))), terms


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Rows of length 1, but short rows stay short: a place with one word to its name is no perfect match."""
    if not counts.shape[1]:
        return counts
    transformer = TfidfTransformer(norm=None, sublinear_tf=True).fit(counts)
    transformer.idf_ **= IDF_POWER
    weights = sparse.csr_array(transformer.transform(counts))
    lengths = np.sqrt(weights.power(2).sum(axis=1))
    pivot = np.quantile(lengths[lengths > 0], PIVOT)
    weights.data /= np.repeat(np.maximum(lengths, pivot), np.diff(weights.indptr))
    return weights


def reduce(weights: sparse.csr_array, dimensions: int) -> tuple[Floats, Floats]:
    """At most `dimensions` dense columns, by truncated SVD, and how much of each column's length they keep.

    A term that one place alone has can match nothing, so it gets no share of them.
    """
    shared = np.flatnonzero(np.bincount(weights.indices, minlength=weights.shape[1]) > 1)
    kept, weights = np.zeros(weights.shape[1], np.float32), weights[:, shared]
    if len(shared) <= dimensions:
        kept[shared] = 1
        return weights.toarray(), kept
    *_, axes = randomized_svd(weights, dimensions, n_iter=2, transpose=False, random_state=0)
    kept[shared] = np.linalg.norm(axes, axis=0)
    return weights @ axes.T, kept


def heaviest_terms(weights: sparse.csr_array, terms: Sequence[str], count: int) -> list[list[str]]:
    """Each row's terms, heaviest first."""
    weights.eliminate_zeros()
    rows = np.repeat(np.arange(weights.shape[0]), np.diff(weights.indptr))
    ordered = np.array(terms, object)[weights.indices[np.lexsort((weights.indices, -weights.data, rows))]]
    return [ordered[start:stop][:count].tolist() for start, stop in pairwise(weights.indptr)]


def without_typos(budgets: Floats, all_areas: Floats) -> Floats:
    """One area's budgets, with those made unknown that are ten times beyond all the usual ones."""
    usual = budgets if np.isfinite(budgets).sum() >= _FEWEST_TO_TELL_A_TYPO else all_areas
    if np.isnan(budgets).all() or np.isfinite(usual).sum() < _FEWEST_TO_TELL_A_TYPO:
        return budgets
    # Rounded inwards, so that even in a small area the typo itself has no say.
    low, high = np.nanpercentile(usual, 1, method="higher"), np.nanpercentile(usual, 99, method="lower")
    return np.where((budgets > high * _TYPO_FACTOR) | (budgets < low / _TYPO_FACTOR), np.nan, budgets)


def clipped(budgets: Floats) -> Floats:
    """One area's budgets within its 1st to 99th percentiles."""
    if np.isnan(budgets).all():
        return budgets
    return np.clip(budgets, *np.nanpercentile(budgets, [1, 99]))


def percentiles(budgets: Floats) -> Floats:
    """The share of one area's places that are cheaper, counting half of those that cost the same."""
    ranks: Floats = rankdata(budgets, nan_policy="omit")
    return (ranks - 0.5) / max(int(np.isfinite(budgets).sum()), 1)


def budget_directions(budgets: Floats, areas: Iterable[slice]) -> Floats:
    """Log budgets as points on a quarter circle, so that a dot product measures their closeness.

    An unknown budget gets its area's mean, which a model centred on the area neither rewards nor punishes.
    """
    logs = np.log(budgets)
    known = logs[np.isfinite(logs)]
    angles = (logs - known.min()) / (np.ptp(known) or 1) * np.pi / 2 if known.size else np.zeros_like(logs)
    directions = np.column_stack([np.cos(angles), np.sin(angles)])
    for rows in areas:
        fill_unknown(directions[rows])
    return fill_unknown(directions)


def fill_unknown(rows: Floats) -> Floats:
    """Replace rows of NaN, in place, by the mean of the others, if there are any."""
    unknown = np.isnan(rows).any(axis=1)
    if not unknown.all():
        rows[unknown] = rows[~unknown].mean(axis=0)
    return rows
