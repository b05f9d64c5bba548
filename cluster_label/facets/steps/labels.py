"""Choosing each cluster's label: candidates from its features, then AND queries that test them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from cluster_label.facets.steps import custom, formulas
from cluster_label.facets.steps.features import Features, Floats, Mask
from cluster_label.text import Analyzer, fold, mentions
from cluster_label.text.mentions import Integers

if TYPE_CHECKING:
    from cluster_label.facets.options import FacetOptions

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


class Candidates:
    """Every feature as a label of every cluster. The hits' own features predict each concordance ratio, so
    only the likeliest labels cost a query."""

    def __init__(
        self,
        features: Features,
        assignment: Integers,
        weights: Floats,
        and_queries: AndQueries,
        options: FacetOptions,
        analyzer: Analyzer,
        sought: Sequence[str],
    ) -> None:
        self.features, self.assignment, self.options = features, assignment, options
        self.and_queries = and_queries
        self.sought = [fold(phrase) for phrase in sought]
        self.members: list[list[int]] = [[] for _ in weights]
        for hit, cluster in enumerate(assignment.tolist()):
            if cluster >= 0:
                self.members[cluster].append(hit)
        # A cell becomes 0 once its candidate is checked or rejected.
        self.untried = weights.copy()
        excluded = [*sought, " ".join(sought), *options.excluded_labels]
        (query_words,) = analyzer.mentions(analyzer.split([sought]))  # every hit holds those too
        excluded_keys = [
            mentions.feature_keys(map(analyzer.normal_form, excluded)),
            mentions.keys(query_words),
        ]
        self.untried[:, np.isin(features.keys, np.concatenate(excluded_keys))] = 0
        self._excluded_texts = {fold(text) for text in excluded}
        sizes = np.array([len(members) for members in self.members])[:, None]
        self._predicted = features.sum_by_cluster(None, assignment) / np.maximum(sizes, 1)
        self.checked: Ranking = [[] for _ in self.members]

    def likely_scores(self) -> Floats:
        scores: Floats = self.untried * self._predicted**self.options.concordance_weight
        return scores

    def allows(self, text: str) -> bool:
        reject = self.options.reject_label
        return fold(text) not in self._excluded_texts and not (reject and reject(text))

    def spelt(self, wanted: Mask) -> Ranking:
        candidates: Ranking = [[] for _ in self.members]
        for cell, text in self.features.spellings(wanted, self.assignment).items():
            if not self.allows(text):
                self.untried[cell] = 0
                continue
            weight, cr = self.untried.item(cell), self._predicted.item(cell)
            score = formulas.crw(cr, weight, self.options.concordance_weight)
            candidates[cell[0]].append(Candidate(score, text, cell[1], weight, cr))
        return candidates

    def check(self, candidates: Ranking) -> None:
        asked = [cluster for cluster, found in enumerate(candidates) if found]
        questions = [Question(self.members[c], [found.text for found in candidates[c]]) for c in asked]
        for cluster, answers in zip(asked, self.and_queries(questions) if asked else (), strict=True):
            for (_, text, feature, weight, _, _), answer in zip(candidates[cluster], answers, strict=True):
                self.untried[cluster, feature] = 0
                if answer.found_again:
                    cr = formulas.cr(answer.found_again, len(self.members[cluster]))
                    score = formulas.crw(cr, weight, self.options.concordance_weight)
                    self.checked[cluster].append(Candidate(score, text, feature, weight, cr, answer.total))


def highest_crw(candidates: Candidates) -> Ranking:
    """The paper's labels. CRW is at most W, so a feature lighter than the last label's score cannot win."""
    count, untried = candidates.options.labels, candidates.untried
    ranking = _distinct(candidates.spelt(_best(candidates.likely_scores(), 2 * count + 2)), count)
    while (contenders := untried * (untried >= _last_scores(ranking, count))).any():
        candidates.check(candidates.spelt(_best(contenders, 200)))
        ranking = _distinct(candidates.checked, count)
    return _distinct(candidates.checked, count)


def likeliest(candidates: Candidates) -> Ranking:
    """Each cluster's label and runners-up. A cluster that no label finds again has none."""
    count = candidates.options.labels
    ranking: Ranking = [[] for _ in candidates.members]
    for attempt in range(ROUNDS):
        if all(ranking):
            break
        unlabelled = np.array([not labels for labels in ranking])[:, None]
        spelt = candidates.spelt(_best(candidates.likely_scores() * unlabelled, (count + 3) * 4**attempt))
        best = [_without_fragments(_favouring(candidates.sought, row)) for row in spelt]
        # A label that another cluster is sure to take is not worth a query.
        free = _distinct([new or old for new, old in zip(best, ranking, strict=True)], count * 4**attempt)
        candidates.check([[] if old else new for new, old in zip(free, ranking, strict=True)])
        ranking = _distinct(candidates.checked, count)
    return ranking


def relabelled(candidates: Candidates, ranking: Ranking, labeller: custom.Labeller) -> Ranking:
    """A user's labels, in the user's order, each with its true ratio even if that is 0. Labels stay distinct,
    and a cluster for which none of the user's is left keeps its own."""
    summaries, taken = candidates.features.summaries, set[str]()
    questions = []
    for members, ours in zip(candidates.members, ranking, strict=True):
        texts = [summaries[hit].text.strip() for hit in members]
        our_labels = [label.text for label in ours]
        theirs = list(filter(candidates.allows, custom.labels_from(labeller, texts, our_labels)))
        free = [text for text in theirs if text not in taken] or [t for t in our_labels if t not in taken]
        taken.update(free[:1])
        questions.append(Question(members, free[: candidates.options.labels]))
    asked = [question for question in questions if question.labels]
    answers = iter(candidates.and_queries(asked) if asked else ())
    result: Ranking = [[] for _ in questions]
    for row, (members, labels) in zip(result, questions, strict=True):
        for text, (found_again, total) in zip(labels, next(answers) if labels else (), strict=True):
            cr = formulas.cr(found_again, len(members))
            row.append(Candidate(found_again, text, -1, len(members), cr, total))
    return result


def _favouring(sought: Sequence[str], candidates: list[Candidate]) -> list[Candidate]:
    return [
        found._replace(score=found.score * NARROWS_QUERY, weight=found.weight * NARROWS_QUERY)
        if any(phrase in fold(found.text) for phrase in sought)
        else found
        for found in candidates
    ]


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
