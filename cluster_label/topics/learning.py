"""Groups to weighted words that find them again, in this file and in the next.

`weights` is terms by groups, and a text scores the sum of the weights of the terms that it holds:

               group 0   group 1
    駐車場       .8        0          駐車場の料金 scores 1.4 and .6, so it belongs to group 0.
    バス          0       .8          If group 0's median text scores 1.4 too, its threshold
    料金         .6       .6          is THRESHOLD_SHARE x 1.4.
"""

import numpy as np
from scipy.sparse import csr_array

from cluster_label.text.mentions import Integers
from cluster_label.topics.corpus import Corpus
from cluster_label.topics.grouping import topicality
from cluster_label.topics.saved import Definition
from cluster_label.topics.terms import Floats, Terms, scaled_columns, sums_by_group, unit_rows

MOST_WORDS = 50
LEAST_WEIGHT = 0.03  # a topic's weights have length one
TOPICALITY_POWER = 0.3
STEPS, STEP_SIZE, SHARPNESS = 15, 0.75, 40.0
THRESHOLD_SHARE = 0.22  # of the score of a topic's median text
_STEP = 0.01  # weights are saved with two decimals
LETTER_WORDS, LETTER_THRESHOLD_SHARE = 100, 0.9  # the latter of the score of its weakest copy


def learn_letter(terms: Terms, copies: Integers) -> Definition:
    """Each word weighs the share of the copies that have it, so that a copy outscores any other topic."""
    held = terms.counts[copies].sign()
    shares = (held.mean(axis=0) * terms.is_word).round(2)
    shares[np.argsort(-shares, kind="stable")[LETTER_WORDS:]] = 0
    shares[shares < LEAST_WEIGHT] = 0
    heaviest = np.argsort(-shares, kind="stable")[: np.count_nonzero(shares)].tolist()
    words = {terms.spelling(term): round(shares.item(term), 2) for term in heaviest}
    threshold = round(LETTER_THRESHOLD_SHARE * float((held @ shares).min()), 2)
    return Definition("", words=words, threshold=threshold, near_copies=True)


def learn_words(corpus: Corpus, terms: Terms, texts: Integers, groups: Integers) -> list[Definition]:
    """`groups` has the group of each of `texts`, or -1. The definitions have no names yet."""
    if groups.max(initial=-1) < 0:
        return []
    centres = _centres(terms, texts, groups)
    # From here on a term is its spelling, found as a saved topic's words will be.
    used = np.unique(centres.indices)
    spellings = [terms.spelling(term) for term in used.tolist()]
    grouped = groups >= 0
    held = corpus.holding(spellings)[texts[grouped]]
    weights = _told_apart(centres[:, used].toarray().T, unit_rows(held.copy()), groups[grouped]).round(2)
    weights[weights < LEAST_WEIGHT] = 0
    learnt = []
    for group, column in enumerate(weights.T):
        heaviest = np.argsort(-column, kind="stable")[: np.count_nonzero(column)].tolist()
        median = np.median(held[groups[grouped] == group] @ column)
        words = {spellings[term]: round(column.item(term), 2) for term in heaviest}
        threshold = THRESHOLD_SHARE * median
        # 少ない by itself must not make an answer one of 駐車場が少ない.
        if heaviest and not terms.is_predicate[used[heaviest[0]]]:
            predicate = column[terms.is_predicate[used]].max(initial=0)
            threshold = max(threshold, min(predicate + _STEP, column.max() - _STEP, median))
        learnt.append(Definition("", words=words, threshold=round(float(threshold), 2)))
    return learnt


def _centres(terms: Terms, texts: Integers, groups: Integers) -> csr_array:
    """Groups by terms: how much more each weighs in the group than elsewhere, for the heaviest few."""
    weighted = terms.weighted(texts)
    readable = (terms.is_word | terms.is_pair) & ~terms.is_redundant
    weighted = scaled_columns(weighted, topicality(weighted, groups) ** TOPICALITY_POWER * readable)
    centres, holders = sums_by_group(weighted, groups), sums_by_group(weighted.sign(), groups)
    centres.sort_indices()
    holders.sort_indices()
    overall, sizes = weighted.sum(axis=0), np.bincount(groups[groups >= 0])
    for group, size in enumerate(sizes):
        row = slice(centres.indptr[group], centres.indptr[group + 1])
        inside = centres.data[row]
        # Smoothed as if there were as many other texts again, for a file that is nearly all one group.
        excess = inside / size - (overall[centres.indices[row]] - inside) / len(texts)
        shared = holders.data[row] > 1
        excess[(excess < 0) | (~shared & shared.any())] = 0
        excess[np.argsort(-excess, kind="stable")[MOST_WORDS:]] = 0
        centres.data[row] = excess
    centres.eliminate_zeros()
    return unit_rows(centres)


def _told_apart(weights: Floats, held: csr_array, groups: Integers) -> Floats:
    """A few steps of softmax regression, after which nearly every text scores highest in its own group.

    `weights` is terms by groups. None turns negative and no group gains a term, so they stay readable.
    """
    allowed, sizes = weights > 0, np.bincount(groups).astype(np.float32)
    for _ in range(STEPS):
        errors = held @ weights
        errors -= errors.max(axis=1, keepdims=True)
        np.exp(SHARPNESS * errors, out=errors)
        errors /= errors.sum(axis=1, keepdims=True)
        errors[np.arange(len(groups)), groups] -= 1
        weights = np.maximum(weights - STEP_SIZE * (held.T @ errors) / sizes, 0) * allowed
        weights /= np.maximum(np.linalg.norm(weights, axis=0), 1e-9)
    return weights
