"""Text to words: Sudachi for Japanese, a stemmer for Latin script."""

import re
import threading
from collections.abc import Sequence
from functools import cache, partial

import sudachipy

from cluster_label.text import katakana
from cluster_label.text.breaks import with_breaks, without_breaks
from cluster_label.text.dictionary import UserWord, build_user_dictionary, open_dictionary
from cluster_label.text.japanese import COMMON_NOUN, japanese_word
from cluster_label.text.latin import NAME_WITH_SIGNS, has_latin, split_latin
from cluster_label.text.spelling import fold
from cluster_label.text.synonyms import Synonyms
from cluster_label.text.words import OTHER_CONTENT, PROPER_NOUN, Word, normal_form, terms_of

FORMAT = 2  # of indices. Format 1 has no variant kanji, katakana parts, line wraps or groups of synonyms.

# Sudachi refuses 49,149 bytes, or 65,535 once normalised, and one character can grow to 33 bytes.
_LONGEST_CHUNK = 1_900
_CHUNKS = re.compile(
    rf".{{1,{_LONGEST_CHUNK}}}(?:[。．！？\n]|\Z)|.{{1,{_LONGEST_CHUNK}}}[、，\s]|.{{1,{_LONGEST_CHUNK}}}",
    re.DOTALL,
)
_NAMES_WITH_SIGNS = re.compile(f"({NAME_WITH_SIGNS})")
_FIELDS = {"pos", "normalized_form", "dictionary_form", "reading_form", "split_a"}
_HALF_WIDTH_MARKS = set("｡､｢｣･")  # too rare to put their entries, the commonest of all, in doubt
_WORDS_REMEMBERED = 100_000


