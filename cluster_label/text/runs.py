"""Runs of adjacent content words, of many documents end to end so that NumPy works on all at once.

words         水力  発電所  を  見学  し  た  (end)  新  ダム  (end)     two documents
their tags    n     n       <   n     !   f   .      x   n     .         `words.py` names them

Runs.tags     ["nn", "n", "xn"]
.firsts       0              2     3
.words        水力  発電所   見学  新  ダム
.owners       0     0        0     1   1
.starts       0     2        6     0   1
.next_tags    n     <        !     n   .
"""

import re
from collections.abc import Iterator, Sequence
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from cluster_label.text import english
from cluster_label.text import words as w
from cluster_label.text.mentions import Integers
from cluster_label.text.words import Word

ENGLISH = w.LATIN_WORD + w.LATIN_NAME + w.MODIFIER + w.VERB + w.ADVERB
_NOUNS = w.NOUN + w.PROPER_NOUN + ENGLISH
_AFFIXES = w.PREFIX + w.ORDINAL_PREFIX + w.SUFFIX + w.COUNTER + w.VERB_STEM
_OTHERS = w.ADVERBIAL_NOUN + w.NUMERAL + w.LETTER + w.NA_ADJECTIVE + w.ADJECTIVE + w.OTHER_CONTENT
_CONTENT = f"[{_NOUNS}{_AFFIXES}{_OTHERS}]"
_OF = f"{w.OF}{w.SPACE}(?:{w.DETERMINER}{w.SPACE})?"
_JOINTS = (
    w.LINE_WRAP,
    f"(?<=[{_NOUNS}])[{w.MIDDLE_DOT}](?=[{_NOUNS}])",  # ジャンヌ・ダルク
    f"(?<=[{ENGLISH}])(?:{w.APOSTROPHE}{w.POSSESSIVE})?{w.SPACE}(?:{_OF})?(?=[{ENGLISH}])",  # Bank of England
    f"(?<=[{ENGLISH}{w.LETTER}]){w.HYPHEN}(?=[{ENGLISH}])",  # X-ray
    f"(?<={w.LATIN_NAME}){w.SPACE}(?={w.NUMERAL})",  # Apollo 13
    f"(?<={w.LATIN_NAME}){w.SPACE}{w.AMPERSAND}{w.SPACE}(?={w.LATIN_NAME})",  # Barnes & Noble
    f"(?<=[{w.LETTER}{w.LATIN_NAME}]){w.APOSTROPHE}(?={w.LATIN_NAME})",  # O'Brien
)
_JOINT = f"(?=[{w.LINE_WRAP}{w.MIDDLE_DOT}{w.APOSTROPHE}{w.SPACE}{w.HYPHEN}])(?:{'|'.join(_JOINTS)})"
# The bounds keep text without breaks cheap.
RUN = re.compile(f"({_CONTENT}{{1,32}}(?:{_JOINT}{_CONTENT}{{1,16}}){{0,16}})")
# 待ち is a noun in 待ち時間, but not in バスを待ち時間が過ぎた.
_STEM_OF_A_VERB = re.compile(
    f"[{w.VERB_STEM}](?:(?<={w.BEFORE_CLAUSE_VERB}.)|(?![{w.NOUN}{w.COUNTER}{w.SUFFIX}]))"
)
_END_OF_TEXT = w.mark("\n")

Document = Sequence[Sequence[Word]]  # the words of each of its texts
Tags = NDArray[np.uint8]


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
        tags = _STEM_OF_A_VERB.sub(w.FUNCTION_WORD, english.settled("".join([word.tag for word in words])))
        gaps_and_runs = RUN.split(tags)
        # For each run: its words' tags, and its first word's place among those below.
        self.tags: list[str] = gaps_and_runs[1::2]
        self.firsts = offsets(self.tags)[:-1]

        # For each word of a run: itself, its tag and the next word's, its document, and its place there.
        in_run = np.repeat(np.arange(len(gaps_and_runs)) % 2 == 1, lengths(gaps_and_runs))
        self.words = list(compress(words, in_run.data))
        places, starts = np.flatnonzero(in_run), offsets([word.surface for word in words])
        codes = np.frombuffer(tags.encode(), np.uint8)
        self.word_tags: Tags = codes[places]
        self.next_tags: Tags = codes[places + 1]
        self.owners: Integers = np.searchsorted(document_firsts, places, "right") - 1
        self.follows_gap = np.diff(places, prepend=-2) > 1
        origins = starts[document_firsts][self.owners]
        self.starts, self.ends = starts[places] - origins, starts[places + 1] - origins


class Joined:
    """Strings end to end, so that any series of them is one slice."""

    def __init__(self, strings: Sequence[str]) -> None:
        self._text, self._offsets = "".join(strings), offsets(strings)

    def reach(self, length: int) -> Integers:
        """From each string on, the end of the shortest series that has that many characters."""
        return np.searchsorted(self._offsets, self._offsets[:-1] + length)

    def series(self, firsts: Integers, ends: Integers) -> Iterator[str]:
        text, places = self._text, zip(self._offsets[firsts].data, self._offsets[ends].data, strict=True)
        return iter([text[start:end] for start, end in places])


def lengths(items: Sequence[Sequence[object]]) -> Integers:
    return np.fromiter(map(len, items), np.int64, len(items))


def offsets(items: Sequence[Sequence[object]]) -> Integers:
    """Where each item starts when they are laid end to end, and where the last one ends."""
    return np.concatenate([[0], lengths(items).cumsum()])
