"""Which topics each text has. The answer for one text never depends on another."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from cluster_label.text.mentions import Integers
from cluster_label.topics.corpus import Corpus
from cluster_label.topics.saved import Definition

Floats = NDArray[np.float64]

KEY_WORD = 0.6  # a second topic needs a word that weighs this share of its heaviest
_ALWAYS = 1e4  # more than any words weigh
_ROUNDING = 1e-4


def first_topics(
    corpus: Corpus, definitions: Sequence[Definition], given: Integers | None = None
) -> tuple[Integers, Floats]:
    """Each text's definition, or -1, and what its words weigh there. A `given` choice is only weighed."""
    size = len(corpus.texts)
    best, scores = np.full(size, -1), np.zeros(size)
    for place, definition in enumerate(definitions):
        fits = _with_rules(corpus, definition, _weigh(corpus, definition))
        wins = fits > scores + _ROUNDING if given is None else given == place
        best[wins], scores[wins] = place, fits[wins]
    return best, scores % _ALWAYS


def second_topics(corpus: Corpus, definitions: Sequence[Definition], first: Integers) -> Integers:
    """Only what the first topic leaves unexplained counts: バス beside 駐車場, but not 料金 in both."""
    second, scores = np.full(len(first), -1), np.zeros(len(first))
    weights: dict[str, Floats] = {}  # of a word in each definition, and then in none
    for place, definition in enumerate(definitions):
        for word, weight in definition.words.items():
            weights.setdefault(word, np.zeros(len(definitions) + 1))[place] = weight
    for place, definition in enumerate(definitions):
        key_weight = KEY_WORD * max(definition.words.values(), default=0)
        score, has_key = np.zeros(len(first)), np.zeros(len(first), np.bool_)
        for word, weight in definition.words.items():
            holders = corpus.holders(word)
            left = np.maximum(weight - weights[word][first[holders]], 0)
            score[holders] += left
            has_key[holders] |= left >= key_weight
        fits = _with_rules(corpus, definition, score * has_key)
        is_other = np.array([other.name != definition.name for other in definitions] + [False])[first]
        wins = is_other & (fits > scores + _ROUNDING)
        second[wins], scores[wins] = place, fits[wins]
    return second


def _weigh(corpus: Corpus, definition: Definition) -> Floats:
    score = np.zeros(len(corpus.texts))
    for word, weight in definition.words.items():
        score[corpus.holders(word)] += weight
    return score


def _with_rules(corpus: Corpus, definition: Definition, score: Floats) -> Floats:
    fits = np.where(score >= definition.threshold - _ROUNDING, score, 0)
    for phrase in definition.always:
        fits[corpus.holders(phrase)] = _ALWAYS + score[corpus.holders(phrase)]
    for phrase in definition.never:
        fits[corpus.holders(phrase)] = 0
    return fits
