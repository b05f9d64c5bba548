"""The features of a run of adjacent content words: its nouns, its compounds and their short parts.

    run        当該  水力  発電所  建設        tags "onnn"
    compound   水力発電所建設                  OPENS and CLOSES
    parts      水力, 水力発電所                OPENS
               発電所建設, 建設                CLOSES
               発電所
    inner      発電                            a noun among the parts of 発電所

Where they stand depends on the tags alone, so it is worked out once for all runs with the same tags.
"""

import re
from array import array
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from cluster_label.text import mentions
from cluster_label.text import words as w
from cluster_label.text.mentions import Integers, Mentions
from cluster_label.text.runs import ENGLISH, Joined, Runs, lengths
from cluster_label.text.spans import MAX_SPAN, SPACING

MAX_PART = 3  # words of the longest part of a compound that is a feature of its own

_NOUNS = w.NOUN + w.PROPER_NOUN + w.LATIN_WORD + w.LATIN_NAME
_NAMES_A_THING = _NOUNS + w.VERB_STEM
_BEFORE_A_NOUN = w.PREFIX + w.NA_ADJECTIVE + w.ADVERBIAL_NOUN + w.LETTER
_CAN_OPEN = _BEFORE_A_NOUN + w.MODIFIER + _NAMES_A_THING
_CAN_CLOSE = _NOUNS + w.SUFFIX + w.COUNTER + w.NUMERAL + w.LETTER
_ENDS_A_COMPOUND = w.OTHER_CONTENT + w.ADJECTIVE + w.VERB + w.ADVERB + w.LINE_WRAP
_JOINTS = w.MIDDLE_DOT + w.HYPHEN + SPACING
_AMOUNT = w.NUMERAL + w.COUNTER
_MODIFIERS = f"(?:{w.MODIFIER}[{w.SPACE}{w.HYPHEN}])*"

# As in TermExtract, an unbroken series of nouns. A number counts inside one (国道1号), not before it.
_COMPOUND = re.compile(
    f"(?:{w.PREFIX}{_AMOUNT}|{w.LETTER}[{w.HYPHEN}{w.APOSTROPHE}])?"  # 第3章, X-, O'
    f"[{_BEFORE_A_NOUN}]*{_MODIFIERS}[{_NAMES_A_THING}]"
    f"(?:[^{_ENDS_A_COMPOUND}]*[{_CAN_CLOSE}])?"
)
# 四条 is a place, but not in 第四条.
_UNIT_OF_A_NUMBER = re.compile(
    f"(?<={w.NUMERAL})[{w.NOUN}{w.PROPER_NOUN}{w.ADVERBIAL_NOUN}{w.OTHER_CONTENT}]"
    f"|(?<={w.ORDINAL_PREFIX})[{w.NOUN}{w.PROPER_NOUN}]"
)
# An English phrase is whole without these too: (fast) XML parser, Windows (10).
_OPTIONAL_OPENING = re.compile(f"(?:{w.MODIFIER}{w.SPACE})*")
_OPTIONAL_NUMBER = w.SPACE + w.NUMERAL
# These tell texts apart, though they make no label.
_LONE_WORDS = {w.VERB: mentions.VERBAL | mentions.AWKWARD, w.MODIFIER: mentions.AWKWARD}


class _Shape(NamedTuple):
    """Where the features are in any run with the same classes, as rows of 64-bit integers."""

    phrases: bytes  # first word, number of words, and traits
    in_compounds: bytes  # a word


def feature_mentions(runs: Runs, stop_keys: Collection[str]) -> list[Mentions]:
    keys = [word.key for word in runs.words]
    shapes = list(map(_shape, _without_stopwords(runs, keys, stop_keys) if stop_keys else runs.tags))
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
    is_whole, next_tags = traits & mentions.WHOLE == mentions.WHOLE, runs.next_tags[lasts]
    # An unknown name falls into single kanji: 筒|砂子|ダム. A cut beside one gives a fragment.
    lone = (runs.word_tags == ord(w.NOUN)) & (runs.ends - runs.starts == 1)
    is_fragment = (lone[firsts] & ~is_whole) | (lone[firsts - 1] & (traits & mentions.OPENS == 0))
    ends_badly = np.array([word.awkward for word in runs.words], np.bool_)[lasts]
    traits = (
        traits
        | mentions.AWKWARD * (ends_badly | is_fragment)
        | mentions.VERBAL * (next_tags == ord(w.SURU))
        | mentions.TOPIC * (is_whole & (next_tags == ord(w.TOPIC_MARK)))
    )
    feature_keys = mentions.feature_keys(Joined(keys).series(firsts, lasts + 1))
    return np.stack([firsts, starts, runs.ends[lasts] - starts, traits, feature_keys])


