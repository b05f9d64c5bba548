"""A user's own words and stop words."""

import csv
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from cluster_label.errors import InputError
from cluster_label.files.word_lists import read_entries
from cluster_label.text import Analyzer, UserWord, compile_user_words
from cluster_label.text.analyzer import FORMAT

WordList = str | Path | Iterable[str]
"""A file with an entry on each line, or the entries themselves."""

MAX_WORD_LENGTH = 255  # Sudachi's limit
_SUDACHI_SPELLING, _SUDACHI_NORMAL_FORM = 4, 12


@dataclass(frozen=True)
class Lexicon:
    user_words: tuple[UserWord, ...] = ()
    stopwords: tuple[str, ...] = ()
    compiled: bytes = field(default=b"", compare=False, repr=False)  # stored, to spare each process the work
    format: int = FORMAT  # of the index, whose queries must be analysed as its documents were

    def __post_init__(self) -> None:
        if self.user_words and not self.compiled:
            object.__setattr__(self, "compiled", compile_user_words(self.user_words))


@lru_cache(maxsize=16)
def analyzer_for(lexicon: Lexicon) -> Analyzer:
    return Analyzer(lexicon.user_words, lexicon.stopwords, lexicon.compiled, lexicon.format)


def with_word_lists(lexicon: Lexicon, user_dict: WordList | None, stopwords: WordList | None) -> Lexicon:
    """`lexicon`, with each list that is given in place of its own, for an index of today's format."""
    user_words, stop = lexicon.user_words, lexicon.stopwords
    if user_dict is not None:
        user_words = tuple(dict(_user_word(*entry) for entry in _entries(user_dict)).items())
    if stopwords is not None:
        cells = (cell for entry in _entries(stopwords) for cell in _cells(*entry))
        stop = tuple(
            word
            for cell in cells
            for word in ([cell] if cell.isascii() else re.findall(r"[^\s、]+", cell))
            if word
        )
    unchanged = (user_words, FORMAT) == (lexicon.user_words, lexicon.format)
    return Lexicon(user_words, stop, lexicon.compiled if unchanged else b"")


def _entries(words: WordList) -> list[tuple[str, str]]:
    if isinstance(words, str | os.PathLike):
        return [entry for entry in read_entries(words) if entry[0].strip(",;\t")]
    return [(word, f"entry {number}") for number, word in enumerate(words, 1) if word.strip()]


def _cells(entry: str, place: str) -> list[str]:
    if len(entry) > 100 * MAX_WORD_LENGTH or not entry.replace("\t", "").replace("\u3000", "").isprintable():
        raise InputError(f"{place}: expected words, one entry on a line.")
    delimiter = next((mark for mark in "\t,;，" if mark in entry), ",")
    # A spreadsheet pads short rows with empty cells.
    return [cell.strip() for cell in next(csv.reader([entry.rstrip(f"{delimiter} ")], delimiter=delimiter))]


def _user_word(entry: str, place: str) -> UserWord:
    cells = _cells(entry, place)
    if len(cells) > _SUDACHI_NORMAL_FORM:
        spelling, normal_form = cells[_SUDACHI_SPELLING] or cells[0], cells[_SUDACHI_NORMAL_FORM]
    elif len(cells) in (1, 2, 4):  # Kuromoji's four columns have no normal form
        spelling, normal_form = cells[0], cells[1] if len(cells) == 2 else ""
    else:
        spelling = normal_form = ""
    if not 0 < len(spelling) <= MAX_WORD_LENGTH or len(normal_form) > MAX_WORD_LENGTH:
        raise InputError(
            f"{place}: expected a word of up to {MAX_WORD_LENGTH} characters, or word,normal form, "
            "or a row of a Sudachi (18 columns) or Kuromoji user dictionary."
        )
    return spelling, spelling if normal_form in ("", "*") else normal_form
