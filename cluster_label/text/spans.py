"""Every series of adjacent words as one search term, both as spelt and in normal form.

A query finds its spelling here however Sudachi split it in context, and only between word boundaries.
"""

from collections.abc import Sequence
from itertools import chain, compress

import numpy as np

from cluster_label.text.mentions import Integers
from cluster_label.text.runs import Joined, Runs, lengths, ranges
from cluster_label.text.words import Word

MAX_SPAN = 16  # characters of the longest spelling that is a single search term
SPACING = "_'gz"  # the classes that join English words into a run, but not into a span


def span_terms(runs: Runs) -> list[set[str]]:
    """Of each document."""
    terms: list[set[str]] = [set() for _ in runs.document_firsts]
    kinds = np.frombuffer(runs.word_kinds.encode(), np.uint8)
    is_spacing = np.isin(kinds, list(SPACING.encode()))
    places = ranges(runs.firsts, runs.ends - runs.firsts)
    places = places[~is_spacing[places]]
    opens = is_spacing.copy()
    opens[runs.firsts] = True
    stretches, documents = opens.cumsum()[places], runs.documents_of(places)
    words = list(map(runs.words.__getitem__, places.data))

    # The shortest units, so that 京都 finds 京都府.
    units = [word.parts or (word,) for word in words]
    counts = lengths(units)
    _add_series(terms, list(chain.from_iterable(units)), stretches.repeat(counts), documents.repeat(counts))
    # A user's word has a normal form besides its units'.
    if any(is_users := [word.is_users for word in words]):
        kept = np.isin(stretches, stretches[is_users])
        _add_series(terms, list(compress(words, kept.data)), stretches[kept], documents[kept])
    return terms


def _add_series(
    terms: list[set[str]], words: Sequence[Word], stretches: Integers, documents: Integers
) -> None:
    """Series of one word, then of two, and so on. None leaves the stretch that it begins in."""
    keys, spellings = [word.key for word in words], [word.folded for word in words]
    kept = lengths(keys) > 0
    keys, spellings = list(compress(keys, kept.data)), list(compress(spellings, kept.data))
    stretches, documents = np.append(stretches[kept], -1), documents[kept]
    in_normal_form, as_spelt = Joined(keys), Joined(spellings)
    variants = np.fromiter(map(str.__ne__, ["", *keys], ["", *spellings]), np.int64).cumsum()
    firsts = np.arange(len(keys))
    for count in range(1, MAX_SPAN + 1):
        differing = firsts[variants[firsts + count] > variants[firsts]]
        for joined, starts in ((in_normal_form, firsts), (as_spelt, differing)):
            for document, term in zip(
                documents[starts].data, joined.series(starts, starts + count), strict=True
            ):
                terms[document].add(term)
        ends = firsts + count
        is_short = np.minimum(in_normal_form.lengths(firsts, ends), as_spelt.lengths(firsts, ends)) < MAX_SPAN
        firsts = firsts[is_short & (stretches[ends] == stretches[firsts])]
        if not len(firsts):
            break
