"""Completing what a user has begun to type, by spelling or by reading, from the documents themselves.

Each document holds the readings of its compounds as terms, and the first sound of each mention as a byte:

    text       医療費控除の申請
    readings   イリョウヒコウジョ シンセイ
    mentions   医療費  医療費控除  控除  申請
    initials   イ      イ          コ    シ

A prefix query on the readings finds a few documents, and the initials say which of their mentions are worth
reading aloud. There is no list of phrases to keep, so suggestions follow every write.
"""

import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cluster_label.documents.copies import as_binary
from cluster_label.documents.query import Query
from cluster_label.text import Analyzer, fold, fold_spelling, hiragana, mentions, unbroken
from cluster_label.text.mentions import Mentions
from cluster_label.text.phrases import SPANS_FIELD
from cluster_label.text.runs import Joined, Runs

READINGS_FIELD, INITIALS_FIELD = "cluster_label.readings", "cluster_label.initials"
LONGEST_SUGGESTION = 24  # characters
WHOLE_VOTES = 2  # of a phrase that stands alone, where one inside a longer compound has one

_FOLDED_CODES = np.zeros(sys.maxunicode + 1, np.uint32)  # of each character, or 0 until it has been met
_TO_KATAKANA = {code: code - ord("ぁ") + ord("ァ") for code in range(ord("ぁ"), ord("ゖ") + 1)}
_SOUNDS = re.compile(r"[ァ-ヺーa-z0-9]+")
# An input method shows いりょうh on the way to ひ, and 医療ひ before the rest is converted.
_HALF_TYPED_KANA = re.compile(r"(?<=[ぁ-ゖー])[a-z]{1,3}\Z")
_CONVERTED = re.compile(r".*[^ぁ-ヺーa-z0-9](?=[ぁ-ゖー]+\Z)")


def suggestion_fields(runs: Runs, found: Sequence[Mentions]) -> Iterator[dict[str, Any]]:
    """For each document, its `readings` and `initials`."""
    every = np.concatenate(found)
    bounds = np.cumsum([0, *map(len, found)])
    owners = np.repeat(np.arange(len(found)), np.diff(bounds))
    # A place is the document's number above the character's, so that one search finds all mentions' words.
    stride = 1 << 32
    word_places = runs.owners * stride + runs.starts
    starts = owners * stride + mentions.starts(every)
    firsts = np.searchsorted(word_places, starts, "right") - 1

    sounds = [word.reading or word.surface for word in runs.words]
    initials = np.frombuffer(bytes(map(_initial, sounds)), np.uint8)[firsts]
    whole = np.flatnonzero(mentions.have(every, mentions.WHOLE))
    ends = np.searchsorted(word_places, starts[whole] + mentions.lengths(every[whole]))
    readings = list(Joined(sounds).series(firsts[whole], ends))
    ranges = zip(pairwise(bounds.tolist()), pairwise(np.searchsorted(whole, bounds).tolist()), strict=True)
    for (first, end), (first_whole, end_whole) in ranges:
        yield {
            "readings": fold(" ".join(set(readings[first_whole:end_whole]))),
            "initials": as_binary(initials[first:end].data),
        }


@lru_cache(maxsize=100_000)
def _initial(sound: str) -> int:
    """Katakana and ASCII differ in their last byte."""
    return ord(fold(sound)[:1] or " ") & 0xFF


