"""A mention is one occurrence of a feature in a text, packed into 64 bits so that NumPy reads it at once.

From the top: the feature's key (29 bits), two traits, its start in the text (20), its length (6) and more
traits (7). Indices store mentions, so a change here is a change of their format.
"""

import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Mentions = NDArray[np.uint64]
Integers = NDArray[np.int64]

KEY_BITS = 29
MAX_LENGTH = 63
MAX_START = 2**20 - 1

OPENS, CLOSES = 1, 2  # it begins, or ends, where the whole compound does
WHOLE = OPENS | CLOSES
PROPER, LATIN = 4, 16
AWKWARD = 8  # as a label: it holds a number, ends loosely (申請中), or is a fragment, verb or adjective
VERBAL = 1 << 33  # it is used as a verb here: 指定する
TOPIC = 1 << 34  # a whole compound before は, or at the end of a title in brackets
_WORDS_SHIFT, _LENGTH_SHIFT, _START_SHIFT = 5, 7, 13


def feature_keys(normal_forms: Iterable[str]) -> Integers:
    return np.fromiter(map(zlib.crc32, map(str.encode, normal_forms)), np.int64) >> (32 - KEY_BITS)


def word_count_trait(words: int) -> int:
    return min(words - 1, 3) << _WORDS_SHIFT


def pack(keys: Integers, starts: Integers, lengths: Integers, traits: Integers) -> Mentions:
    packed = keys << (64 - KEY_BITS) | starts << _START_SHIFT | lengths << _LENGTH_SHIFT | traits
    return packed.view(np.uint64)


def of_format_1(mentions: Mentions) -> Mentions:
    """Format 1 has the top bits of the start where VERBAL and TOPIC are now. Such mentions are dropped."""
    kept: Mentions = mentions[mentions.view(np.int64) & (VERBAL | TOPIC) == 0]
    return kept


def keys(mentions: Mentions) -> Integers:
    return (mentions >> np.uint64(64 - KEY_BITS)).view(np.int64)


def starts(mentions: Mentions) -> Integers:
    return mentions.view(np.int64) >> _START_SHIFT & MAX_START


def lengths(mentions: Mentions) -> Integers:
    return mentions.view(np.int64) >> _LENGTH_SHIFT & MAX_LENGTH


def have(mentions: Mentions, traits: int) -> NDArray[np.bool_]:
    found: NDArray[np.bool_] = mentions.view(np.int64) & traits == traits
    return found


def word_counts(mentions: Mentions) -> Integers:
    """1 to 4, where 4 stands for four or more."""
    return (mentions.view(np.int64) >> _WORDS_SHIFT & 3) + 1
