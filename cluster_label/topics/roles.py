"""What a word can do for a topic."""

from enum import IntEnum
from functools import cache
from pathlib import Path

from cluster_label.documents.lexicon import Lexicon, analyzer_for
from cluster_label.text import Word, words


class Role(IntEnum):
    NONE = 0
    NOUN = 1
    PREDICATE = 2  # a verb or an adjective
    AFFIX = 3  # counts only with its neighbour: 場 in 駐車場
    GRAMMAR = 4  # English only, where it often decides the sense: the "up" of "top up"
    NEGATION = 5


def role_of(word: Word) -> Role:
    if word.is_users:
        return Role.NOUN
    if word.part_of_speech == "negation":
        return Role.NEGATION
    if word.kind in words.LATIN_GRAMMAR:
        return Role.GRAMMAR
    if word.key in listed("light") or (word.kind == words.ADVERBIAL_NOUN and word.key in listed("general")):
        return Role.NONE
    if word.kind in (words.PREFIX, words.SUFFIX):
        return Role.AFFIX
    if word.kind == words.LATIN_WORD:
        return Role.NOUN
    if word.part_of_speech in ("verb", "adjective"):
        return Role.PREDICATE
    if word.kind in (words.NOUN, words.PROPER_NOUN, words.ADVERBIAL_NOUN):
        return Role.NOUN
    if word.kind == words.COUNTER:
        return Role.NOUN if word.pos[:1] == ("名詞",) and len(word.key) > 1 else Role.AFFIX
    return Role.NONE


@cache
def listed(name: str) -> frozenset[str]:
    """The normal forms of the words in one of our lists."""
    lines = (Path(__file__).parent / "stopwords" / f"{name}.txt").read_text("utf-8").splitlines()
    spellings = [word for line in lines if not line.startswith("#") for word in line.split()]
    return frozenset([*spellings, *map(analyzer_for(Lexicon()).normal_form, spellings)])
