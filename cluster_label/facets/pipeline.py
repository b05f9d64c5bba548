"""Hits to labelled clusters, wherever the hits come from and whoever answers the AND queries."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from cluster_label.errors import InputError
from cluster_label.facets.corpus.protocol import Corpus
from cluster_label.facets.options import MAX_CLUSTERS, FacetOptions
from cluster_label.facets.steps import custom
from cluster_label.facets.steps.candidates import (
    Answer,
    Candidate,
    Candidates,
    Question,
    keys_of_query,
)
from cluster_label.facets.steps.clustering import renumbered
from cluster_label.facets.steps.features import Cells, Hits
from cluster_label.facets.steps.labels import relabelled
from cluster_label.facets.steps.methods import METHODS


class Group(NamedTuple):
    members: list[int]  # places among the hits, in order
    labels: list[Candidate]


def labelled_groups(corpus: Corpus, sought: Sequence[str], options: FacetOptions) -> list[Group]:
    """Largest first. The order of the hits makes no difference, except to a user's own clusterer."""
    summaries, analyzer = corpus.summaries, corpus.analyzer
    if not any(len(summary.mentions) for summary in summaries):
        return []
    method = METHODS[options.method]
    order = list(range(len(summaries)))
    if options.clusterer is None:
        # Ordered by a hash of their content, the first hits are also a fair sample of many.
        order.sort(key=lambda i: (zlib.crc32(summaries[i].mentions.data), summaries[i].text))
    hits = Hits(
        [summaries[i] for i in order], keys_of_query(analyzer, sought), corpus.statistics, corpus.total
    )
    weights = method.weigh(hits, options)
    if options.clusterer is None:
        assignment = method.cluster(weights, options)
    else:
        texts = [summary.text.strip() for summary in summaries]
        assignment = custom.clusters_from(options.clusterer, weights.features.sparse(weights.vectors), texts)
    assignment = renumbered(assignment, options.min_size, options.max_clusters)
    if assignment.max() < 0:
        return []
    if (made := assignment.max() + 1) > MAX_CLUSTERS:
        raise InputError(
            f"The clusterer made {made:,} clusters, and at most {MAX_CLUSTERS} can be labelled. "
            "The option `max_clusters` keeps the largest."
        )

    def ask(questions: list[Question]) -> list[list[Answer]]:
        return corpus.and_queries(
            [Question([order[i] for i in members], labels) for members, labels in questions]
        )

    cells = Cells(weights.features, assignment)
    candidates = Candidates(hits, cells, weights.of_labels(cells), ask, options, analyzer, sought)
    ranking = method.label(candidates)
    if options.labeller is not None:
        ranking = relabelled(candidates, ranking, options.labeller)
    groups = [
        Group(sorted(order[i] for i in members), labels)
        for members, labels in zip(candidates.members, ranking, strict=True)
        if labels
    ]
    return sorted(groups, key=lambda group: (-len(group.members), -group.labels[0].score))
