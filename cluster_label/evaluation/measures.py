"""The measures of rankings, clusters and labels."""

from collections import Counter
from collections.abc import Mapping, Sequence

import ir_measures
from sklearn.metrics.cluster import contingency_matrix

from cluster_label.text import fold

CUTOFF = 10


def ndcg(grades: Sequence[Mapping[str, int]], rankings: Sequence[Sequence[str]]) -> list[float]:
    """nDCG@10 of each ranking of ids, with those ids' grades as the gains."""
    judgements = {str(number): dict(by_id) for number, by_id in enumerate(grades)}
    run = {
        str(number): {id: -float(rank) for rank, id in enumerate(ids)}
        for number, ids in enumerate(rankings)
        if ids
    }
    found = {m.query_id: m.value for m in ir_measures.iter_calc([ir_measures.nDCG @ CUTOFF], judgements, run)}
    return [found[number] for number in judgements]


def bcubed_f(gold: Sequence[str], assignment: Sequence[int]) -> float:
    """The harmonic mean of BCubed precision and recall, each averaged over items (Bagga and Baldwin)."""
    shared = contingency_matrix(gold, assignment)
    precision = (shared**2 / shared.sum(axis=0)).sum() / len(gold)
    recall = (shared**2 / shared.sum(axis=1)[:, None]).sum() / len(gold)
    return float(2 * precision * recall / (precision + recall))


def label_match(gold: str, label: str) -> float:
    """The F1 of two texts' character bigrams. A text of one character is its own bigram."""
    ours, theirs = _bigrams(fold(gold)), _bigrams(fold(label))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def _bigrams(text: str) -> Counter[str]:
    return Counter(text[start : start + 2] for start in range(max(1, len(text) - 1)))
