"""Runs of adjacent content words, of many documents end to end so that NumPy works on all at once.

The patterns read the words' one-letter classes, which `words.py` lists.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from cluster_label.text.mentions import Integers
from cluster_label.text.words import PUNCTUATION, Word

# Spaces, hyphens, "of" and "'s" join Latin words only. The bound keeps text without breaks cheap.
_CONTENT = "[nprcdlxysajoeE]"
_JOINT = r"(?<=[npeE])\*(?=[npeE])|(?<=[eE])(?:'z)?(?:_|_g_)(?=[eE])|(?<=[eEl])~(?=[eE])"
RUN = re.compile(f"({_CONTENT}{{1,32}}(?:(?:{_JOINT}){_CONTENT}{{1,16}}){{0,16}})")
# An English word after "to" or before "the" is likely a verb. Its class goes into upper case.
_LIKELY_VERB = re.compile(r"e(?:(?<=v_e)|(?=_t|_l_))")
_END_OF_TEXT = Word("\n", "", "", PUNCTUATION, "")

Document = Sequence[Sequence[Word]]  # the words of each of its texts


class Runs:
    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        self.words: list[Word] = []
        document_firsts = []
        for texts in documents:
            document_firsts.append(len(self.words))
            for text in texts:
                self.words += text
                self.words.append(_END_OF_TEXT)
        self.document_firsts = np.array(document_firsts, np.int64)
        self.word_kinds = _LIKELY_VERB.sub("E", "".join([word.kind for word in self.words]))
        gaps_and_runs = RUN.split(self.word_kinds)
        bounds = offsets(gaps_and_runs)
        self.kinds: list[str] = gaps_and_runs[1::2]  # of each run
        self.firsts, self.ends = bounds[1:-1:2], bounds[2::2]  # its first word, and one past its last

    def documents_of(self, word_places: Integers) -> Integers:
        return np.searchsorted(self.document_firsts, word_places, "right") - 1


class Joined:
    """Strings end to end, so that any series of them is one slice."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._text, self._offsets = "".join(strings), offsets(strings)

    def lengths(self, firsts: Integers, ends: Integers) -> Integers:
        return self._offsets[ends] - self._offsets[firsts]

    def series(self, firsts: Integers, ends: Integers) -> Iterator[str]:
        slices = map(slice, self._offsets[firsts].data, self._offsets[ends].data)
        return map(self._text.__getitem__, slices)


def lengths(items: Sequence[Sequence[object]]) -> Integers:
    return np.fromiter(map(len, items), np.int64, len(items))


def offsets(items: Sequence[Sequence[object]]) -> Integers:
    """Where each item starts when they are laid end to end, and where the last one ends."""
    return np.concatenate([[0], lengths(items).cumsum()])


def ranges(firsts: Integers, counts: Integers) -> Integers:
    """`counts` consecutive numbers from each of `firsts`."""
    numbers: Integers = np.repeat(firsts + counts - counts.cumsum(), counts) + np.arange(counts.sum())
    return numbers
