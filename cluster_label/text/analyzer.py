"""The one analysis that documents and queries share."""

import re
import unicodedata
from array import array
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import accumulate, groupby
from typing import Any, TypeVar

from cluster_label.text import compounds, mentions, words
from cluster_label.text.tokenizer import Tokenizer, UserWord

_CONTENT_KINDS = {words.NOUN, words.PROPER_NOUN, words.LATIN_WORD, words.ADVERBIAL_NOUN}
_CONTENT_KINDS |= {words.ADJECTIVE, words.NA_ADJECTIVE}
_PARTICLES = {"の", "は", "が", "を", "に", "で", "と", "へ", "や", "も", "から", "まで", "より"}
_RUNS_REMEMBERED = 50_000
_KANJI = re.compile("[一-鿿]")

Run = tuple[tuple[words.Word, ...], str]  # adjacent content words, and their classes
Yield = TypeVar("Yield")


@dataclass(slots=True)
class Analysis:
    words: list[str]  # for each text, its words in normal form and in order, joined by spaces
    spans: set[str]  # see `compounds.span_terms`
    mentions: bytes  # with starts counted as if the texts were joined by one character

    def index_terms(self) -> dict[str, Any]:
        return {"words": self.words, "spans": " ".join(self.spans)}


class _RunMemo(dict[Run, Sequence[Yield]]):
    """Most runs recur. Forgetting all at once is cheaper than the bookkeeping of `lru_cache`."""

    def __init__(self, function: Callable[[Sequence[words.Word], str], Sequence[Yield]]) -> None:
        self._function = function

    def __missing__(self, run: Run) -> Sequence[Yield]:
        if len(self) > _RUNS_REMEMBERED:
            self.clear()
        self[run] = found = self._function(*run)
        return found


class Analyzer:
    """Thread-safe. Stop words stay searchable, but are never features or parts of one.

    `compiled` is `compile_user_words(user_words)`, for those who have it already.
    """

    def __init__(
        self, user_words: Sequence[UserWord] = (), stopwords: Sequence[str] = (), compiled: bytes = b""
    ) -> None:
        self.words = Tokenizer(user_words, compiled).words
        self._stop_keys = frozenset(filter(None, map(self.normal_form, stopwords)))
        self._spans_of = _RunMemo(compounds.span_terms)
        self._mentions_of = _RunMemo(partial(compounds.feature_mentions, stop_keys=self._stop_keys))

    def analyse(self, *texts: str, spans: bool = True) -> Analysis:
        """Without `spans`, which only an index needs, it is faster."""
        lines: list[str] = []
        terms: set[str] = set()
        found, text_start = array("Q"), 0
        for text in texts:
            text_words = tuple(self.words(text))
            lines.append(" ".join([word.terms for word in text_words if word.terms]))
            offsets = list(accumulate([len(word.surface) for word in text_words], initial=text_start))
            kinds = compounds.mark_verbs("".join([word.kind for word in text_words]))
            for match in compounds.RUN.finditer(kinds):
                first, last = match.span()
                run = text_words[first:last], match[0]
                if spans:
                    terms.update(self._spans_of[run])
                if offsets[last] <= mentions.MAX_START:
                    shift = offsets[first] << mentions.START_SHIFT
                    for mention in self._mentions_of[run]:
                        found.append(mention + shift)
            text_start += len(text) + 1
        return Analysis(lines, terms, found.tobytes())

    def index_terms(self, *texts: str) -> dict[str, Any]:
        """The values of the fields that `phrase_query` searches."""
        return self.analyse(*texts).index_terms()

    def content_words(self, text: str) -> list[tuple[str, str]]:
        """The normal form and the spelling of each noun and adjective."""
        return [
            (word.key, word.surface)
            for word in self.words(text)
            if word.kind in _CONTENT_KINDS and word.key not in self._stop_keys
        ]

    def normal_form(self, text: str) -> str:
        return compounds.normal_form(self.words(text))

    def between_particles(self, text: str) -> list[str]:
        """京都の寺について gives 京都 and 寺."""
        groups = groupby(self.words(text), _separates)
        stretches = (list(group) for is_particle, group in groups if not is_particle)
        return [
            "".join(word.surface for word in stretch)
            for stretch in stretches
            if any(
                word.kind != words.FUNCTION_WORD or _KANJI.search(word.surface)
                for word in stretch
                if word.key
            )
        ]

    def is_stopword(self, text: str) -> bool:
        """Whether a query is better off without it: grammar, punctuation, or one of the user's stop words."""
        found = self.words(text)
        grammar = all(word.kind in words.LATIN_GRAMMAR or _is_punctuation(word) for word in found)
        grammar = grammar or (any(map(_separates, found)) and not self.between_particles(text))
        return grammar or compounds.normal_form(found) in self._stop_keys


def _separates(word: words.Word) -> bool:
    return word.surface in ("、", "，", ",") or (word.kind == words.FUNCTION_WORD and word.key in _PARTICLES)


def _is_punctuation(word: words.Word) -> bool:
    """Emoji and signs such as ★ are not: they can be searched for."""
    return not word.key and not any(unicodedata.category(c) == "So" for c in word.surface)
