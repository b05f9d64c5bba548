"""Text to words: Sudachi for Japanese, a stemmer for Latin script."""

import csv
import io
import re
import tempfile
import threading
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import accumulate, pairwise
from pathlib import Path

import sudachipy

from cluster_label.text.words import (
    NAME_WITH_SIGNS,
    PROPER_NOUN,
    Word,
    fold,
    has_latin,
    japanese_word,
    split_latin,
    terms_of,
)

# Sudachi refuses 49,149 bytes, or 65,535 once normalised, and one character can grow to 33 bytes.
_CHUNKS = re.compile(r".{1,1900}(?:[。．！？\n]|\Z)|.{1,1900}[、，\s]|.{1,1900}", re.DOTALL)
# Sudachi's default would also swallow a reading in brackets, which then could not be searched for.
_INPUT_PLUGINS = [
    {"class": "com.worksap.nlp.sudachi.DefaultInputTextPlugin"},
    {
        "class": "com.worksap.nlp.sudachi.ProlongedSoundMarkPlugin",
        "prolongedSoundMarks": ["ー", "-", "⁓", "〜", "〰"],
        "replacementSymbol": "ー",
    },
]
# Soft hyphens, zero-width spaces and variation selectors, which PDFs and web pages leave inside words.
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\ufe00\ufe01\U000e0100-\U000e01ef]")
_MISLEADS_SUDACHI = re.compile(rf"\+\+|#|{_INVISIBLE.pattern}")
_PROPER_NOUN_CONTEXT, _USER_WORD_COST = 4786, -5000
_WORDS_REMEMBERED = 100_000

UserWord = tuple[str, str]  # a spelling and its normal form


@cache
def dictionary_version() -> str:
    from importlib.metadata import version

    return f"sudachidict-core {version('sudachidict-core')}"


class Tokenizer:
    """Thread-safe. The surfaces of the words, joined, are as long as the text."""

    def __init__(self, user_words: Sequence[UserWord] = (), compiled: bytes = b"") -> None:
        self._without_user_words = Tokenizer() if user_words else None
        self._dictionary = (
            _with_user_words(compiled or compile_user_words(user_words)) if user_words else _open_dictionary()
        )
        self._per_thread = threading.local()
        self._known: dict[tuple[str, int], list[Word]] = {}

    def words(self, text: str) -> list[Word]:
        if text.isascii() and not self._without_user_words:
            return split_latin(text)
        if not _MISLEADS_SUDACHI.search(text):
            return self._by_sudachi(text)
        visible = _INVISIBLE.sub("", text)
        pieces = enumerate(re.split(f"({NAME_WITH_SIGNS})", visible))
        found = [
            word for odd, piece in pieces for word in (split_latin if odd % 2 else self._by_sudachi)(piece)
        ]
        return found if visible == text else _respelt(found, text)

    def _by_sudachi(self, text: str) -> list[Word]:
        if not hasattr(self._per_thread, "tokenize"):
            sudachi = self._dictionary.tokenizer("C")
            self._per_thread.tokenize = partial(sudachi.tokenize, out=sudachi.tokenize(""))  # reuses buffers
        tokenize, known = self._per_thread.tokenize, self._known.get
        return [
            word
            for chunk in _CHUNKS.findall(text.encode(errors="replace").decode())
            for morpheme in tokenize(chunk)
            for word in known((morpheme.surface(), morpheme.word_id())) or self._learn(morpheme)
        ]

    def _learn(self, morpheme: sudachipy.Morpheme) -> list[Word]:
        if len(self._known) > _WORDS_REMEMBERED:
            self._known.clear()
        units = morpheme.split("A", add_single=False)
        parts = tuple(word for unit in units for word in self._classify(unit))
        learnt = self._known[morpheme.surface(), morpheme.word_id()] = self._classify(morpheme, parts)
        return learnt

    def _classify(self, morpheme: sudachipy.Morpheme, parts: tuple[Word, ...] = ()) -> list[Word]:
        surface = morpheme.surface()
        if self._without_user_words and morpheme.dictionary_id() > 0:
            usual = self._without_user_words.words
            units = tuple(unit for word in usual(surface) for unit in word.parts or (word,))
            terms = terms_of(usual(morpheme.normalized_form()))
            spelt = "".join(unit.folded for unit in units)
            if terms:
                return [
                    Word(surface, terms.replace(" ", ""), spelt, PROPER_NOUN, terms, units, is_users=True)
                ]
        # Sudachi knows some English words (Search is サーチ) and not others, so it decides on none.
        if fold(surface).isascii() or has_latin(surface):
            return split_latin(surface)
        word = japanese_word(surface, morpheme.normalized_form(), morpheme.part_of_speech(), parts)
        word.lemma, word.reading = morpheme.dictionary_form(), morpheme.reading_form()
        return [word]


def _respelt(found: list[Word], text: str) -> list[Word]:
    """Give words that were read without the invisible characters their spelling in `text` again."""
    visible = [place for place, character in enumerate(text) if not _INVISIBLE.match(character)] + [len(text)]
    ends = [visible[end] for end in accumulate(len(word.surface) for word in found)]
    spellings = (text[start:end] for start, end in pairwise([0, *ends]))
    respelt = [
        word if word.surface == s else replace(word, surface=s)
        for word, s in zip(found, spellings, strict=True)
    ]
    return respelt or split_latin(text)


def _open_dictionary(*user_dictionaries: str) -> sudachipy.Dictionary:
    config = sudachipy.Config(system="core", user=list(user_dictionaries), inputTextPlugin=_INPUT_PLUGINS)
    return sudachipy.Dictionary(config=config)


def _with_user_words(compiled: bytes) -> sudachipy.Dictionary:
    # Sudachi maps the file into memory, so it may go as soon as it is open.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        (path := Path(folder) / "user.dic").write_bytes(compiled)
        return _open_dictionary(str(path))


def compile_user_words(user_words: Sequence[UserWord]) -> bytes:
    """Sudachi's binary form, which takes seconds to build and suits today's system dictionary only."""
    import sudachidict_core

    normalise = _open_dictionary().text_normalizer().normalize
    lexicon = io.StringIO()
    csv.writer(lexicon).writerows(
        [
            *(normalise(spelling), _PROPER_NOUN_CONTEXT, _PROPER_NOUN_CONTEXT, _USER_WORD_COST, spelling),
            *("名詞", "固有名詞", "一般", "*", "*", "*", "*", normal_form, "*", "A", "*", "*", "*"),
        ]
        for spelling, normal_form in user_words
    )
    system = Path(sudachidict_core.__file__).parent / "resources" / "system.dic"
    with tempfile.TemporaryDirectory() as folder:
        sudachipy.sudachipy.build_user_dic(system, [lexicon.getvalue().encode()], Path(folder) / "user.dic")
        return (Path(folder) / "user.dic").read_bytes()