def _inner_nouns(runs: Runs, stop_keys: Collection[str], places: Integers) -> Integers:
    """The same for the nouns inside words: 東京 in 東京都."""
    rows, keys, words = array("q"), [], runs.words
    places = places[np.array([len(word.parts) > 1 for word in words], np.bool_)[places]]
    for place, start in zip(places.data, runs.starts[places].data, strict=True):
        for unit in () if words[place].is_synonym else words[place].parts:  # a synonym is one feature
            if unit.tag in _NOUNS and unit.key not in stop_keys:
                rows.extend((place, start, len(unit.surface.rstrip()), unit.awkward * mentions.AWKWARD))
                keys.append(unit.key)
            start += len(unit.surface)
    return np.vstack([np.frombuffer(rows, np.int64).reshape(-1, 4).T, mentions.feature_keys(keys)])


def _columns(rows_of_runs: list[bytes], width: int, run_firsts: Integers) -> Integers:
    """The rows of all runs as one table, with the first column counted among all words."""
    table = np.frombuffer(bytearray().join(rows_of_runs), np.int64).reshape(-1, width).T
    table[0] += run_firsts.repeat(lengths(rows_of_runs) // (8 * width))
    return table


@lru_cache(maxsize=20_000)
def _shape(run: str) -> _Shape:
    tags = _UNIT_OF_A_NUMBER.sub(w.COUNTER, run).replace(w.ORDINAL_PREFIX, w.PREFIX)
    phrases, in_compounds = array("q"), array("q")
    for compound in _COMPOUND.finditer(tags):
        begin, end = compound.span()
        in_compounds.extend(range(begin, end))
        modifiers = _OPTIONAL_OPENING.match(tags, begin)
        core_begin = modifiers.end() if modifiers else begin
        core_end = end - len(_OPTIONAL_NUMBER) * compound[0].endswith(_OPTIONAL_NUMBER)
        for first, last, words in _parts(tags, begin, end):
            part = tags[first:last]
            if (of_part := _traits(part)) is not None:
                traits = mentions.OPENS * (first <= core_begin) | mentions.CLOSES * (last >= core_end)
                phrases.extend((first, last - first, traits | of_part | mentions.word_count_trait(words)))
    for place, tag in enumerate(tags):
        if tag in _LONE_WORDS:
            phrases.extend((place, 1, _LONE_WORDS[tag] | mentions.LATIN))
    return _Shape(phrases.tobytes(), in_compounds.tobytes())


@lru_cache(maxsize=20_000)
def _traits(part: str) -> int | None:
    """Those that do not depend on where it stands. None if it is no feature."""
    if set(part).isdisjoint(_NAMES_A_THING):
        return None
    bare = part.removesuffix(_OPTIONAL_NUMBER)
    return (
        mentions.PROPER * (w.PROPER_NOUN in bare or w.LATIN_NAME in bare)
        | mentions.AWKWARD * (w.NUMERAL in bare)
        | mentions.LATIN * (bare[0] in ENGLISH and bare[-1] in ENGLISH)
    )


def _parts(tags: str, begin: int, end: int) -> Iterator[tuple[int, int, int]]:
    """Start, end and number of words of the whole compound and of each short part."""
    places = [place for place in range(begin, end) if tags[place] not in _JOINTS]
    if len(places) > MAX_PART:
        yield begin, end, len(places)
    for index, first in enumerate(places):
        if tags[first] in _CAN_OPEN:
            for words, last in enumerate(places[index : index + MAX_PART], 1):
                if tags[last] in _CAN_CLOSE and tags[last : min(last + 2, end)] != _AMOUNT:
                    yield first, last + 1, words


def _without_stopwords(runs: Runs, keys: list[str], stop_keys: Collection[str]) -> Iterator[str]:
    """Each run's tags, with the words that spell a stop word as no features."""
    for tags, begin in zip(runs.tags, runs.firsts.data, strict=True):
        run = keys[begin : begin + len(tags)]
        for first in range(len(run)):
            for last, key in enumerate(accumulate(run[first : first + MAX_SPAN]), first + 1):
                if key in stop_keys:
                    tags = tags[:first] + w.OTHER_CONTENT * (last - first) + tags[last:]
        yield tags
