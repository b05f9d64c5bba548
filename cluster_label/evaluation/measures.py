"""The measures that no library has."""

from collections import Counter
from collections.abc import Sequence

from sklearn.metrics.cluster import contingency_matrix

from cluster_label.text import fold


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
