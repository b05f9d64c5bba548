"""Naming groups by what their texts say, and checking each name by its concordance ratio."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from cluster_label.facets.options import FacetOptions
from cluster_label.facets.steps import formulas
from cluster_label.text import fold
from cluster_label.text.mentions import Integers
from cluster_label.topics.corpus import Corpus, Places
from cluster_label.topics.phrases import Phrase, Phrases, query_of
from cluster_label.topics.roles import listed

TEXTS_READ, PHRASES_CHECKED = 150, 25  # of each group
COVERAGE_POWER, PRECISION_POWER = 0.7, 0.5
STATEMENT, LONGER_NAME, SHORT_NAME, GENERAL = 2.4, 1.4, 0.5, 0.25  # what each form is worth, a noun being 1
FEWEST_FOR_STATEMENT, LEAST_FOR_STATEMENT = 2, 0.1  # rows, and their share of the group
LEAST_CONCORDANCE = 0.15  # a group that no phrase covers this much of is no topic


class Named(NamedTuple):
    score: float
    text: str
    keys: tuple[str, ...]
    concordance: float


class Namer:
    def __init__(self, corpus: Corpus, repeats: Integers, options: FacetOptions, hint: Sequence[str]) -> None:
        """`repeats` counts each text's rows. The words of `hint` are what all texts are about."""
        self._corpus, self._repeats, self._options = corpus, repeats, options
        self._phrases, normal_form = Phrases(), corpus.analyzer.normal_form
        self._excluded = {normal_form(label) for label in (*options.excluded_labels, *hint, " ".join(hint))}
        self._excluded |= {word.key for phrase in hint for word in corpus.analyzer.words(phrase)}
        self._read: dict[int, dict[tuple[tuple[str, ...], str], Phrase]] = {}

    def candidates(self, members: Integers, among: Integers, *, statements: bool = True) -> list[Named]:
        """Best first. `among` is each text's weight in telling how well a phrase keeps to the members."""
        sample = members[:TEXTS_READ].tolist()
        support: Counter[tuple[tuple[str, ...], str]] = Counter()
        for text, rows in zip(sample, self._repeats[sample].tolist(), strict=True):
            support.update(self._of(text).keys() if rows == 1 else dict.fromkeys(self._of(text), rows))
        read, size = int(self._repeats[sample].sum()), int(self._repeats[members].sum())
        inside = np.zeros(len(among), np.int64)
        inside[members] = self._repeats[members]
        likely = {
            said: (count / read) ** COVERAGE_POWER * _worth(*said, count, read)
            for said, count in support.items()
            if count >= min(2, size) and (statements or not said[1])
        }
        named = []
        for said in sorted(likely, key=lambda said: (-likely[said], said))[:PHRASES_CHECKED]:
            spellings = Counter(self._of(text)[said] for text in sample if said in self._of(text))
            phrase = max(spellings, key=lambda phrase: (spellings[phrase], -len(phrase.text), phrase.text))
            holders = and_query(self._corpus, phrase.query)
            found = int(inside[holders].sum())
            if found and self._allows(phrase):
                cr, precision = formulas.cr(found, size), found / max(among[holders].sum(), found)
                # Its words may meet in a text that does not say the phrase, so both shares count.
                coverage = (cr**self._options.concordance_weight * min(cr, support[said] / read)) ** 0.5
                score = coverage**COVERAGE_POWER * precision**PRECISION_POWER
                named.append(Named(score * _worth(*said, support[said], read), phrase.text, said[0], cr))
        return sorted(named, key=lambda one: (-one.score, -len(one.text), one.text))

    def _of(self, text: int) -> dict[tuple[tuple[str, ...], str], Phrase]:
        if text not in self._read:
            self._read[text] = {(p.keys, p.mood): p for p in self._phrases.of(self._corpus.words(text))}
        return self._read[text]

    def _allows(self, phrase: Phrase) -> bool:
        analyzer, options = self._corpus.analyzer, self._options
        words = analyzer.words(phrase.text)
        keys = {*phrase.keys, *(word.key for word in words)}
        return not (
            self._excluded & {"".join(word.key for word in words), "".join(phrase.keys)}
            or keys & analyzer.stop_keys
            or (options.reject_label and options.reject_label(phrase.text))
            or (options.ignore_word and any(map(options.ignore_word, phrase.query)))
        )


def and_query(corpus: Corpus, query: Sequence[str]) -> Places:
    return reduce(lambda a, b: np.intersect1d(a, b, assume_unique=True), map(corpus.holders, query))


def found_by(corpus: Corpus, label: str) -> Places:
    """The texts that hold every noun, verb and adjective of a label."""
    return and_query(corpus, query_of(corpus.analyzer.words(label)))


def distinct(candidates: Sequence[Sequence[Named]], count: int) -> list[list[Named]]:
    """Each label goes to the group where it scores highest. Runners-up are labels that none has taken."""
    offers = [(named, group) for group, own in enumerate(candidates) for named in own]
    offers.sort(key=lambda offer: -offer[0].score)
    chosen: dict[int, list[Named]] = defaultdict(list)
    taken: set[object] = set()
    for is_label in (True, False):
        for named, group in offers:
            marks = {frozenset(named.keys), fold(named.text)}
            has_room = not chosen[group] if is_label else 0 < len(chosen[group]) < count
            if has_room and not marks & taken:
                chosen[group].append(named)
                taken |= marks if is_label else set()
    return [chosen[group] for group in range(len(candidates))]


def _worth(keys: tuple[str, ...], mood: str, rows: int, size: int) -> float:
    """How much a phrase of this form tells a reader."""
    general = listed("general")
    is_common = rows >= max(FEWEST_FOR_STATEMENT, LEAST_FOR_STATEMENT * size)
    telling = [key for key in keys if key not in general]
    if keys[0].isascii() and keys[-1].isascii():
        longer = LONGER_NAME + (STATEMENT - LONGER_NAME) * (len(keys) - 1 + bool(mood)) / 2
        return (min(longer, STATEMENT * 1.1) if len(keys) > 1 and is_common else 1) * (
            1 if telling else GENERAL
        )
    if mood:
        has_subject = any(key not in general for key in keys[:-1])
        return (STATEMENT if is_common else LONGER_NAME) * (1 if has_subject else 2 * GENERAL)
    if not telling:
        return GENERAL
    letters = sum(map(len, telling))
    return SHORT_NAME if letters == 1 else 1 + (LONGER_NAME - 1) * (min(letters, 6) - 2) / 4
