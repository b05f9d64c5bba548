"""Every feature as a label of every cluster, and the AND queries that test the likeliest."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cluster_label.facets.steps import formulas
from cluster_label.facets.steps.features import Cells, Floats, Hits
from cluster_label.text import Analyzer, located, mentions
from cluster_label.text.mentions import Integers

if TYPE_CHECKING:
    from cluster_label.facets.options import FacetOptions

_LONGEST_PART = 8  # words of a part of the query that a feature may equal


class Question(NamedTuple):
    members: list[int]
    labels: list[str]


class Answer(NamedTuple):
    found_again: int  # members that query AND label finds
    total: int  # everything that it finds


AndQueries = Callable[[list[Question]], list[list[Answer]]]


class Candidate(NamedTuple):
    score: float
    text: str
    cell: int
    feature: int
    weight: float
    concordance: float  # predicted from the hits' features until the AND query has run
    total: int = 0


Ranking = list[list[Candidate]]  # for each cluster, best first


def keys_of_query(analyzer: Analyzer, sought: Sequence[str]) -> Integers:
    """The keys of the query's phrases and of their parts, which its synonyms and variants share."""
    forms = [analyzer.normal_form(" ".join(sought))] if len(sought) > 1 else []
    for phrase in sought:
        words = analyzer.words(phrase)
        units = [word.key for _, _, word in located(words, shortest=True)]
        for keys in ([word.key for word in words], units):
            forms.append("".join(keys))
            for first in range(len(keys)):
                forms += accumulate(keys[first : first + _LONGEST_PART])
    return mentions.feature_keys(forms)


class Candidates:
    """The hits' own features predict each concordance ratio, so only the likeliest labels cost a query."""

    def __init__(
        self,
        hits: Hits,
        cells: Cells,
        weights: Floats,
        and_queries: AndQueries,
        options: FacetOptions,
        analyzer: Analyzer,
        sought: Sequence[str],
    ) -> None:
        """`weights` has each cell's score if its ratio is 1."""
        self.cells, self.options, self.and_queries = cells, options, and_queries
        self._total, features = hits.total, cells.features
        self.members: list[list[int]] = [[] for _ in range(len(cells.sizes))]
        for hit, cluster in enumerate(cells.assignment.tolist()):
            if cluster >= 0:
                self.members[cluster].append(hit)
        excluded_keys = mentions.feature_keys(map(analyzer.normal_form, options.excluded_labels))
        excluded = features.among(np.concatenate([hits.query_keys, excluded_keys]))
        if hits.total is not None:
            excluded |= features.holders >= hits.total
        # Keys cover the variants. These are for a phrase that is split otherwise alone than in a text.
        self._excluded_texts = set(map(str.casefold, [*sought, " ".join(sought), *options.excluded_labels]))
        self.untried = weights * ~excluded[cells.columns]  # a cell's becomes 0 once it is checked or rejected
        self.predicted = cells.holders / cells.sizes[cells.clusters]
        self.checked: Ranking = [[] for _ in self.members]

    def likely_scores(self) -> Floats:
        scores: Floats = self.untried * self.predicted**self.options.concordance_weight
        return scores

    def allows(self, text: str) -> bool:
        reject = self.options.reject_label
        return text.casefold() not in self._excluded_texts and not (reject and reject(text))

    def best(self, scores: Floats, count: int) -> Ranking:
        """The candidates with each cluster's `count` highest scores above 0, best first."""
        cells = self.cells.best(scores, count)
        weights, ratios = self.untried[cells], self.predicted[cells]
        likely = weights * ratios**self.options.concordance_weight
        numbers = (array.tolist() for array in (self.cells.columns[cells], weights, ratios))
        found = map(Candidate, likely.tolist(), self.cells.spellings(cells), cells.tolist(), *numbers)
        candidates: Ranking = [[] for _ in self.members]
        for cluster, candidate in zip(self.cells.clusters[cells].tolist(), found, strict=True):
            if self.allows(candidate.text):
                candidates[cluster].append(candidate)
            else:
                self.untried[candidate.cell] = 0
        return candidates

    def check(self, candidates: Ranking) -> None:
        """Keep those that find some of their cluster again, and fewer than all matches of the search."""
        asked = [cluster for cluster, found in enumerate(candidates) if found]
        questions = [Question(self.members[c], [found.text for found in candidates[c]]) for c in asked]
        power = self.options.concordance_weight
        for cluster, answers in zip(asked, self.and_queries(questions) if asked else (), strict=True):
            size, checked = len(self.members[cluster]), self.checked[cluster]
            for found, (found_again, total) in zip(candidates[cluster], answers, strict=True):
                _, text, cell, feature, weight, _, _ = found
                self.untried[cell] = 0
                if found_again and total != self._total:
                    cr = formulas.cr(found_again, size)
                    checked.append(
                        Candidate(formulas.crw(cr, weight, power), text, cell, feature, weight, cr, total)
                    )
