"""The two methods. Each clusters the hits, and weighs every feature as a label of every cluster."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.facets.options import FacetOptions
from cluster_label.facets.steps import clustering, formulas
from cluster_label.facets.steps.features import Features, Floats, Mask
from cluster_label.facets.steps.weights import Weights
from cluster_label.facets.summaries import Summary
from cluster_label.text import mentions
from cluster_label.text.mentions import Integers, Mentions

PAPER_CLUSTERS = 10  # the paper gives no k
SAMPLE = 1_000  # linkage is quadratic, so more hits than this join the clusters of a sample
_ASSIGNED_AT_ONCE = 5_000


@dataclass
class Grouping:
    features: Features  # of all hits, or of the first ones if those are a sample
    assignment: Integers  # of all hits
    label_weights: Floats  # clusters by features: a label's score if its concordance ratio is 1

    @property
    def sampled(self) -> Integers:
        return self.assignment[: self.features.hits]

    def members(self) -> list[list[int]]:
        members: list[list[int]] = [[] for _ in self.label_weights]
        for hit, cluster in enumerate(self.assignment.tolist()):
            if cluster >= 0:
                members[cluster].append(hit)
        return members


def group_as_paper(
    summaries: Sequence[Summary], options: FacetOptions, assignment: Integers | None = None
) -> Grouping:
    """tf-idf, k-means and W. A given `assignment` is only weighed."""
    features = _features(summaries, options, 1, nouns_and_whole_compounds=True)
    weights = formulas.tf_idf(features)
    if assignment is None:
        clusters = options.clusters or min(PAPER_CLUSTERS, options.max_clusters or PAPER_CLUSTERS)
        assignment = np.full(len(summaries), -1)
        if len(features.keys):
            assignment = clustering.k_means(features.matrix(weights), clusters)
        assignment = clustering.renumbered(assignment, options.min_size)
    return Grouping(features, assignment, formulas.w(features, weights, assignment))


def group_by_default(
    summaries: Sequence[Summary],
    options: FacetOptions,
    statistics: CorpusStatistics | None,
    assignment: Integers | None = None,
) -> Grouping:
    """Linkage on weights that favour topical words. A given `assignment` is only weighed."""
    sample = summaries[:SAMPLE] if assignment is None else summaries
    # A feature of one hit says nothing of likeness, but a cluster of one needs it as a label.
    features = _features(sample, options, 1 if options.clusters else 2)
    weights = Weights(features, statistics)
    entries = weights.of_entries(features)
    if assignment is None:
        shared = features.holders[features.columns] > 1
        vectors = features.matrix(weights.for_clustering(features, entries * shared))
        if len(sample) == 1:
            assignment = np.array([0 if options.clusters else -1])
        elif options.clusters:
            assignment = clustering.ward(vectors, options.clusters)
        else:
            usual = max(25, min(50, round(2.5 * len(sample) ** 0.5)))
            assignment = clustering.average_linkage(vectors, options.max_clusters or usual)
        if not options.clusters:
            assignment = _twins_merged(features, entries * weights.as_label[features.columns], assignment)
        parts = [assignment]
        for start in range(len(sample), len(summaries), _ASSIGNED_AT_ONCE):
            others = Features(summaries[start : start + _ASSIGNED_AT_ONCE], keys=features.keys)
            other_vectors = others.matrix(weights.for_clustering(others, weights.of_entries(others)))
            parts.append(clustering.nearest_cluster(other_vectors, vectors, assignment))
        assignment = clustering.renumbered(np.concatenate(parts), options.min_size)
    w = formulas.w(features, entries, assignment[: len(sample)])
    return Grouping(features, assignment, w * weights.as_label)


def _twins_merged(features: Features, label_entries: Floats, assignment: Integers) -> Integers:
    """Clusters that are best named by the same phrase are one facet to a reader."""
    if assignment.max() < 1:
        return assignment
    likely_scores = features.sum_by_cluster(label_entries, assignment) * features.sum_by_cluster(
        None, assignment
    )
    likely_scores[:, features.holders > 0.9 * features.hits] = 0  # the query, or as good as
    names = likely_scores.argmax(axis=1).tolist()
    first_with_name = [names.index(name) for name in names]
    return clustering.renumbered(np.array([*first_with_name, -1])[assignment])


def _features(
    summaries: Sequence[Summary],
    options: FacetOptions,
    min_holders: int,
    nouns_and_whole_compounds: bool = False,
) -> Features:
    keep = _is_noun_or_whole_compound if nouns_and_whole_compounds else None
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
