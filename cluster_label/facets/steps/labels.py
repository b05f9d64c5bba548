"""Choosing each cluster's label: candidates from its features, then AND queries that test them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cluster_label.facets.options import FacetOptions
from cluster_label.facets.steps import formulas
from cluster_label.facets.steps.features import Floats, Mask
from cluster_label.facets.steps.methods import Grouping
from cluster_label.text import Analyzer, fold, mentions

ROUNDS = 3  # of AND queries that the default method spends on a cluster whose labels are taken or not found
NARROWS_QUERY = 1.4  # 黒部ダム is the kind of label that someone who searched for ダム hopes for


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
    feature: int
    weight: float
    concordance: float  # predicted from the hits' features until the AND query has run
    total: int = 0


Ranking = list[list[Candidate]]  # for each cluster, best first


class Labeller:
    """The hits' own features predict each ratio, so only the likeliest labels cost a query."""

    def __init__(
        self, grouping: Grouping, options: FacetOptions, analyzer: Analyzer, sought: Sequence[str]
    ) -> None:
        self._grouping, self._options = grouping, options
        self._sought = [fold(phrase) for phrase in sought]
        self._members = grouping.members()
        # A cell becomes 0 once its candidate is checked or rejected.
        self._untried = grouping.label_weights.copy()
        excluded = [*sought, " ".join(sought), *options.excluded_labels]
        (query_words,) = analyzer.mentions(analyzer.split([sought]))  # every hit holds those too
        excluded_keys = [
            mentions.feature_keys(map(analyzer.normal_form, excluded)),
            mentions.keys(query_words),
        ]
        self._untried[:, np.isin(grouping.features.keys, np.concatenate(excluded_keys))] = 0
        self._excluded_texts = {fold(text) for text in excluded}
        sizes = np.bincount(grouping.sampled + 1, minlength=len(self._members) + 1)[1:, None]
        self._predicted = grouping.features.sum_by_cluster(None, grouping.sampled) / np.maximum(sizes, 1)
        self._checked: Ranking = [[] for _ in self._members]

    def label(self, and_queries: AndQueries) -> Ranking:
        """Each cluster's label and runners-up. A cluster that no label finds again has none."""
        count = self._options.labels
        if self._options.method == "paper":
            # CRW is at most W, so a feature lighter than the last label's score cannot displace it.
            ranking = _distinct(self._candidates(_best(self._likely_scores(), 2 * count + 2)), count)
            while (contenders := self._untried * (self._untried >= _last_scores(ranking, count))).any():
                self._check(self._candidates(_best(contenders, 200)), and_queries)
                ranking = _distinct(self._checked, count)
            return _distinct(self._checked, count)

        ranking = [[] for _ in self._members]
        for attempt in range(ROUNDS):
            if all(ranking):
                break
            unlabelled = np.array([not labels for labels in ranking])[:, None]
            likeliest = self._candidates(_best(self._likely_scores() * unlabelled, (count + 3) * 4**attempt))
            # A label that another cluster is sure to take is not worth a query.
            free = _distinct(
                [new or old for new, old in zip(likeliest, ranking, strict=True)], count * 4**attempt
            )
            self._check([[] if old else new for new, old in zip(free, ranking, strict=True)], and_queries)
            ranking = _distinct(self._checked, count)
        return ranking

    def _likely_scores(self) -> Floats:
        scores: Floats = self._untried * self._predicted**self._options.concordance_weight
        return scores

    def _candidates(self, wanted: Mask) -> Ranking:
        candidates: Ranking = [[] for _ in self._members]
        reject, is_paper = self._options.reject_label, self._options.method == "paper"
        for cell, text in self._grouping.features.spellings(wanted, self._grouping.sampled).items():
            folded = fold(text)
            if folded in self._excluded_texts or (reject and reject(text)):
                self._untried[cell] = 0
                continue
            weight, cr = self._untried.item(cell), self._predicted.item(cell)
            if not is_paper and any(phrase in folded for phrase in self._sought):
                weight *= NARROWS_QUERY
            score = formulas.crw(cr, weight, self._options.concordance_weight)
            candidates[cell[0]].append(Candidate(score, text, cell[1], weight, cr))
        return candidates if is_paper else [_without_fragments(row) for row in candidates]

    def _check(self, candidates: Ranking, and_queries: AndQueries) -> None:
        asked = [cluster for cluster, found in enumerate(candidates) if found]
        questions = [Question(self._members[c], [found.text for found in candidates[c]]) for c in asked]
        for cluster, answers in zip(asked, and_queries(questions) if asked else (), strict=True):
            for (_, text, feature, weight, _, _), answer in zip(candidates[cluster], answers, strict=True):
                self._untried[cluster, feature] = 0
                if answer.found_again:
                    cr = formulas.cr(answer.found_again, len(self._members[cluster]))
                    score = formulas.crw(cr, weight, self._options.concordance_weight)
                    self._checked[cluster].append(Candidate(score, text, feature, weight, cr, answer.total))


def _without_fragments(candidates: list[Candidate]) -> list[Candidate]:
    """Where 自動車重量 is in no more hits than 自動車重量税, the latter takes over its weight."""
    kept = {found.text: found for found in candidates}
    for whole in candidates:
        part = kept.get(whole.text[:-1])
        if part and whole.concordance >= part.concordance and whole.text in kept:
            best = max(kept.pop(part.text), whole)
            kept[whole.text] = whole._replace(score=best.score, weight=best.weight)
    return list(kept.values())


def _distinct(candidates: Ranking, count: int) -> Ranking:
    """Give each label to the cluster where it scores highest. Runners-up are labels that none has taken."""
    pairs = [(found, cluster) for cluster, row in enumerate(candidates) for found in row]
    pairs.sort(key=lambda pair: (-pair[0].score, pair[0].text))
    ranking: Ranking = [[] for _ in candidates]
    taken: set[int | str] = set()
    for found, cluster in pairs:
        if not ranking[cluster] and found.feature not in taken and found.text not in taken:
            ranking[cluster].append(found)
            taken.update((found.feature, found.text))
    for found, cluster in pairs:
        if len(ranking[cluster]) < count and found.feature not in taken and found.text not in taken:
            ranking[cluster].append(found)
    return ranking


def _last_scores(ranking: Ranking, count: int) -> Floats:
    return np.array([labels[-1].score if len(labels) == count else 0.0 for labels in ranking])[:, None]


def _best(scores: Floats, count: int) -> Mask:
    """Mark each row's highest positive scores."""
    marked = scores > 0
    if count < scores.shape[1]:
        marked &= scores >= np.sort(scores)[:, -count, None]  # `partition` is slower among so many zeros
    return marked
