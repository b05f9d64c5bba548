"""Runs of adjacent content words, of many documents end to end so that NumPy works on all at once.

The patterns read the words' one-letter classes, which `words.py` lists.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import compress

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
    """No run crosses from one text into the next."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self.documents = documents
        words: list[Word] = []
        document_firsts = np.zeros(len(documents), np.int64)
        for number, texts in enumerate(documents):
            document_firsts[number] = len(words)
            for text in texts:
                words += text
                words.append(_END_OF_TEXT)
        gaps_and_runs = RUN.split(_LIKELY_VERB.sub("E", "".join([word.kind for word in words])))
        # For each run: its words' classes, and its first word's place among those below.
        self.kinds: list[str] = gaps_and_runs[1::2]
        self.firsts = offsets(self.kinds)[:-1]

        # For each word of a run: itself, its document, and the characters that it covers there.
        in_run = np.repeat(np.arange(len(gaps_and_runs)) % 2 == 1, lengths(gaps_and_runs))
        self.words = list(compress(words, in_run.data))
        places, starts = np.flatnonzero(in_run), offsets([word.surface for word in words])
        self.owners: Integers = np.searchsorted(document_firsts, places, "right") - 1
        self.follows_gap = np.diff(places, prepend=-2) > 1
        origins = starts[document_firsts][self.owners]
        self.starts, self.ends = starts[places] - origins, starts[places + 1] - origins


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
