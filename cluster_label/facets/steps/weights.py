"""The default method's weights. docs/evaluation.md says on which data the constants were chosen."""

import numpy as np

from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.facets.steps import formulas
from cluster_label.facets.steps.features import Features, Floats
from cluster_label.text import mentions

TITLE_WEIGHT = 2.0
LEAD_LENGTH = 40  # a text names its subject first, so a mention counts double there, fading over this length
CORPUS_SHARE = 0.35  # of the idf; the rest is the hits' own
LONGEST_USEFUL_LABEL = 10  # characters of Japanese
CHARACTERS_PER_LATIN_WORD = 3  # how much Japanese says as much as one English word


class Weights:
    """What each feature is worth for clustering and as a label. The hits stand in for unknown statistics."""

    def __init__(self, features: Features, statistics: CorpusStatistics | None) -> None:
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
        self._base = rarity * topicality

        whole, proper = features.share_with(mentions.WHOLE), features.share_with(mentions.PROPER)
        words = features.mean_by_feature(mentions.word_counts(features.mentions))
        # A compound's words count on their own too, so it must not count in full again.
        self._for_clustering = np.where(words > 1.5, 0.6, 1.0) * (0.85 + 0.15 * whole) * (1 + 0.3 * proper)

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
        self.as_label: Floats = specific * no_fragment * readable * (1 + 0.8 * proper) * topicality

    def of_entries(self, features: Features) -> Floats:
        """w(t, d), for these or any other hits counted over the same features."""
        starts = mentions.starts(features.mentions)
        title_lengths = np.array([summary.title_length for summary in features.summaries])
        in_title = starts < title_lengths[features.mention_rows]
        emphasis = np.where(in_title, TITLE_WEIGHT, 1.0) * (1 + np.exp(starts / -LEAD_LENGTH))
        tf = np.log1p(features.sum_by_entry(emphasis))
        return formulas.normalised(features, tf * self._base[features.columns])

    def for_clustering(self, features: Features, entries: Floats) -> Floats:
        return formulas.normalised(features, entries * self._for_clustering[features.columns])
