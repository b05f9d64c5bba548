"""Every series of adjacent words as one search term, both as spelt and in normal form.

A query finds its spelling here however Sudachi split it in context, and only between word boundaries.

    words       附属  図書館    の  本
    units       附属  図書  館      本
    stretches   1     1     1       2         a series stays inside its stretch
    terms       付属, 附属, 図書, 館, 本      one unit. 付属 is the normal form of 附属.
                付属図書, 附属図書, 図書館    two
                付属図書館, 附属図書館        three
"""

from collections.abc import Sequence
from itertools import chain, compress, islice
from operator import ne

import numpy as np

from cluster_label.text.mentions import Integers
from cluster_label.text.runs import Joined, Runs, lengths
from cluster_label.text.words import AMPERSAND, APOSTROPHE, DETERMINER, OF, POSSESSIVE, SPACE, Word

MAX_SPAN = 16  # characters of the longest spelling that is a single search term
# These join words into a run, but not into a span.
SPACING = SPACE + APOSTROPHE + POSSESSIVE + OF + DETERMINER + AMPERSAND


def span_terms(runs: Runs) -> list[set[str]]:
    """Of each document."""
    terms: list[set[str]] = [set() for _ in runs.documents]
    is_spacing = np.isin(runs.word_tags, list(SPACING.encode()))
    # A stretch goes on where a run ends only because of its length.
    stretches = (is_spacing | runs.follows_gap).cumsum() * ~is_spacing

    # The shortest units, so that 京都 finds 京都府.
    units = [word.parts or (word,) for word in runs.words]
    counts = lengths(units)
    _add_series(terms, list(chain.from_iterable(units)), stretches.repeat(counts), runs.owners.repeat(counts))
    # A user's word has a normal form besides its units'.
    if any(is_users := [word.is_users for word in runs.words]):
        _add_series(terms, runs.words, stretches * np.isin(stretches, stretches[is_users]), runs.owners)
    return terms


def _add_series(terms: list[set[str]], words: Sequence[Word], stretches: Integers, owners: Integers) -> None:
    """No series leaves its stretch, and stretch 0 has none."""
    keys, spellings = [word.key for word in words], [word.folded for word in words]
    kept = (lengths(keys) > 0) & (stretches > 0)
    keys, spellings = list(compress(keys, kept.data)), list(compress(spellings, kept.data))
    in_normal_form, as_spelt = Joined(keys), Joined(spellings)
    firsts, ends = _short_series(stretches[kept], in_normal_form, as_spelt)
    # How many words so far are not spelt in normal form. A series without one has one term, not two.
    variants = np.fromiter(map(ne, ["", *keys], ["", *spellings]), np.int64).cumsum()
    differs = variants[ends] > variants[firsts]
    for joined, chosen in ((in_normal_form, slice(None)), (as_spelt, differs)):
        found = joined.series(firsts[chosen], ends[chosen])
        counts = np.bincount(owners[kept][firsts[chosen]], minlength=len(terms))
        for its_terms, count in zip(terms, counts.data, strict=True):
            its_terms.update(islice(found, count))


def _short_series(stretches: Integers, *texts: Joined) -> tuple[Integers, Integers]:
    """The first word and the end of each series, in order. One grows until it is long in all `texts`."""
    words = np.arange(len(stretches))
    stretch_ends = np.searchsorted(stretches, stretches, "right")
    counts = np.minimum(stretch_ends, np.max([text.reach(MAX_SPAN) for text in texts], axis=0)) - words
    counts = np.minimum(counts, MAX_SPAN)
    firsts = words.repeat(counts)
    earlier = (counts.cumsum() - counts).repeat(counts)  # series that begin at an earlier word
    return firsts, firsts + np.arange(len(firsts)) - earlier + 1
