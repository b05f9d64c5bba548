"""The default method's weights. docs/evaluation.md says on which data the constants were chosen."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np

from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.facets.steps import formulas
from cluster_label.facets.steps.features import Features, Floats, Mask
from cluster_label.facets.summaries import Summary
from cluster_label.text import mentions
from cluster_label.text.mentions import Integers, Mentions

if TYPE_CHECKING:
    from cluster_label.facets.options import FacetOptions

TITLE_WEIGHT = 2.0
LEAD_LENGTH = 40  # a text names its subject first, so a mention counts double there, fading over this length
CORPUS_SHARE = 0.35  # of the idf; the rest is the hits' own
LONGEST_USEFUL_LABEL = 10  # characters of Japanese
CHARACTERS_PER_LATIN_WORD = 3  # how much Japanese says as much as one English word


class Weights(Protocol):
    features: Features
    vectors: Floats
    """A weight for each entry of `features`. Each hit's have length one."""

    def of_labels(self, assignment: Integers) -> Floats:
        """Clusters by features: a label's score if its concordance ratio is 1."""


class TfIdf:
    """The paper's: nouns and whole compounds, tf-idf, and W."""

    def __init__(
        self, summaries: Sequence[Summary], options: FacetOptions, statistics: CorpusStatistics | None = None
    ) -> None:
        self.features = _features(summaries, options, 1, _is_noun_or_whole_compound)
        self.vectors = formulas.tf_idf(self.features)

    def of_labels(self, assignment: Integers) -> Floats:
        return formulas.w(self.features, self.vectors, assignment)


class Topical:
    """Favours the words that texts are about. The hits stand in for unknown statistics."""

    def __init__(
        self, summaries: Sequence[Summary], options: FacetOptions, statistics: CorpusStatistics | None = None
    ) -> None:
        # A feature of one hit says nothing of likeness, but a cluster of one needs it as a label.
        any_size = options.clusters or options.clusterer is not None
        self.features = features = _features(summaries, options, 1 if any_size else 2)
        holders = features.holders
        documents, corpus_holders = features.hits, holders
        repeaters = np.bincount(features.columns, features.counts > 1, len(holders))
        if statistics is not None:
            documents = max(statistics.documents, features.hits)
            corpus_holders = np.maximum(statistics.holders(features.keys), holders)
            repeaters = statistics.repeaters(features.keys)
        rarity = formulas.idf(features.hits, holders) ** (1 - CORPUS_SHARE)
        rarity *= formulas.idf(documents, corpus_holders) ** CORPUS_SHARE
        # A text repeats the words that it is about, and says the incidental ones once.
        topicality = np.sqrt((repeaters + 0.6) / (corpus_holders + 3) + 0.05)
        base = rarity * topicality

        whole, proper = features.share_with(mentions.WHOLE), features.share_with(mentions.PROPER)
        words = features.mean_by_feature(mentions.word_counts(features.mentions))
        # A compound's words count on their own too, so it must not count in full again.
        for_clustering = np.where(words > 1.5, 0.6, 1.0) * (0.85 + 0.15 * whole) * (1 + 0.3 * proper)

        length = np.where(
            features.share_with(mentions.LATIN) > 0.5,
            words * CHARACTERS_PER_LATIN_WORD,
            features.mean_by_feature(mentions.lengths(features.mentions)),
        )
        # Past the useful length a label is a sentence's worth of nouns, and gets worse again.
        specific = np.minimum(length, LONGEST_USEFUL_LABEL * (LONGEST_USEFUL_LABEL / length) ** 0.25)
        # 道路 out of 道路運送法 is a fair label, but 佐久間 out of 佐久間ダム is a fragment of a name.
        no_fragment = (whole + 0.05) ** (0.05 + 0.55 * proper)
        readable = 1 - 0.6 * features.share_with(mentions.AWKWARD)
        self._as_label: Floats = specific * no_fragment * readable * (1 + 0.8 * proper) * topicality

        starts = mentions.starts(features.mentions)
        title_lengths = np.array([summary.title_length for summary in features.summaries])
        in_title = starts < title_lengths[features.mention_rows]
        emphasis = np.where(in_title, TITLE_WEIGHT, 1.0) * (1 + np.exp(starts / -LEAD_LENGTH))
        tf = np.log1p(features.sum_by_entry(emphasis))
        self._entries = formulas.normalised(features, tf * base[features.columns])
        self.vectors = formulas.normalised(
            features, self._entries * (for_clustering * (holders > 1))[features.columns]
        )

    def of_labels(self, assignment: Integers) -> Floats:
        return formulas.w(self.features, self._entries, assignment) * self._as_label


def _features(
    summaries: Sequence[Summary],
    options: FacetOptions,
    min_holders: int,
    keep: Callable[[Mentions], Mask] | None = None,
) -> Features:
    features = Features(summaries, min_holders=min_holders, keep=keep)
    if options.ignore_word is None:
        return features
    spellings = features.spellings(
        np.ones((1, len(features.keys)), np.bool_), np.zeros(len(summaries), np.int64)
    )
    ignored = [column for (_, column), text in spellings.items() if options.ignore_word(text)]
    return Features(summaries, keys=np.delete(features.keys, ignored), keep=keep)


def _is_noun_or_whole_compound(found: Mentions) -> Mask:
    kept: Mask = mentions.have(found, mentions.WHOLE) | (mentions.word_counts(found) == 1)
    return kept
