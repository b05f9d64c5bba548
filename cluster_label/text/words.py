"""A word, and the one-letter classes that let regular expressions describe phrases."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

# A word's `kind`, which is all that searches depend on.
NOUN, PROPER_NOUN, LATIN_WORD = "n", "p", "e"
ADVERBIAL_NOUN = "r"  # 現在, 戦後: part of a compound at most
COUNTER, NUMERAL, LETTER = "c", "d", "l"
PREFIX, SUFFIX, ORDINAL_PREFIX = "x", "s", "y"
NA_ADJECTIVE, ADJECTIVE = "a", "j"
OTHER_CONTENT = "o"  # searchable as part of a longer spelling, but never a feature
FUNCTION_WORD = "f"
LATIN_STOPWORD, OF, POSSESSIVE, BEFORE_VERB, DETERMINER = LATIN_GRAMMAR = "w", "g", "z", "v", "t"
MIDDLE_DOT, SPACE, HYPHEN, APOSTROPHE, LINE_WRAP, PUNCTUATION = "*", "_", "~", "'", "/", "."

# A word's `tag` is its kind, or one of these finer classes, which features depend on.
LATIN_NAME, MODIFIER, VERB, ADVERB = "m", "q", "h", "%"  # English
# These are settled by the words around them. A capitalised word has its class in upper case.
NOUN_OR_VERB, VERB_OR_NOUN, PARTICIPLE, GERUND = "b", "u", "k", "i"
AMPERSAND = "&"
VERB_STEM = "+"  # the 待ち of 待ち時間
BEFORE_CLAUSE_VERB = "<"  # を, に, と and が, after which such a stem is a verb
SURU = "!"  # する and できる, which make a verb of the noun before them
TOPIC_MARK = ">"  # は, and the bracket that closes a title

PartOfSpeech = Literal["noun", "verb", "adjective", "adverb", "negation", "number", "grammar", "mark"]

HIRAGANA = re.compile("[ぁ-ゟ]")
_PARTICLES = {"の", "は", "が", "を", "に", "で", "と", "へ", "や", "も", "から", "まで", "より"}


@dataclass(slots=True)
class Word:
    """Made once for each spelling, and shared."""

    surface: str  # as the text spells it
    key: str  # shared by its variants, inflections and synonyms; empty for punctuation
    folded: str  # as spelt, apart from width, case and variant kanji; the stem of a Latin word
    kind: str
    terms: str  # the keys of its shortest units, joined by spaces
    parts: tuple["Word", ...] = ()  # those units, if there are several: 図書 and 館 in 図書館
    tag: str = ""  # its kind, unless given
    awkward: bool = False  # as the end of a label
    is_users: bool = False  # its key need not be its parts' keys joined
    is_synonym: bool = False
    part_of_speech: PartOfSpeech = "noun"
    pos: tuple[str, ...] = ()  # of a Japanese word, as Sudachi tags it
    lemma: str = ""  # of a Japanese word that the dictionary knows: 届く for 届か
    reading: str = ""  # in katakana, if the dictionary knows the word

    def __post_init__(self) -> None:
        self.tag = self.tag or self.kind


class Located(NamedTuple):
    start: int
    end: int
    word: Word


def mark(surface: str, kind: str = PUNCTUATION, tag: str = "") -> Word:
    return Word(surface, "", "", kind, "", tag=tag, part_of_speech="mark")


def located(words: Iterable[Word], *, shortest: bool = False) -> Iterator[Located]:
    """The words of one text with their places in it. `shortest` gives 図書 and 館 for 図書館."""
    end = 0
    for word in words:
        for unit in (shortest and word.parts) or (word,):
            yield Located(end, end := end + len(unit.surface), unit)


def is_particle(word: Word) -> bool:
    return word.kind == FUNCTION_WORD and word.key in _PARTICLES


def normal_form(words: Iterable[Word]) -> str:
    return "".join([word.key for word in words])


def terms_of(words: Iterable[Word]) -> str:
    return " ".join([word.terms for word in words if word.terms])
