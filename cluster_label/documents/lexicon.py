"""A user's own words and stop words."""

import csv
import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path

from cluster_label.errors import InputError
from cluster_label.files.word_lists import read_entries
from cluster_label.text import Analyzer, UserWord, compile_user_words
from cluster_label.text.tokenizer import FORMAT

WordList = str | Path | Iterable[str]
"""A file with an entry on each line, or the entries themselves."""

MAX_WORD_LENGTH = 255  # Sudachi's limit
_SUDACHI_SPELLING, _SUDACHI_NORMAL_FORM = 4, 12
_KUROMOJI_COLUMNS = 4
_PART_OF_SPEECH_OR_COST = re.compile(r".*(?:名詞|人名|地名)(?:-.*)?|-?\d+")


@dataclass(frozen=True)
class Lexicon:
    user_words: tuple[UserWord, ...] = ()
    stopwords: tuple[str, ...] = ()
    compiled: bytes = field(default=b"", compare=False, repr=False)  # stored, to spare each process the work
    format: int = FORMAT  # of the index, whose queries must be analysed as its documents were

    def __post_init__(self) -> None:
        if self.user_words and not self.compiled:
            object.__setattr__(self, "compiled", compile_user_words(self.user_words, self.format))


@lru_cache(maxsize=16)
def analyzer_for(lexicon: Lexicon) -> Analyzer:
    return Analyzer(lexicon.user_words, lexicon.stopwords, lexicon.compiled, lexicon.format)


def with_word_lists(lexicon: Lexicon, user_dict: WordList | None, stopwords: WordList | None) -> Lexicon:
    """`lexicon`, with each list that is given in place of its own, for an index of today's format."""
    user_words, stop = lexicon.user_words, lexicon.stopwords
    if user_dict is not None:
        user_words = tuple(dict.fromkeys(_user_words(_entries(user_dict))))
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


def _user_words(entries: list[tuple[str, str]]) -> Iterator[UserWord]:
    third_cells: set[str] = set()
    for entry, place in entries:
        *spellings, normal_form = _equivalents(entry, place)
        if len(spellings) > 1 and "=>" not in entry:
            if normal_form in third_cells:  # a column of notes would make synonyms of the whole list
                raise InputError(
                    f"{place}: {normal_form!r} ends an earlier line too. If it is a note, delete its column; "
                    "if it is a synonym, put the two lines' words on one."
                )
            third_cells.add(normal_form)
        yield from ((spelling, normal_form) for spelling in spellings or [normal_form])


def _equivalents(entry: str, place: str) -> list[str]:
    """The words of an entry, with their normal form last."""
    cells = _cells(entry.replace("=>", ","), place)
    is_dictionary_row = len(cells) > 2 and any(map(_PART_OF_SPEECH_OR_COST.fullmatch, cells[1:]))
    if len(cells) > _SUDACHI_NORMAL_FORM and is_dictionary_row:
        cells = [cells[_SUDACHI_SPELLING] or cells[0], cells[_SUDACHI_NORMAL_FORM]]
    elif len(cells) == _KUROMOJI_COLUMNS and (is_dictionary_row or _is_segmented(*cells[:2])):
        cells = cells[:1]
    elif is_dictionary_row:
        cells = []
    cells = [cell for cell in cells if cell not in ("", "*")]
    if not cells or max(map(len, cells)) > MAX_WORD_LENGTH:
        raise InputError(
            f"{place}: expected a word of up to {MAX_WORD_LENGTH} characters, or synonyms with commas "
            "between them, or a row of a Sudachi (18 columns) or Kuromoji user dictionary."
        )
    return cells


def _is_segmented(word: str, segments: str) -> bool:
    return "".join(word.split()) == "".join(segments.split())
