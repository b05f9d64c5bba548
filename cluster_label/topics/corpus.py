"""Analysed texts as arrays, and the search for phrases in them.

Two texts, 図書館が遠い。 and バスが遠い, are held as their shortest units without marks:

    place      0    1    2    3    4    5    6    7    8
    unit     図書   館   が  遠い  end  バス   が  遠い  end
    owners     0    0    0    0    0    1    1    1    1
    joined     -    x    x    x    -    -    x    x    -      (no mark stands between it and the one before)
"""

from array import array
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from cluster_label.text import Analyzer, Word
from cluster_label.text.words import APOSTROPHE, HYPHEN, PUNCTUATION, SPACE

Places = NDArray[np.int32]
LONGEST_TEXT = 5_000  # characters; the rest of a longer one is not read
_END = Word("\n", "", "", PUNCTUATION, "", part_of_speech="mark")
_NONE: Places = np.zeros(0, np.int32)


class Corpus:
    def __init__(
        self, texts: Sequence[str], analyzer: Analyzer, progress: Callable[[float], None] | None = None
    ) -> None:
        self.texts, self.analyzer = texts, analyzer
        self._words, self._word_numbers, self._word_starts = _analyse(texts, analyzer, progress)
        self.units, numbers, owners = _shortest_units(self._words, self._word_numbers, self._word_starts)
        kept = np.array([bool(unit.key) or unit is _END for unit in self.units])[numbers]
        parts = np.array(
            [not unit.key and unit.kind not in SPACE + HYPHEN + APOSTROPHE for unit in self.units]
        )
        self.numbers: Places = numbers[kept]
        """For each place, which of `units` stands there."""
        self.owners: Places = owners[kept]
        self.joined = np.diff(np.cumsum(parts[numbers], dtype=np.int32)[kept], prepend=-1) == 0
        self.by_key = _Spelling([unit.key for unit in self.units], self.numbers)
        self._as_written = _Spelling([unit.folded for unit in self.units], self.numbers)
        self._holders: dict[str, Places] = {}

    def words(self, text: int) -> list[Word]:
        numbers = self._word_numbers[self._word_starts[text] : self._word_starts[text + 1] - 1]
        return [self._words[number] for number in numbers.tolist()]

    def holders(self, phrase: str) -> Places:
        """The texts that hold a phrase, in any spelling and inflection, as whole words."""
        if phrase not in self._holders:
            words = self.analyzer.words(phrase)
            found = [
                *self.by_key.find("".join(word.key for word in words)),
                *self._as_written.find("".join(word.folded for word in words)),
            ]
            ends = np.concatenate([_NONE, *(last for last, _ in found)])
            self._holders[phrase] = np.unique(self.owners[ends])
        return self._holders[phrase]

    def holding(self, phrases: Sequence[str]) -> csr_array:
        """A table of texts by phrases, with 1 where the text holds the phrase."""
        holders = list(map(self.holders, phrases))
        starts = np.cumsum([0, *map(len, holders)])
        entries = (np.ones(starts[-1], np.float32), np.concatenate([_NONE, *holders]), starts)
        return csr_array(entries, shape=(len(phrases), len(self.texts))).T.tocsr()


class _Spelling:
    """The units under one way to spell them, with an index of where each spelling stands."""

    def __init__(self, spellings: list[str], units: Places) -> None:
        self.names = list(dict.fromkeys(spellings))
        self._numbers = {name: number for number, name in enumerate(self.names)}
        self.of_unit = np.array([self._numbers[name] for name in spellings], np.int32)
        self.at: Places = self.of_unit[units]
        self._places = np.argsort(self.at, kind="stable").astype(np.int32)
        self._starts = np.cumsum([0, *np.bincount(self.at, minlength=len(self.names))]).tolist()

    def find(self, spelt: str, starts: Places | None = None, units: int = 1) -> Iterator[tuple[Places, int]]:
        """For each way to split a spelling into units: where those series end, and their length.

        Sudachi may split a phrase differently alone and in a text, so every split is tried.
        """
        for cut in range(1, len(spelt) + 1):
            if (number := self._numbers.get(spelt[:cut])) is None:
                continue
            if starts is None:
                places = self._places[self._starts[number] : self._starts[number + 1]]
            else:
                places = starts[self.at[starts] == number]
            if cut == len(spelt):
                yield places, units
            elif len(places):
                yield from self.find(spelt[cut:], places + 1, units + 1)


def _analyse(
    texts: Sequence[str], analyzer: Analyzer, progress: Callable[[float], None] | None
) -> tuple[list[Word], Places, list[int]]:
    """The distinct words, the texts end to end as numbers of those, and where each text starts."""
    # The analyzer makes each word once, so its identity is a fast key for as long as we hold on to it.
    distinct, number_of = [_END], {id(_END): 0}
    numbers, starts = array("i"), [0]

    def add(word: Word) -> int:
        number_of[id(word)] = len(distinct)
        distinct.append(word)
        return len(distinct) - 1

    for done, text in enumerate(texts):
        numbers.extend([number_of.get(id(word)) or add(word) for word in analyzer.words(text[:LONGEST_TEXT])])
        numbers.append(0)
        starts.append(len(numbers))
        if progress and done % 256 == 0:
            progress(done / len(texts))
    return distinct, np.frombuffer(numbers, np.int32), starts


def _shortest_units(
    words: list[Word], numbers: Places, starts: list[int]
) -> tuple[list[Word], Places, Places]:
    """The units of all words, the texts as numbers of those, and the text that each place belongs to."""
    split = [(word,) if word.is_users or not word.parts else word.parts for word in words]
    sizes = np.array(list(map(len, split)), np.int32)
    counts = sizes[numbers]
    # A word's units are numbered in a row, so each place is its word's first number plus its offset.
    shifts = (np.cumsum(sizes, dtype=np.int32) - sizes)[numbers] - (
        np.cumsum(counts, dtype=np.int32) - counts
    )
    units = np.repeat(shifts, counts) + np.arange(counts.sum(), dtype=np.int32)
    owners = np.repeat(np.arange(len(starts) - 1, dtype=np.int32), [b - a for a, b in pairwise(starts)])
    return [unit for parts in split for unit in parts], units, np.repeat(owners, counts)
