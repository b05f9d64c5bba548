"""The third step: each cluster's label and runners-up. A cluster that no label finds again has none."""

import numpy as np

from cluster_label.facets.steps import custom, formulas
from cluster_label.facets.steps.candidates import (
    Candidate,
    Candidates,
    Question,
    Ranking,
)
from cluster_label.facets.steps.features import Floats

ROUNDS = 3  # of AND queries that the default method spends on a cluster whose labels are taken or not found
WIDENING = 4  # each tries this many times as many labels
SPARE = 2  # candidates for those that other clusters take
MOST_AT_ONCE = 200  # AND queries for one cluster


def highest_crw(candidates: Candidates) -> Ranking:
    """The paper's labels. CRW is at most W, so a feature lighter than the last label's score cannot win."""
    count, untried, clusters = candidates.options.labels, candidates.untried, candidates.cells.clusters
    ranking = _distinct(candidates.best(candidates.likely_scores(), 2 * count + SPARE), count)
    while (contenders := untried * (untried >= _last_scores(ranking, count)[clusters])).any():
        candidates.check(candidates.best(contenders, MOST_AT_ONCE))
        ranking = _distinct(candidates.checked, count)
    return _distinct(candidates.checked, count)


def likeliest(candidates: Candidates) -> Ranking:
    """The default's labels: only as many are checked as are shown, unless a cluster is left without one."""
    count = candidates.options.labels
    ranking: Ranking = [[] for _ in candidates.members]
    for attempt in range(ROUNDS):
        unlabelled = np.array([not labels for labels in ranking])
        scores = candidates.likely_scores() * unlabelled[candidates.cells.clusters]
        best = map(_without_echoes, candidates.best(scores, (count + SPARE) * WIDENING**attempt))
        # A label that another cluster is sure to take is not worth a query.
        free = _distinct(
            [new or old for new, old in zip(best, ranking, strict=True)], count * WIDENING**attempt
        )
        candidates.check([[] if old else new for new, old in zip(free, ranking, strict=True)])
        if all(ranking := _distinct(candidates.checked, count)):
            break
    return ranking


def relabelled(candidates: Candidates, ranking: Ranking, labeller: custom.Labeller) -> Ranking:
    """A user's labels, in the user's order, each with its true ratio even if that is 0. Labels stay distinct,
    and a cluster for which none of the user's is left keeps its own."""
    summaries, taken = candidates.cells.features.summaries, set[str]()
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
            row.append(Candidate(found_again, text, -1, -1, len(members), cr, total))
    return result


def _without_echoes(best_first: list[Candidate]) -> list[Candidate]:
    """After 望遠鏡, 望遠 says nothing new, unless more hits have it."""
    kept: list[Candidate] = []
    for found in best_first:
        for better in kept:
            if found.text in better.text and found.concordance <= better.concordance:
                break
        else:
            kept.append(found)
    return kept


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
    return np.array([labels[-1].score if len(labels) == count else 0.0 for labels in ranking])
