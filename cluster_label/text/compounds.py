"""The features of a run of adjacent content words: its nouns, its compounds and their short parts.

The patterns read the words' one-letter classes, which `words.py` lists.
"""

import re
from array import array
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from cluster_label.text import mentions
from cluster_label.text.mentions import Integers, Mentions
from cluster_label.text.runs import Joined, Runs, lengths
from cluster_label.text.spans import MAX_SPAN
from cluster_label.text.words import Word

MAX_PART = 3  # words of the longest part of a compound that is a feature of its own

# As in TermExtract, an unbroken series of nouns. A number counts inside one (国道1号), not before it.
_COMPOUND = re.compile(r"(?:xdc|l~)?[xarl]*[npe](?:[^oj]*[npescdl])?")
_CAN_OPEN, _CAN_CLOSE, _NAMES_A_THING = "xarlnpe", "npescdl", "npe"
_NUMBER_WITH_UNIT = re.compile(r"(?<=d)[npro]|(?<=y)[np]")  # 四条 is a place, but not in 第四条


class _Shape(NamedTuple):
    """Where the features are in any run with the same classes, as rows of 64-bit integers."""

    phrases: bytes  # first word, number of words, and traits
    in_compounds: bytes  # a word


def normal_form(words: Sequence[Word]) -> str:
    return "".join([word.key for word in words])


def feature_mentions(runs: Runs, stop_keys: Collection[str]) -> list[Mentions]:
    keys = [word.key for word in runs.words]
    shapes = list(map(_shape, _without_stopwords(runs, keys, stop_keys) if stop_keys else runs.kinds))
    phrases = _phrases(runs, keys, *_columns([shape.phrases for shape in shapes], 3, runs.firsts))
    inner = _inner_nouns(runs, stop_keys, *_columns([shape.in_compounds for shape in shapes], 1, runs.firsts))
    found = np.hstack([phrases, inner])
    words, starts, sizes = found[:3]
    fitting = np.flatnonzero((starts <= mentions.MAX_START) & (sizes <= mentions.MAX_LENGTH))
    by_run = np.argsort(np.searchsorted(runs.firsts, words[fitting], "right"), kind="stable")
    words, starts, sizes, traits, feature_keys = found[:, fitting[by_run]]
    packed = mentions.pack(feature_keys, starts, sizes, traits)
    bounds = np.searchsorted(runs.owners[words], np.arange(len(runs.documents) + 1))
    return [packed[first:end] for first, end in pairwise(bounds.data)]


def _phrases(runs: Runs, keys: list[str], firsts: Integers, counts: Integers, traits: Integers) -> Integers:
    """A column for each: its first word, start, length, traits and key."""
    lasts, starts = firsts + counts - 1, runs.starts[firsts]
    traits = traits | np.array([word.awkward for word in runs.words], np.bool_)[lasts] * mentions.AWKWARD
    feature_keys = mentions.feature_keys(Joined(keys).series(firsts, lasts + 1))
    return np.stack([firsts, starts, runs.ends[lasts] - starts, traits, feature_keys])


def _inner_nouns(runs: Runs, stop_keys: Collection[str], places: Integers) -> Integers:
    """The same for the nouns inside words: 東京 in 東京都."""
    rows, keys, words = array("q"), [], runs.words
    for place, start in zip(places.data, runs.starts[places].data, strict=True):
        for unit in words[place].parts:
            if unit.kind in _NAMES_A_THING and unit.key not in stop_keys:
                rows.extend((place, start, len(unit.surface), unit.awkward * mentions.AWKWARD))
                keys.append(unit.key)
            start += len(unit.surface)
    return np.vstack([np.frombuffer(rows, np.int64).reshape(-1, 4).T, mentions.feature_keys(keys)])


def _columns(rows_of_runs: list[bytes], width: int, run_firsts: Integers) -> Integers:
    """The rows of all runs as one table, with the first column counted among all words."""
    table = np.frombuffer(bytearray().join(rows_of_runs), np.int64).reshape(-1, width).T
    table[0] += run_firsts.repeat(lengths(rows_of_runs) // (8 * width))
    return table


@lru_cache(maxsize=10_000)
def _shape(marked: str) -> _Shape:
    kinds = _NUMBER_WITH_UNIT.sub("c", marked.lower()).replace("y", "x")
    phrases, in_compounds = array("q"), array("q")
    for compound in _COMPOUND.finditer(kinds):
        begin, end = compound.span()
        in_compounds.extend(range(begin, end))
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
                phrases.extend((first, last - first, traits))
    return _Shape(phrases.tobytes(), in_compounds.tobytes())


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


def _without_stopwords(runs: Runs, keys: list[str], stop_keys: Collection[str]) -> Iterator[str]:
    """Each run's classes, with the words that spell a stop word as no features."""
    for kinds, begin in zip(runs.kinds, runs.firsts.data, strict=True):
        run = keys[begin : begin + len(kinds)]
        for first in range(len(run)):
            for last, key in enumerate(accumulate(run[first : first + MAX_SPAN]), first + 1):
                if key in stop_keys:
                    kinds = kinds[:first] + "o" * (last - first) + kinds[last:]
        yield kinds
