"""Texts that are in no index, as a corpus. The AND queries run over the texts themselves."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cluster_label.documents.lexicon import Lexicon, analyzer_for
from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.facets.steps.candidates import Answer, Question
from cluster_label.facets.summaries import Summariser
from cluster_label.text import analyse_in_parallel, analyse_in_threads
from cluster_label.text.mentions import Mentions
from cluster_label.text.words import terms_of

BATCH_CHARACTERS = 150_000


class _Analysed(NamedTuple):
    mentions: Mentions
    words: str  # with a space on both sides of each, and a line break between title and body


class MemoryCorpus:
    """Every text is a hit."""

    statistics: CorpusStatistics | None = None
    total: int | None = None

    def __init__(self, pairs: list[tuple[str, str]], lexicon: Lexicon, sought: Sequence[str]) -> None:
        self.analyzer = analyzer_for(lexicon)
        batches = analyse_in_parallel(partial(_analyse, lexicon), _batches(pairs))
        texts, summariser = [text for batch in batches for text in batch], Summariser(self.analyzer, sought)
        self.summaries = [
            summariser.from_stored(*pair, text.mentions) for pair, text in zip(pairs, texts, strict=True)
        ]
        self._words = "\n".join(text.words for text in texts)
        self._ends = np.cumsum([len(text.words) + 1 for text in texts])

    def and_queries(self, questions: list[Question]) -> list[list[Answer]]:
        holders = {
            label: self._holders(label) for label in {label for _, labels in questions for label in labels}
        }
        return [
            [Answer(len(holders[label].intersection(members)), len(holders[label])) for label in labels]
            for members, labels in questions
        ]

    def _holders(self, label: str) -> set[int]:
        """As on an index, a label must begin and end with a word, however the words between are split."""
        terms = terms_of(self.analyzer.words(label)).split()
        pattern = " ?".join(
            re.escape(term) if term.isascii() else " ?".join(map(re.escape, term)) for term in terms
        )
        starts = [match.start() for match in re.finditer(f" {pattern}(?= )", self._words)]
        return set(np.searchsorted(self._ends, starts, "right").tolist())


def _batches(pairs: list[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    start = size = 0
    for end, (title, body) in enumerate(pairs, 1):
        size += len(title) + len(body)
        if size >= BATCH_CHARACTERS or end == len(pairs):
            yield pairs[start:end]
            start, size = end, 0


def _analyse(lexicon: Lexicon, pairs: list[tuple[str, str]]) -> list[_Analysed]:
    analyzer = analyzer_for(lexicon)

    def analyse_part(part: Sequence[tuple[str, str]]) -> list[_Analysed]:
        runs = analyzer.split(part)
        lines = (f" {terms_of(title)} \n {terms_of(body)} " for title, body in runs.documents)
        return list(map(_Analysed, analyzer.mentions(runs), lines))

    return analyse_in_threads(analyse_part, pairs)
