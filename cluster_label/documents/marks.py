"""Where a text has the query's phrases, by the analysis that matched them.

Analysing every hit again would cost more than the search. But most phrases are features, whose places the
index stores as mentions. Only where a phrase may begin and no mention does are a few characters analysed:

    query 京都      東京都から京都府へ
    mentions              ^^
    analysed        ..^^....             and 東京|都 has no word that begins at 京
"""

import math
import re
from collections.abc import Container, Iterator, Sequence
from itertools import pairwise

import numpy as np

from cluster_label.text import Analyzer, hiragana, located, mentions
from cluster_label.text.mentions import Mentions
from cluster_label.text.words import HIRAGANA, Located, Word, is_particle

CONTEXT = 10  # characters analysed on each side of a phrase
SKIPPED = 2  # spaces and signs inside a phrase, beyond one word for each of its characters
LATIN_ANCHOR = 4  # letters that a word shares with its inflections
SEARCHED_OPENING = 2_000  # characters analysed of a text in which nothing else was found

Mark = tuple[int, int, int]  # its start, its end, and its phrase's place in the list of phrases


class Marker:
    """`most_analysed` bounds how many places of one text are analysed."""

    def __init__(self, analyzer: Analyzer, phrases: Sequence[str], most_analysed: int) -> None:
        self._analyzer, self._most_analysed = analyzer, most_analysed
        self._by_form: dict[str, int] = {}  # normal forms and folded spellings
        self._by_letters: dict[str, int] = {}  # what searches find by its characters, too
        self._openings: set[str] = set()  # the keys of the phrases' first words
        keys, anchors = [], set()
        for number, phrase in enumerate(phrases):
            words = [word for word in analyzer.words(phrase) if word.key]
            keys.append("".join([word.key for word in words]))
            self._by_form |= dict.fromkeys([keys[-1], "".join([word.folded for word in words])], number)
            if not words or (words[1:] and HIRAGANA.search(phrase)):
                self._by_letters[phrase] = number
            self._openings |= {word.key for word in words[:1]}
            anchors |= {re.escape(phrase), *_anchors(words)}
        self._by_form.pop("", None)
        self._by_feature = {key: number for number, key in enumerate(mentions.feature_keys(keys).tolist())}
        self._longest = max(map(len, [*self._by_form, *phrases]), default=0)
        self._anchors = re.compile("|".join(sorted(anchors, key=len, reverse=True)))

    def marks(self, texts: Sequence[tuple[str, str]], stored: Sequence[Mentions]) -> list[list[Mark]]:
        """For each title and body, in order. Places count through the title, one character and the body."""
        if not (self._longest and texts):
            return [[] for _ in texts]
        found = self._among_mentions(stored)
        for (title, body), marks in zip(texts, found, strict=True):
            marks.sort()
            known = {start: end for start, end, _ in marks}
            text, body_start = f"{title}\n{body}", len(title) + 1
            unknown = [a.start() for a in self._anchors.finditer(text) if known.get(a.start(), 0) < a.end()]
            if marks and not unknown:
                continue
            del unknown[self._most_analysed :]
            in_body = [place - body_start for place in unknown if place >= body_start]
            marks += self._at(title, [place for place in unknown if place < body_start], 0)
            marks += self._at(body, in_body, body_start)
            if not marks:  # it matched in a spelling that no anchor foresaw
                marks += self._within(title[:SEARCHED_OPENING], 0, range(SEARCHED_OPENING))
                marks += self._within(body[:SEARCHED_OPENING], body_start, range(SEARCHED_OPENING))
            marks.sort()
        return found

    def _among_mentions(self, stored: Sequence[Mentions]) -> list[list[Mark]]:
        every = np.concatenate(stored)
        places = np.flatnonzero(np.isin(mentions.keys(every), list(self._by_feature), kind="sort"))
        owners = np.searchsorted(np.cumsum([len(its) for its in stored]), places, "right")
        wanted = every[places]
        columns = (owners, mentions.starts(wanted), mentions.lengths(wanted), mentions.keys(wanted))
        found: list[list[Mark]] = [[] for _ in stored]
        for owner, start, length, key in zip(*(column.tolist() for column in columns), strict=True):
            found[owner].append((start, start + length, self._by_feature[key]))
        return found

    def _at(self, text: str, places: list[int], offset: int) -> Iterator[Mark]:
        """Places whose surroundings overlap are analysed together."""
        reach, first = self._longest + CONTEXT, 0
        for end, (place, following) in enumerate(pairwise([*places, math.inf]), 1):
            if following - CONTEXT > place + reach:
                left = max(0, places[first] - CONTEXT)
                starts = {start - left for start in places[first:end]}
                yield from self._within(text[left : places[end - 1] + reach], offset + left, starts)
                first = end

    def _within(self, text: str, offset: int, starts: Container[int]) -> Iterator[Mark]:
        units = list(located(self._analyzer.words(text), shortest=True))
        for first, unit in enumerate(units):
            if unit.start in starts:
                yield from self._beginning_with(units[first : first + self._longest + SKIPPED], text, offset)

    def _beginning_with(self, units: Sequence[Located], text: str, offset: int) -> Iterator[Mark]:
        start = units[0].start
        for phrase, number in self._by_letters.items():
            if text.startswith(phrase, start):
                yield offset + start, offset + start + len(phrase), number
        first = units[0].word
        if not first.key or (is_particle(first) and first.key not in self._openings):  # におい in に|おい|て
            return
        key = folded = ""
        for _, end, word in units:
            key, folded = key + word.key, folded + word.folded
            if word.key and (match := self._by_form.get(key, self._by_form.get(folded))) is not None:
                yield offset + start, offset + end, match


def _anchors(words: Sequence[Word]) -> list[str]:
    """Patterns for how else a text may begin these words. Other spellings of a compound are mentions."""
    if not words:
        return []
    first = words[0]
    if first.key.isascii():
        return [rf"(?<![A-Za-z0-9])(?i:{re.escape(first.key[:LATIN_ANCHOR].removesuffix('i') or 'i')})"]
    if first.part_of_speech in ("verb", "adjective"):  # it inflects: 走っ, はしり
        return [
            re.escape(text) for text in (first.surface[0], first.key[0], hiragana(first.reading[:2])) if text
        ]
    is_compound = all(word.part_of_speech == "noun" for word in words)
    spelt = "".join([word.key for word in words]) if is_compound else first.surface
    in_kana = [first.reading, hiragana(first.reading)] if len(first.reading) > 2 and not words[1:] else []
    return list(map(re.escape, [spelt, *in_kana]))
