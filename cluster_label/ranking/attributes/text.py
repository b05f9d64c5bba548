"""The words of an item: those of its text fields, and the clues in its name."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple

from cluster_label.documents.query import Query, parse_query, to_clauses
from cluster_label.ranking.attributes import names
from cluster_label.ranking.attributes.base import Attribute, Comparison, Features
from cluster_label.ranking.attributes.bland import is_bland
from cluster_label.ranking.attributes.terms import Vocabulary
from cluster_label.ranking.dimensions import Floats, unit
from cluster_label.ranking.reasons import MOST_VALUES, Reason
from cluster_label.ranking.stored import Item
from cluster_label.text import Analyzer, fold_name, phrase_query

DIMENSIONS = 256
_KEYWORDS = 40

Spelt = tuple[str, str]  # a word's normal form and its spelling


class Words(NamedTuple):
    of_texts: Sequence[Spelt] = ()  # repeats included
    of_name: Sequence[Spelt] = ()
    of_categories: Sequence[Spelt] = ()  # no features here, but they tell which words of names are clues


@dataclass(frozen=True)
class TextState(Vocabulary):
    scraps: list[str]  # the terms that do not count in a name

    @cached_property
    def scrap_set(self) -> frozenset[str]:
        return frozenset(self.scraps)


@dataclass(frozen=True)
class Text(Attribute[Words, TextState]):
    fields: tuple[str, ...]
    name: str = "text"
    kind = "text"
    length = 1.0
    state_type = TextState

    def fit(self, values: Sequence[Words], areas: Mapping[str, slice]) -> TextState:
        uses = Counter(word for words in values for word in (*words.of_texts, *words.of_name))
        commonest_spelling = dict(sorted(uses, key=lambda word: (uses[word], word)))
        described = {key for words in values for key, _ in (*words.of_texts, *words.of_categories)}
        in_names, kinds = [_keys(w.of_name) for w in values], [set(_keys(w.of_categories)) for w in values]
        scraps = {key for name in in_names for key in name} - names.clues(in_names, kinds, described)
        vocabulary = Vocabulary.fit([_terms(w, scraps) for w in values], commonest_spelling, DIMENSIONS)
        return TextState(**vocabulary.learnt(), scraps=sorted(scraps))

    def transform(self, state: TextState, values: Sequence[Words], area: str) -> Features:
        weights = state.weights([_terms(words, state.scrap_set) for words in values])
        rows = state.reduced(weights)
        return Features(rows, rows, [" ".join(words) for words in state.heaviest(weights, _KEYWORDS)])

    def similarity(self, state: TextState, area: str, positions: Floats, points: Floats) -> Floats:
        """A cosine, over the text's whole length as `Vocabulary.weights` scales it."""
        return positions @ unit(points).T

    def filter(self, text: str, analyzer: Analyzer, raw_fields: Sequence[str]) -> Query:
        """A query in the syntax of `search`."""
        phrase = partial(phrase_query, analyzer, raw_fields=raw_fields)
        return {"bool": to_clauses(parse_query(text), analyzer, phrase)}

    def reason(self, item: Item, contribution: float, comparison: Comparison) -> Reason | None:
        shared = set(item.keywords)
        liked, disliked = (
            Counter(word for example in examples for word in shared.intersection(example.keywords))
            for examples in (comparison.liked, comparison.disliked)
        )
        categories = set(map(fold_name, item.categories))  # they have a reason of their own
        words = [w for w in item.keywords if liked[w] > disliked[w] and fold_name(w) not in categories]
        words = sorted((word for word in words if not is_bland(word)), key=lambda word: -liked[word])
        return Reason("words", contribution, words[:MOST_VALUES]) if words else None


def _keys(words: Sequence[Spelt]) -> list[str]:
    return [key for key, _ in words]


def _terms(words: Words, scraps: set[str] | frozenset[str]) -> list[str]:
    return [*_keys(words.of_texts), *(key for key, _ in words.of_name if key not in scraps)]
