"""Hits to labelled clusters, wherever the hits come from and whoever answers the AND queries."""

import zlib
from collections.abc import Sequence
from typing import NamedTuple

from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.facets.options import FacetOptions
from cluster_label.facets.steps.labels import AndQueries, Answer, Candidate, Labeller, Question
from cluster_label.facets.steps.methods import group_as_paper, group_by_default
from cluster_label.facets.summaries import Summary
from cluster_label.text import Analyzer


class Group(NamedTuple):
    members: list[int]  # places among the hits, in order
    labels: list[Candidate]


def labelled_groups(
    summaries: Sequence[Summary],
    and_queries: AndQueries,
    analyzer: Analyzer,
    sought: Sequence[str],
    options: FacetOptions,
    statistics: CorpusStatistics | None = None,
) -> list[Group]:
    """Largest first. The order of the hits makes no difference."""
    if not any(len(summary.mentions) for summary in summaries):
        return []
    # Ordered by a hash of their content, the first hits are also a fair sample of many.
    order = sorted(
        range(len(summaries)), key=lambda i: (zlib.crc32(summaries[i].mentions.data), summaries[i].text)
    )
    ordered = [summaries[i] for i in order]
    if options.method == "paper":
        grouping = group_as_paper(ordered, options)
    else:
        grouping = group_by_default(ordered, options, statistics)
    if not len(grouping.label_weights):
        return []

    def ask(questions: list[Question]) -> list[list[Answer]]:
        return and_queries([Question([order[i] for i in members], labels) for members, labels in questions])

    ranking = Labeller(grouping, options, analyzer, sought).label(ask)
    groups = [
        Group(sorted(order[i] for i in members), labels)
        for members, labels in zip(grouping.members(), ranking, strict=True)
        if labels
    ]
    return sorted(groups, key=lambda group: (-len(group.members), -group.labels[0].score))
