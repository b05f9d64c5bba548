"""Words in Latin script, and numbers."""

import re
import unicodedata
from functools import lru_cache

import Stemmer

from cluster_label.text import english, words
from cluster_label.text.japanese import COMMON_NOUN, japanese_word
from cluster_label.text.spelling import fold
from cluster_label.text.word_lists import listed
from cluster_label.text.words import PartOfSpeech, Word

NAME_WITH_SIGNS = r"(?<![A-Za-z])[A-Za-z](?:\+\+|#)"  # C++, C#

_LETTERS = "A-Za-zÀ-ÖØ-öø-ɏＡ-Ｚａ-ｚﬀ-ﬆ"
_LATIN = re.compile(f"[{_LETTERS}]")
_PIECES = re.compile(
    # 3.5 and 1,000 are one number each, but 1.2.3 is three, as Sudachi has it.
    rf" |{NAME_WITH_SIGNS}|[{_LETTERS}]{{1,99}}"
    r"|(?<![\d.．])\d{1,99}(?:[,，]\d{3}){0,9}(?:[.．]\d{1,99})?(?![.．]?\d)|\d{1,99}"
    rf"|[^\W\d_{_LETTERS}]+|.",
    re.DOTALL,
)
_FUNCTION_WORDS = frozenset(listed("stopwords/english-grammar"))
_STOPWORDS = _FUNCTION_WORDS.union(listed("stopwords/english"))
_ACRONYMS = {"IT", "US", "WHO", "ＩＴ", "ＵＳ", "ＷＨＯ"}  # spelt like stop words
_GRAMMAR = {
    "of": words.OF,
    **dict.fromkeys(("to", "it", "which", "that", "can", "will", "we", "they", "not"), words.BEFORE_VERB),
    **dict.fromkeys(("an", "the", "your", "their", "its", "you", "all"), words.DETERMINER),
}
_NEGATIONS = {"not", "no", "never", "cannot", "without", "nor", "neither"}
_NEGATIONS |= {f"{verb}n" for verb in ("do", "does", "did", "is", "are", "was", "were", "has", "have", "had")}
_NEGATIONS |= {"couldn", "wouldn", "shouldn"}
_PARTS_OF_SPEECH: dict[str, PartOfSpeech] = {
    **dict.fromkeys((words.VERB, words.VERB_OR_NOUN, words.PARTICIPLE, words.GERUND), "verb"),
    **dict.fromkeys((*words.LATIN_GRAMMAR, words.LETTER), "grammar"),
    words.MODIFIER: "adjective",
    words.ADVERB: "adverb",
}


def split_latin(text: str, *, folds: bool = True) -> list[Word]:
    """Split at every change between letters, digits and marks, whatever surrounds the text."""
    return list(map(_piece if folds else _unfolded_piece, _PIECES.findall(text)))


def is_english_grammar(word: Word) -> bool:
    """Of the words that are no features, those that a query does not mean either."""
    is_listed = word.kind in words.LATIN_GRAMMAR and fold(word.surface) in _FUNCTION_WORDS
    return is_listed or word.kind == words.POSSESSIVE


def has_latin(text: str) -> bool:
    return _LATIN.search(text) is not None


@lru_cache(maxsize=100_000)
def _piece(surface: str) -> Word:
    folded = fold(surface)
    if has_latin(surface):
        plain = folded if folded.isascii() else _without_accents(folded)
        stem, kind = _stem(surface, plain), _kind(surface, folded)
        tag = english.tag(surface, plain, kind)
        role = "negation" if folded in _NEGATIONS else _PARTS_OF_SPEECH.get(tag.lower(), "noun")
        return Word(surface, stem, stem, kind, stem, tag=tag, part_of_speech=role)
    if surface[0].isdigit():
        number = folded.replace(",", "")
        return Word(surface, number, folded, words.NUMERAL, number, part_of_speech="number")
    return japanese_word(surface, surface, COMMON_NOUN)


def _unfolded_piece(surface: str) -> Word:
    word = _piece(surface)
    return japanese_word(surface, surface, COMMON_NOUN, folds=False) if word.pos else word


def _stem(surface: str, folded: str) -> str:
    if len(folded) <= 3:  # most likely an acronym: ECS is not the plural of EC, but PCs is that of PC
        return folded[:2] if surface[:2].isupper() and surface[2:] == "s" else folded
    # A stemmer may not be shared between threads, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(folded))


def _kind(surface: str, folded: str) -> str:
    if len(folded) == 1:
        return words.POSSESSIVE if surface == "s" else words.LETTER
    if surface in _ACRONYMS:
        return words.LATIN_WORD
    return _GRAMMAR.get(folded) or (words.LATIN_STOPWORD if folded in _STOPWORDS else words.LATIN_WORD)


def _without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))
