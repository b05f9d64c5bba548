"""What a run of adjacent content words yields: terms to search by, and nouns and compounds as features.

The patterns read the words' one-letter classes, which `words.py` lists.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from cluster_label.text import mentions
from cluster_label.text.words import Word

MAX_SPAN = 16  # characters of the longest spelling that is a single search term
MAX_PART = 3  # words of the longest part of a compound that is a feature of its own

# Spaces, hyphens, "of" and "'s" join Latin words only. The bound keeps text without breaks cheap.
_CONTENT = "[nprcdlxysajoeE]"
_JOINT = r"(?<=[npeE])\*(?=[npeE])|(?<=[eE])(?:'z)?(?:_|_g_)(?=[eE])|(?<=[eEl])~(?=[eE])"
RUN = re.compile(f"{_CONTENT}{{1,32}}(?:(?:{_JOINT}){_CONTENT}{{1,16}}){{0,16}}")
UNSPACED = re.compile(r"[^_'gz]+")
# An English word after "to" or before "the" is likely a verb. Its class goes into upper case.
_LIKELY_VERB = re.compile(r"(?<=v_)e|e(?=_t|_l_)")
# As in TermExtract, an unbroken series of nouns. A number counts inside one (国道1号), not before it.
_COMPOUND = re.compile(r"(?:xdc|l~)?[xarl]*[npe](?:[^oj]*[npescdl])?")
_CAN_OPEN, _CAN_CLOSE, _NAMES_A_THING = "xarlnpe", "npescdl", "npe"
_NUMBER_WITH_UNIT = re.compile(r"(?<=d)[npro]|(?<=y)[np]")  # 四条 is a place, but not in 第四条


class _Shape(NamedTuple):
    """Where the features are in any run with the same classes."""

    phrases: list[tuple[int, int, int]]  # first word, one past the last, and traits
    in_compounds: list[int]


def mark_verbs(kinds: str) -> str:
    return _LIKELY_VERB.sub("E", kinds) if "e" in kinds else kinds


def normal_form(words: Sequence[Word]) -> str:
    return "".join([word.key for word in words])


def span_terms(run: Sequence[Word], kinds: str) -> tuple[str, ...]:
    """Every series of adjacent words as one term, both as spelt and in normal form.

    A query finds its spelling here however Sudachi split it in context, and only between word boundaries.
    """
    terms = set()
    series: list[Sequence[Word]] = []
    for found in UNSPACED.finditer(kinds):
        stretch = run[found.start() : found.end()]
        # The shortest units, so that 京都 finds 京都府. A user's word has a normal form besides its units'.
        series.append([part for word in stretch for part in word.parts or (word,) if part.key])
        if True in [word.is_users for word in stretch]:
            series.append(stretch)
    for words in series:
        for first in range(len(words)):
            key = folded = ""
            for word in words[first : first + MAX_SPAN]:
                key += word.key
                folded += word.folded
                terms.add(key)
                terms.add(folded)
                if len(folded) >= MAX_SPAN <= len(key):
                    break
    return tuple(terms)


def feature_mentions(run: Sequence[Word], kinds: str, stop_keys: Collection[str]) -> list[int]:
    """The run's nouns, its compounds and their short parts, with starts counted from the run's own."""
    shape = _shape(_without_stopwords(run, kinds, stop_keys) if stop_keys else kinds)
    if not shape.phrases:
        return []
    offsets = [0, *accumulate([len(word.surface) for word in run])]
    keys = [word.key for word in run]
    found = [
        mentions.pack(
            "".join(keys[first:last]),
            offsets[first],
            length,
            traits | run[last - 1].awkward * mentions.AWKWARD,
        )
        for first, last, traits in shape.phrases
        if (length := offsets[last] - offsets[first]) <= mentions.MAX_LENGTH
    ]
    for place in shape.in_compounds:  # and the nouns inside a word: 東京 in 東京都
        start = offsets[place]
        for unit in run[place].parts:
            if unit.kind in _NAMES_A_THING and unit.key not in stop_keys:
                found.append(
                    mentions.pack(unit.key, start, len(unit.surface), unit.awkward * mentions.AWKWARD)
                )
            start += len(unit.surface)
    return found


@lru_cache(maxsize=10_000)
def _shape(marked: str) -> _Shape:
    kinds = _NUMBER_WITH_UNIT.sub("c", marked.lower()).replace("y", "x")
    shape = _Shape([], [])
    for compound in _COMPOUND.finditer(kinds):
        begin, end = compound.span()
        shape.in_compounds.extend(range(begin, end))
        for first, last, words in _parts(kinds, begin, end):
            part = kinds[first:last]
            if any(kind in part for kind in _NAMES_A_THING):
                traits = (
                    mentions.OPENS * (first == begin)
                    | mentions.CLOSES * (last == end)
                    | mentions.PROPER * ("p" in part)
                    | mentions.AWKWARD * ("d" in part or "E" in (marked[first], marked[last - 1]))
                    | mentions.LATIN * (part[0] == part[-1] == "e")
                    | mentions.word_count_trait(words)
                )
                shape.phrases.append((first, last, traits))
    return shape


def _parts(kinds: str, begin: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Start, end and number of words of the whole compound and of each short part."""
    places = [place for place in range(begin, end) if kinds[place] not in "*_~'gz"]
    if len(places) > MAX_PART:
        yield begin, end, len(places)
    for index, first in enumerate(places):
        if kinds[first] in _CAN_OPEN:
            for words, last in enumerate(places[index : index + MAX_PART], 1):
                if kinds[last] in _CAN_CLOSE and kinds[last : min(last + 2, end)] != "dc":
                    yield first, last + 1, words


def _without_stopwords(run: Sequence[Word], kinds: str, stop_keys: Collection[str]) -> str:
    marked = list(kinds)
    for first in range(len(run)):
        for last, key in enumerate(accumulate(word.key for word in run[first : first + MAX_SPAN]), first + 1):
            if key in stop_keys:
                marked[first:last] = "o" * (last - first)
    return "".join(marked)
