"""The one analysis that documents and queries share."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from cluster_label.text import compounds, markup, words
from cluster_label.text.dictionary import UserWord
from cluster_label.text.latin import is_english_grammar
from cluster_label.text.mentions import Mentions
from cluster_label.text.runs import Runs
from cluster_label.text.spans import span_terms
from cluster_label.text.spelling import hiragana
from cluster_label.text.tokenizer import FORMAT, Tokenizer, plain_tokenizer

_CONTENT_KINDS = {words.NOUN, words.PROPER_NOUN, words.LATIN_WORD, words.ADVERBIAL_NOUN}
_CONTENT_KINDS |= {words.ADJECTIVE, words.NA_ADJECTIVE}
_KANJI = re.compile("[一-鿿]")


class Analyzer:
    """Thread-safe. Stop words stay searchable, but are never features or parts of one.

    It takes text as it stands, so pass a stored field through `readable` first. The places of words and
    mentions then refer to that readable text.

    `compiled` is `compile_user_words(user_words)`, for those who have it already. With `format=1` it gives
    the terms that an index of that format holds.
    """

    def __init__(
        self,
        user_words: Sequence[UserWord] = (),
        stopwords: Sequence[str] = (),
        compiled: bytes = b"",
        format: int = FORMAT,
    ) -> None:
        self.format = format
        tokenizer = Tokenizer(user_words, compiled, format) if user_words else plain_tokenizer(format)
        self.words, self.equivalents = tokenizer.words, tokenizer.synonyms.equivalents
        self.stop_keys = frozenset(filter(None, map(self.normal_form, stopwords)))

    def readable(self, field: str) -> str:
        """The text of a title or body that may be HTML."""
        return field if self.format == 1 else markup.readable(field)

    def reading(self, text: str) -> str:
        """In hiragana, with Latin script in lower case: いりょうひこうじょ for 医療費控除."""
        return hiragana("".join(word.reading or word.surface for word in self.words(text) if word.key))

    def is_stopped(self, word: words.Word) -> bool:
        """Whether it is one of the user's stop words."""
        return word.key in self.stop_keys

    def split(self, documents: Iterable[Iterable[str]]) -> Runs:
        """Each document is a few texts. Many documents at once cost far less than one at a time."""
        return Runs([[self.words(text) for text in texts] for texts in documents])

    def index_terms(self, runs: Runs) -> list[dict[str, Any]]:
        """For each document, the values of the fields that `phrase_query` searches."""
        return [
            {"words": list(map(words.terms_of, texts)), "spans": " ".join(spans)}
            for texts, spans in zip(runs.documents, span_terms(runs), strict=True)
        ]

    def mentions(self, runs: Runs) -> list[Mentions]:
        """Each document's features, with starts counted as if its texts were joined by one character."""
        return compounds.feature_mentions(runs, self.stop_keys)

    def content_words(self, text: Sequence[words.Word]) -> list[tuple[str, str]]:
        """The normal form and the spelling of each noun and adjective."""
        return [
            (word.key, word.surface)
            for word in text
            if word.kind in _CONTENT_KINDS and word.key not in self.stop_keys
        ]

    def normal_form(self, text: str) -> str:
        return words.normal_form(self.words(text))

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

    def is_stopword(self, text: str, *, in_japanese: bool = False) -> bool:
        """Whether a query is better off without it: grammar, punctuation, or one of the user's stop words.

        In a Japanese query, English grammar is meant: if 関数, it 企業.
        """
        found = self.words(text)
        grammar = all(
            _is_punctuation(word) or (is_english_grammar(word) and not in_japanese) for word in found
        )
        grammar = grammar or (any(map(_separates, found)) and not self.between_particles(text))
        return grammar or words.normal_form(found) in self.stop_keys


def _separates(word: words.Word) -> bool:
    return word.surface in ("、", "，", ",") or words.is_particle(word)


def _is_punctuation(word: words.Word) -> bool:
    """Emoji and signs such as ★ are not: they can be searched for."""
    return not word.key and not any(unicodedata.category(c) == "So" for c in word.surface)