class Tokenizer:
    """Thread-safe. The surfaces of the words, joined, are as long as the text."""

    def __init__(
        self, user_words: Sequence[UserWord] = (), compiled: bytes = b"", format: int = FORMAT
    ) -> None:
        self._folds = format > 1
        compiled = compiled or compile_user_words(user_words, format)
        self._has_user_words = bool(compiled)
        self._usual = plain_tokenizer(format) if user_words else self
        self._dictionary: sudachipy.Dictionary = (
            open_dictionary(compiled, folds=self._folds)
            if compiled or not user_words
            else self._usual._dictionary
        )
        self.synonyms = Synonyms(user_words if self._folds else (), self._usual.words)
        self._per_thread = threading.local()
        self._by_spelling: dict[tuple[str, int], list[Word]] = {}
        self._by_entry: dict[int, Word | None] = {}  # None if texts spell the entry in several ways

    def words(self, text: str) -> list[Word]:
        text, breaks = without_breaks(text, wraps=self._folds)
        if text.isascii() and not self._has_user_words:
            found = self._latin(text)
        elif "#" in text or "++" in text:  # Sudachi would part the signs from C++
            pieces = enumerate(_NAMES_WITH_SIGNS.split(text))
            found = [w for odd, piece in pieces for w in (self._latin if odd % 2 else self._japanese)(piece)]
        else:
            found = self._japanese(text)
        found = katakana.without_old_grammar(text, found)
        return with_breaks(found, breaks, self.words) if breaks else found

    def is_one_word(self, text: str) -> bool:
        """Whether it stays whole without a user's dictionary."""
        return len(self.words(text)) == 1 and (text.isascii() or len(self._dictionary.lookup(text)) > 0)

    def _latin(self, text: str) -> list[Word]:
        found = split_latin(text)
        return list(map(self.synonyms.applied, found)) if self.synonyms else found

    def _japanese(self, text: str) -> list[Word]:
        if not hasattr(self._per_thread, "tokenize"):
            sudachi = self._dictionary.tokenizer("C", _FIELDS)
            self._per_thread.tokenize = partial(sudachi.tokenize, out=sudachi.tokenize(""))  # reuses buffers
        text = text.encode(errors="replace").decode()
        if len(text) <= _LONGEST_CHUNK:
            return self._chunk(text)
        return [word for chunk in _CHUNKS.findall(text) for word in self._chunk(chunk)]

    def _chunk(self, text: str) -> list[Word]:
        """Asking Sudachi for each spelling is slow, so take the entry's usual one and check the whole."""
        morphemes, usual = self._per_thread.tokenize(text), self._by_entry.get
        found: list[Word] = []
        for each in morphemes:
            if word := usual(each.word_id()):
                found.append(word)
            else:
                found += self._as_spelt(each)
        if "".join([word.surface for word in found]) == text:
            return found
        return [word for each in morphemes for word in self._as_spelt(each)]

    def _as_spelt(self, morpheme: sudachipy.Morpheme) -> list[Word]:
        known = self._by_spelling.get((morpheme.surface(), morpheme.word_id()))
        return self._learn(morpheme) if known is None else known

    def _learn(self, morpheme: sudachipy.Morpheme) -> list[Word]:
        if len(self._by_spelling) > _WORDS_REMEMBERED:
            self._by_spelling.clear()
            self._by_entry.clear()
        surface, entry = morpheme.surface(), morpheme.word_id()
        parts: tuple[Word, ...] = ()
        for unit in morpheme.split("A", add_single=False):
            # A word's group of synonyms goes by its own key, which is made of its parts' own.
            for word in self._classify(unit) if self.synonyms else self._as_spelt(unit):
                parts += word.parts or (word,)
        learnt = self._classify(morpheme, parts)
        if self.synonyms:
            learnt = list(map(self.synonyms.applied, learnt))
        self._by_spelling[surface, entry] = learnt
        if surface not in _HALF_WIDTH_MARKS:
            is_sure = len(learnt) == 1 and entry not in self._by_entry and not morpheme.is_oov()
            self._by_entry[entry] = learnt[0] if is_sure else None
        return learnt

    def _classify(self, morpheme: sudachipy.Morpheme, parts: tuple[Word, ...] = ()) -> list[Word]:
        surface, pos = morpheme.surface(), morpheme.part_of_speech()
        is_users = self._has_user_words and morpheme.dictionary_id() > 0
        if is_users and (users := self._user_word(surface, morpheme.normalized_form())):
            return [users]
        # Sudachi knows some English words (Search is サーチ) and not others, so it decides on none.
        if fold(surface).isascii() or has_latin(surface):
            return split_latin(surface, folds=self._folds)
        if self._folds and not parts and katakana.may_be_compound(surface):
            parts = self._katakana_parts(morpheme)
        word = japanese_word(surface, morpheme.normalized_form(), pos, parts, folds=self._folds)
        if not morpheme.is_oov():
            word.lemma, word.reading = morpheme.dictionary_form(), morpheme.reading_form()
        return [word]

    def _user_word(self, surface: str, normal: str) -> Word | None:
        units = tuple(unit for word in self._usual.words(surface) for unit in word.parts or (word,))
        terms = terms_of(self._usual.words(normal))
        key, spelt = terms.replace(" ", ""), "".join([unit.folded for unit in units])
        reading = "".join([unit.reading or unit.surface for unit in units if unit.key])
        word = Word(surface, key, spelt, PROPER_NOUN, terms, units, is_users=True, reading=reading)
        return word if terms else None

    def _katakana_parts(self, morpheme: sudachipy.Morpheme) -> tuple[Word, ...]:
        surface, is_name = morpheme.surface(), morpheme.part_of_speech()[1] == "固有名詞"
        if morpheme.is_oov():
            pieces = katakana.split_unknown(surface, self._is_noun)
        else:
            pieces = katakana.split_known(surface, self._is_noun, is_name=is_name)
        if len(pieces) == 1:
            return ()
        parts = tuple(map(self._katakana_part, pieces))
        if morpheme.is_oov():
            return parts
        for part in parts[:-1] if len(pieces[-1]) >= katakana.LONG_WORD else parts:
            part.tag = OTHER_CONTENT  # no features: インターネット is not about インター
        # A known word's variants share its normal form, and must still do so if only some of them are cut.
        return parts if normal_form(parts) == morpheme.normalized_form() else ()

    def _katakana_part(self, piece: str) -> Word:
        """A piece that is no noun, or one too short to be sure of, is searchable but no feature."""
        noun = self._noun(piece) if len(fold(piece)) >= katakana.SHORT_WORD else None
        word = japanese_word(piece, noun.normalized_form() if noun else piece, COMMON_NOUN)
        if noun:
            word.lemma = piece
        else:
            word.kind = word.tag = OTHER_CONTENT
        return word

    def _noun(self, spelling: str) -> sudachipy.Morpheme | None:
        entries = self._dictionary.lookup(spelling)
        return next((entry for entry in entries if entry.part_of_speech()[1] == "普通名詞"), None)

    def _is_noun(self, spelling: str) -> bool:
        return self._noun(spelling) is not None


@cache
def plain_tokenizer(format: int) -> Tokenizer:
    return Tokenizer(format=format)


def compile_user_words(user_words: Sequence[UserWord], format: int = FORMAT) -> bytes:
    """A dictionary of the words that Sudachi must keep whole. Empty if there are none."""
    if user_words and format > 1:
        # A synonym that is a word already stays out: as a user's word, 京都 would be cut out of 東京都.
        usual = plain_tokenizer(format)
        kept = (w for pair in user_words for w in pair if pair[0] == pair[1] or not usual.is_one_word(w))
        user_words = [(word, word) for word in dict.fromkeys(kept)]
    return build_user_dictionary(user_words, plain_tokenizer(format)._dictionary) if user_words else b""
