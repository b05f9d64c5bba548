"""A word, and the one-letter classes that let regular expressions describe phrases."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Literal, NamedTuple

import Stemmer


def _stopwords(name: str) -> frozenset[str]:
    """Words that say nothing of a topic in any collection. They stay searchable, but are never features."""
    lines = (Path(__file__).parent / "stopwords" / f"{name}.txt").read_text("utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


ENGLISH_STOPWORDS = _stopwords("english")
JAPANESE_FORMAL_NOUNS = _stopwords("japanese-nouns")
JAPANESE_LOOSE_AFFIXES = _stopwords("japanese-affixes")

NOUN, PROPER_NOUN, LATIN_WORD = "n", "p", "e"
ADVERBIAL_NOUN = "r"  # 現在, 戦後: part of a compound at most
COUNTER, NUMERAL, LETTER = "c", "d", "l"
PREFIX, SUFFIX, ORDINAL_PREFIX = "x", "s", "y"
NA_ADJECTIVE, ADJECTIVE = "a", "j"
OTHER_CONTENT = "o"  # searchable as part of a longer spelling, but never a feature
FUNCTION_WORD = "f"
LATIN_STOPWORD, OF, POSSESSIVE, BEFORE_VERB, DETERMINER = LATIN_GRAMMAR = "w", "g", "z", "v", "t"
MIDDLE_DOT, SPACE, HYPHEN, APOSTROPHE, PUNCTUATION = "*", "_", "~", "'", "."

LATIN_LETTERS = "A-Za-zÀ-ÖØ-öø-ɏＡ-Ｚａ-ｚﬀ-ﬆ"
HIRAGANA = re.compile("[ぁ-ゟ]")
NAME_WITH_SIGNS = r"(?<![A-Za-z])[A-Za-z](?:\+\+|#)"  # C++, C#
_LATIN = re.compile(f"[{LATIN_LETTERS}]")
_PIECES = re.compile(
    # 3.5 and 1,000 are one number each, but 1.2.3 is three, as Sudachi has it.
    rf"{NAME_WITH_SIGNS}|[{LATIN_LETTERS}]{{1,99}}"
    r"|(?<![\d.．])\d{1,99}(?:[,，]\d{3}){0,9}(?:[.．]\d{1,99})?(?![.．]?\d)|\d{1,99}"
    rf"|[^\W\d_{LATIN_LETTERS}]+|.",
    re.DOTALL,
)
_ACRONYMS = {"IT", "US", "WHO", "ＩＴ", "ＵＳ", "ＷＨＯ"}  # spelt like stop words
_GRAMMAR = {
    "of": OF,
    **dict.fromkeys(("to", "it", "which", "that", "can", "will", "we", "they", "not"), BEFORE_VERB),
    **dict.fromkeys(("an", "the", "your", "their", "its", "you", "all"), DETERMINER),
}
_NO_NOUN = re.compile(r"(?:[^e]ed|[a-z]{3}[ldekrst]ly)$")
_PARTICLES = {"の", "は", "が", "を", "に", "で", "と", "へ", "や", "も", "から", "まで", "より"}
_ERAS = ("明治", "大正", "昭和", "平成", "令和")
_DATE = re.compile(rf"(?:{'|'.join(_ERAS)})?[\d元〇一二三四五六七八九十]+(?:年度?|月|日)")
_SEPARATORS = re.compile(r"[\s・=]")
_MARKS = {"・": MIDDLE_DOT, " ": SPACE, "-": HYPHEN, "'": APOSTROPHE, "’": APOSTROPHE}


PartOfSpeech = Literal["noun", "verb", "adjective", "adverb", "negation", "number", "grammar", "mark"]
_PARTS_OF_SPEECH: dict[str, PartOfSpeech] = {
    "名詞": "noun",
    "動詞": "verb",
    "形容詞": "adjective",
    "形状詞": "adjective",
    "副詞": "adverb",
}
_NEGATIONS = {"ない", "無い", "ず", "まい", "なし", "無し", "not", "no", "never", "cannot", "without"}


@dataclass(slots=True)
class Word:
    """Made once for each spelling, and shared."""

    surface: str  # as the text spells it
    key: str  # shared by its variants and inflections; empty for punctuation
    folded: str  # as spelt, apart from width and case; the stem of a Latin word
    kind: str
    terms: str  # the keys of its shortest units, joined by spaces
    parts: tuple["Word", ...] = ()  # those units, if there are several: 図書 and 館 in 図書館
    awkward: bool = False  # as the end of a label
    is_users: bool = False
    part_of_speech: PartOfSpeech = "noun"
    pos: tuple[str, ...] = ()  # of a Japanese word, as Sudachi tags it
    lemma: str = ""  # of a word that inflects, as a dictionary lists it: 届く for 届か
    reading: str = ""  # in katakana, if the dictionary knows the word


class Located(NamedTuple):
    start: int
    end: int
    word: Word


def located(words: Iterable[Word], *, shortest: bool = False) -> Iterator[Located]:
    """The words of one text with their places in it. `shortest` gives 図書 and 館 for 図書館."""
    end = 0
    for word in words:
        for unit in (shortest and word.parts) or (word,):
            yield Located(end, end := end + len(unit.surface), unit)


def is_particle(word: Word) -> bool:
    return word.kind == FUNCTION_WORD and word.key in _PARTICLES


def terms_of(words: Iterable[Word]) -> str:
    return " ".join([word.terms for word in words if word.terms])


def fold(text: str) -> str:
    """Unify width and case."""
    return unicodedata.normalize("NFKC", text).casefold()


def split_latin(text: str) -> list[Word]:
    """Split at every change between letters, digits and marks, whatever surrounds the text."""
    return list(map(_piece, _PIECES.findall(text)))


def has_latin(text: str) -> bool:
    return _LATIN.search(text) is not None


@lru_cache(maxsize=100_000)
def _piece(surface: str) -> Word:
    folded = fold(surface)
    if has_latin(surface):
        stem = _stem(surface, _without_accents(folded))
        kind = _latin_kind(surface, folded)
        role: PartOfSpeech = (
            "negation" if folded in _NEGATIONS else "noun" if kind == LATIN_WORD else "grammar"
        )
        return Word(surface, stem, stem, kind, stem, (), bool(_NO_NOUN.search(folded)), part_of_speech=role)
    if surface[0].isdigit():
        number = folded.replace(",", "")
        return Word(surface, number, folded, NUMERAL, number, part_of_speech="number")
    return japanese_word(surface, surface, ("名詞", "普通名詞", "一般"))


def _stem(surface: str, folded: str) -> str:
    if len(folded) <= 3:  # most likely an acronym: ECS is not the plural of EC, but PCs is that of PC
        return folded[:2] if surface[:2].isupper() and surface[2:] == "s" else folded
    # A stemmer may not be shared between threads, and costs little to make.
    return str(Stemmer.Stemmer("english", 0).stemWord(folded))


def _latin_kind(surface: str, folded: str) -> str:
    if len(folded) == 1:
        return POSSESSIVE if surface == "s" else LETTER
    if folded in _GRAMMAR and surface not in _ACRONYMS:
        return _GRAMMAR[folded]
    return LATIN_STOPWORD if folded in ENGLISH_STOPWORDS and surface not in _ACRONYMS else LATIN_WORD


def _without_accents(word: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", word) if not unicodedata.combining(c))


def japanese_word(
    surface: str, normal_form: str, part_of_speech: tuple[str, ...], parts: tuple[Word, ...] = ()
) -> Word:
    folded = fold(surface)
    if not any(map(str.isalnum, folded)):
        return Word(surface, "", "", _MARKS.get(folded, PUNCTUATION), "", part_of_speech="mark")
    # Alone, a name such as ペール・ラシェーズ may be split at its dot, and must still be the same.
    keys = [part.key for part in parts if part.key] or [_SEPARATORS.sub("", fold(normal_form)) or surface]
    key = "".join(keys)
    folded = "".join(part.folded for part in parts) or _SEPARATORS.sub("", folded)
    kind = _japanese_kind(folded, key, part_of_speech)
    role = _part_of_speech(key, kind, part_of_speech)
    return Word(surface, key, folded, kind, " ".join(keys), parts, part_of_speech=role, pos=part_of_speech)


def _part_of_speech(key: str, kind: str, tags: tuple[str, ...]) -> PartOfSpeech:
    if key in _NEGATIONS:
        return "negation"
    if kind == NUMERAL:
        return "number"
    if kind in (PREFIX, SUFFIX, COUNTER):
        return "noun"
    if key in JAPANESE_FORMAL_NOUNS or tags[1] == "助動詞語幹" or key in ("為る", "居る", "有る", "成る"):
        return "grammar"
    return _PARTS_OF_SPEECH.get(tags[0], "grammar")


def _japanese_kind(folded: str, key: str, part_of_speech: tuple[str, ...]) -> str:
    match part_of_speech[:3]:
        case ("名詞", "数詞", _):
            return NUMERAL
        case ("名詞" | "接頭辞" | "接尾辞", _, _) if key in JAPANESE_FORMAL_NOUNS:
            return OTHER_CONTENT
        case ("接頭辞" | "接尾辞", _, _) if key in JAPANESE_LOOSE_AFFIXES:
            return OTHER_CONTENT
        case ("名詞" | "記号", _, _) if len(folded) == 1 and "ぁ" <= folded <= "ヿ":
            return OTHER_CONTENT  # a stray kana: a list mark, or okurigana in the old style
        case ("名詞", _, _) if _DATE.fullmatch(folded):  # the dictionary has many as names
            return OTHER_CONTENT
        case ("名詞", _, _) if key in _ERAS:
            return ADVERBIAL_NOUN
        case ("名詞", "固有名詞", _):
            return PROPER_NOUN
        case ("名詞", "普通名詞", "副詞可能"):
            return ADVERBIAL_NOUN
        case ("名詞", "普通名詞", "助数詞可能") | ("接尾辞", "名詞的", "助数詞"):
            return COUNTER
        case ("名詞", "普通名詞", _):
            return NOUN
        case ("接頭辞", _, _):
            return ORDINAL_PREFIX if key == "第" else PREFIX
        case ("接尾辞", "名詞的", "一般" | "サ変可能"):
            return SUFFIX
        case ("形状詞", "一般", _):
            return NA_ADJECTIVE
        case ("形容詞", "一般", _):
            return ADJECTIVE
    return FUNCTION_WORD if HIRAGANA.search(folded) else OTHER_CONTENT