class Prefix:
    """The beginning of a word or compound, as typed."""

    def __init__(self, analyzer: Analyzer, typed: str) -> None:
        self._analyzer = analyzer
        self._spelling = _HALF_TYPED_KANA.sub("", fold_spelling(typed)) or typed
        self._converted = found[0] if (found := _CONVERTED.match(self._spelling)) else ""
        rest = self._spelling.removeprefix(self._converted)
        sound = (_reading(analyzer, self._converted) + rest).translate(_TO_KATAKANA)
        self._sound = sound if _SOUNDS.fullmatch(sound) else ""
        self._in_hiragana = hiragana(self._sound)

    def query(self) -> Query:
        """Finds the documents that may complete it."""
        ways = {SPANS_FIELD: self._spelling, READINGS_FIELD: self._sound}
        either = {"bool": {"should": [{"prefix": {field: text}} for field, text in ways.items() if text]}}
        converted = {"prefix": {SPANS_FIELD: self._converted}}
        return {"bool": {"filter": [either, converted]}} if self._converted else either

    def preference(self) -> list[Query]:
        """One kanji is mostly the end of a word, as 年 is. Prefer documents where a compound begins so."""
        if len(self._spelling) > 1 or self._sound:
            return []
        sound = _reading(self._analyzer, self._spelling).translate(_TO_KATAKANA)
        return [{"prefix": {READINGS_FIELD: sound}}] if sound else []

    def completions(
        self, texts: Sequence[str], found: Sequence[Mentions], initials: Sequence[bytes]
    ) -> list[str]:
        """The features of these documents that begin so, the commonest first, each as it is mostly spelt."""
        spellings: defaultdict[int, Counter[str]] = defaultdict(Counter)
        votes: defaultdict[int, dict[int, int]] = defaultdict(dict)  # by feature, then by document
        for document, phrase, key, is_whole in self._plausible(texts, found, initials):
            if self._begins(phrase):
                spellings[key][phrase] += 1
                votes[key][document] = WHOLE_VOTES if is_whole else votes[key].get(document, 1)
        best = {spellings[key].most_common(1)[0][0]: sum(its.values()) for key, its in votes.items()}
        return sorted(best, key=lambda phrase: (-best[phrase], len(phrase), phrase))

    def _plausible(
        self, texts: Sequence[str], found: Sequence[Mentions], initials: Sequence[bytes]
    ) -> Iterator[tuple[int, str, int, bool]]:
        """The mentions whose first sound, or else first character, is right, and that read well alone."""
        every, sizes = np.concatenate(found), [len(its) for its in found]
        owners = np.repeat(np.arange(len(found)), sizes)
        text = "".join(texts)
        starts = np.cumsum([0, *map(len, texts)])[owners] + mentions.starts(every)
        lengths = mentions.lengths(every)
        has_initials = list(map(len, initials)) == sizes  # format 1 has none
        if self._sound and has_initials and not self._converted:
            fits = np.frombuffer(b"".join(initials), np.uint8) == _initial(self._sound)
        else:
            fits = self._has_first_character(text, starts)
        fits &= ~mentions.have(every, mentions.AWKWARD) & (lengths > 1) & (lengths <= LONGEST_SUGGESTION)
        columns = (owners, starts, lengths, mentions.keys(every), mentions.have(every, mentions.WHOLE))
        for owner, start, length, key, is_whole in zip(*(c[fits].tolist() for c in columns), strict=True):
            yield owner, unbroken(text[start : start + length]), key, is_whole

    def _has_first_character(self, text: str, starts: NDArray[Any]) -> NDArray[np.bool_]:
        firsts = np.frombuffer(text.encode("utf-32-le"), np.uint32)[starts]
        for code in set(firsts[_FOLDED_CODES[firsts] == 0].tolist()):
            _FOLDED_CODES[code] = ord(fold_spelling(chr(code))[:1] or " ")
        fits: NDArray[np.bool_] = _FOLDED_CODES[firsts] == ord(self._spelling[0])
        return fits

    def _begins(self, phrase: str) -> bool:
        return _folded(phrase).startswith(self._spelling) or (
            bool(self._sound)
            and _folded(phrase).startswith(self._converted)
            and _reading(self._analyzer, phrase).startswith(self._in_hiragana)
        )


_folded = lru_cache(maxsize=50_000)(fold_spelling)
_reading = lru_cache(maxsize=50_000)(Analyzer.reading)
