"""Near-copies: many rewordings of one letter, as a campaign sends them."""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array

from cluster_label.text.mentions import Integers
from cluster_label.topics.terms import Terms, scaled_columns, unit_rows

FEWEST_COPIES, LEAST_SHARE = 10, 0.02  # fewer are grouped as any other texts are
ALWAYS_ENOUGH = 200
FEWEST_WORDS = 7  # shorter answers agree by chance
LIKE_THE_LETTER = 0.5  # a copy's cosine with the mean of the copies, on words without weights
LIKE_EACH_OTHER = 0.45  # the mean cosine of two copies
_SEARCHES, _WORDS_SHARED, _GUESSES, _REFINEMENTS = 4, 2, 50, 3


def near_copies(terms: Terms, texts: Integers, repeats: Integers) -> Integers:
    """For each of these texts, which letter it is a copy of, or -1. `repeats` counts each one's rows."""
    words = scaled_columns(terms.counts[texts], terms.is_word.astype(np.float32))
    words.data[:] = 1
    long = np.flatnonzero(np.diff(words.indptr) >= FEWEST_WORDS)
    fewest = min(max(FEWEST_COPIES, LEAST_SHARE * repeats.sum()), ALWAYS_ENOUGH)
    words, repeats = unit_rows(words[long]), repeats[long]
    found = np.full(len(long), -1)
    for members in _guesses(words, repeats):
        members = members[found[members] < 0]
        for _ in range(_REFINEMENTS):
            if repeats[members].sum() < fewest:
                break
            mean = repeats[members] @ words[members] / repeats[members].sum()
            # Its squared length is the mean cosine of all pairs, each text with itself included.
            if mean @ mean < LIKE_EACH_OTHER + (1 - LIKE_EACH_OTHER) / repeats[members].sum():
                break
            members = np.flatnonzero((words @ mean >= LIKE_THE_LETTER * np.linalg.norm(mean)) & (found < 0))
        else:
            found[members] = found.max() + 1
    letters = np.full(len(texts), -1)
    letters[long] = found
    return letters


def _guesses(words: csr_array, repeats: Integers) -> Iterator[Integers]:
    """Sets of texts that may be copies, by MinHash: they agree on their first word in a few random orders."""
    chance = np.random.default_rng(0)
    for _ in range(_SEARCHES if len(repeats) else 0):
        signatures = np.zeros(len(repeats), np.int64)
        for _ in range(_WORDS_SHARED):
            ranks = chance.permutation(words.shape[1])[words.indices]
            signatures = signatures * words.shape[1] + np.minimum.reduceat(ranks, words.indptr[:-1])
        _, buckets = np.unique(signatures, return_inverse=True)
        sizes = np.bincount(buckets, repeats)
        for bucket in np.argsort(-sizes, kind="stable")[:_GUESSES]:
            yield np.flatnonzero(buckets == bucket)
