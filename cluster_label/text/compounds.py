"""What a run of adjacent content words yields: terms to search by, and nouns and compounds as features.

The patterns read the words' one-letter classes, which `words.py` lists.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate

from cluster_label.text import mentions
from cluster_label.text.words import Word

MAX_SPAN = 16  # characters of the longest spelling that is a single search term
MAX_PART = 3  # words of the longest part of a compound that is a feature of its own

# Spaces, hyphens, "of" and "'s" join Latin words only. The bound keeps text without breaks cheap.
RUN = re.compile(
    r"(?:[nprcdlxsajoe]|(?<=[npe])\*(?=[npe])|(?<=e)(?:'z)?(?:_|_g_)(?=e)|(?<=[el])~(?=e)){1,64}"
)
_UNSPACED = re.compile(r"[^_~'gz]+")
# As in TermExtract, an unbroken series of nouns. A number counts inside one (国道1号), not before it.
_COMPOUND = re.compile(r"(?:xdc|l~)?[xarl]*[npe](?:[^oj]*[npescdl])?")
_CAN_OPEN, _CAN_CLOSE, _NAMES_A_THING = "xarlnpe", "npescdl", "npe"
_NUMBER_WITH_UNIT = re.compile(r"(?<=d)[npro]")


def span_terms(run: Sequence[Word], kinds: str) -> set[str]:
    """Every series of adjacent words as one term, both as spelt and in normal form.

    A query finds its spelling here however Sudachi split it in context, and only between word boundaries.
    """
    terms: set[str] = set()
    for stretch in _UNSPACED.finditer(kinds):
        # The shortest units, so that 京都 finds 京都府.
        words = [part for word in run[slice(*stretch.span())] for part in word.parts or (word,) if part.key]
        for first, word in enumerate(words):
            key, folded = word.key, word.folded
            terms.update((key, folded))
            for following in words[first + 1 : first + MAX_SPAN]:
                key += following.key
                folded += following.folded
                if len(folded) > MAX_SPAN < len(key):
                    break
                terms.update((key, folded))
    return terms


def feature_mentions(run: Sequence[Word], kinds: str, stop_keys: Collection[str]) -> Iterator[int]:
    """The run's nouns, its compounds and their short parts, with starts counted from the run's own."""
    if "d" in kinds:
        kinds = _NUMBER_WITH_UNIT.sub("c", kinds)
    if stop_keys:
        kinds = _without_stopwords(run, kinds, stop_keys)
    offsets = [0, *accumulate(len(word.surface) for word in run)]
    for compound in _COMPOUND.finditer(kinds):
        begin, end = compound.span()
        for first, last, words in _parts(kinds, begin, end):
            part, length = kinds[first:last], offsets[last] - offsets[first]
            if length > mentions.MAX_LENGTH or not any(kind in part for kind in _NAMES_A_THING):
                continue
            traits = (
                mentions.OPENS * (first == begin)
                | mentions.CLOSES * (last == end)
                | mentions.PROPER * ("p" in part)
                | mentions.NUMERIC * ("d" in part)
                | mentions.LATIN * (part[0] == part[-1] == "e")
            )
            yield mentions.pack(normal_form(run[first:last]), offsets[first], length, traits, words)
        for word, start in zip(run[begin:end], offsets[begin:end], strict=True):
            for unit in word.parts:
                if unit.kind in _NAMES_A_THING and unit.key not in stop_keys:
                    yield mentions.pack(unit.key, start, len(unit.surface), 0, 1)
                start += len(unit.surface)


def normal_form(words: Sequence[Word]) -> str:
    return "".join([word.key for word in words])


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
