"""AND queries over texts that are in no index."""

import re
from typing import NamedTuple

import numpy as np

from cluster_label.facets.steps.candidates import Answer, Question
from cluster_label.text import Analyzer
from cluster_label.text.mentions import Mentions
from cluster_label.text.words import terms_of


class Analysed(NamedTuple):
    mentions: Mentions
    words: str  # with a space on both sides of each, and a line break between title and body


class TextQueries:
    def __init__(self, analyzer: Analyzer, texts: list[Analysed]) -> None:
        self._analyzer = analyzer
        self._words = "\n".join(text.words for text in texts)
        self._ends = np.cumsum([len(text.words) + 1 for text in texts])

    def __call__(self, questions: list[Question]) -> list[list[Answer]]:
        holders = {
            label: self._holders(label) for label in {label for _, labels in questions for label in labels}
        }
        return [
            [Answer(len(holders[label].intersection(members)), len(holders[label])) for label in labels]
            for members, labels in questions
        ]

    def _holders(self, label: str) -> set[int]:
        """As on an index, a label must begin and end with a word, however the words between are split."""
        terms = terms_of(self._analyzer.words(label)).split()
        pattern = " ?".join(
            re.escape(term) if term.isascii() else " ?".join(map(re.escape, term)) for term in terms
        )
        starts = [match.start() for match in re.finditer(f" {pattern}(?= )", self._words)]
        return set(np.searchsorted(self._ends, starts, "right").tolist())
