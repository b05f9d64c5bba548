"""The first step: what each feature is worth to each hit, and as a label."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

import numpy as np

from cluster_label.facets.steps import formulas, parameters, traits
from cluster_label.facets.steps.features import Cells, Features, Floats, Hits, Mask
from cluster_label.text import mentions
from cluster_label.text.mentions import Integers, Mentions

if TYPE_CHECKING:
    from cluster_label.facets.options import FacetOptions

MANY_HITS = 1_000
INDENT = 1  # characters before a text's first word: a space, or a bracket
SHORTLIST = 8  # of a cluster's features, which may gain from their parts


class Weights(Protocol):
    features: Features
    vectors: Floats
    """A weight for each entry of `features`. Each hit's have length one."""

    def of_labels(self, cells: Cells) -> Floats:
        """For each cell, the label's score if its concordance ratio is 1."""


class TfIdf:
    """The paper's: nouns and whole compounds, tf-idf, and W."""

    def __init__(self, hits: Hits, options: FacetOptions) -> None:
        self.features = _features(hits, options, 1, _is_noun_or_whole_compound)
        self.vectors = formulas.tf_idf(self.features)

    def of_labels(self, cells: Cells) -> Floats:
        return formulas.w(cells, self.vectors)


class Topical:
    """Favours the words that texts are about and, as labels, whole and specific names."""

    def __init__(self, hits: Hits, options: FacetOptions) -> None:
        # A feature of one hit says nothing of likeness, but a cluster of one needs it as a label.
        any_size = (options.clusters or options.clusterer is not None) and len(hits.summaries) <= MANY_HITS
        self.features = features = _features(hits, options, 1 if any_size else 2)
        starts = mentions.starts(features.mentions)
        title_ends = np.array([summary.title_length for summary in hits.summaries])[features.mention_rows]
        in_title = starts < title_ends
        leads = _leads(features.mentions, np.where(in_title, starts, starts - title_ends - 1))
        at_start = np.exp(starts / -parameters.START_FADES_OVER)
        emphasis = (1 + parameters.IN_TITLE * in_title) * (1 + parameters.AT_START * at_start)
        self.use = traits.of_use(features, hits, at_start, in_title, leads)
        worth = traits.weighed(features, self.use, parameters.CLUSTERING)
        entries = np.log1p(features.sum_by_entry(emphasis)) * worth[features.columns]
        self.entries = self.vectors = formulas.normalised(features, entries)
        if any_size:
            self.vectors = formulas.normalised(features, entries * (features.holders > 1)[features.columns])
        self._as_label = traits.weighed(features, self.use, parameters.LABELS)

    def of_labels(self, cells: Cells) -> Floats:
        w = formulas.w(cells, self.entries)
        weights: Floats = w * self._as_label[cells.columns]
        likeliest = cells.best(weights * cells.holders, SHORTLIST)
        weights[likeliest] *= traits.gains_from_parts(cells, likeliest, w) ** parameters.PART_POWER
        return weights


def _features(
    hits: Hits, options: FacetOptions, min_holders: int, keep: Callable[[Mentions], Mask] | None = None
) -> Features:
    features = Features(hits.summaries, min_holders=min_holders, keep=keep)
    if options.ignore_word is None:
        return features
    spellings = Cells(features, np.zeros(features.hits, np.int64)).spellings(np.arange(len(features.keys)))
    ignored = features.keys[np.array([options.ignore_word(text) for text in spellings], np.bool_)]
    return Features(hits.summaries, min_holders=min_holders, keep=keep, without=ignored)


def _leads(found: Mentions, offsets: Integers) -> Mask:
    """Which mentions begin a title or body, given their offsets in it.

    Only whole ones count, or 日本 would gain from 日本銀行. English begins with articles and adjectives.
    """
    return (offsets <= INDENT) & mentions.have(found, mentions.WHOLE) & ~mentions.have(found, mentions.LATIN)


def _is_noun_or_whole_compound(found: Mentions) -> Mask:
    kept: Mask = mentions.have(found, mentions.WHOLE) | (mentions.word_counts(found) == 1)
    return kept
