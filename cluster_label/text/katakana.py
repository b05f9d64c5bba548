"""Katakana that Sudachi misreads: compounds that it leaves whole, and the grammar of old statutes.

Most long katakana words hold a shorter one by chance, like the リング of エンジニアリング. So a word of the
dictionary is cut only before a noun that ends many compounds, and an unknown one only beside a long word.
"""

import re
from collections.abc import Callable
from dataclasses import replace

from cluster_label.text.spelling import fold
from cluster_label.text.word_lists import listed
from cluster_label.text.words import FUNCTION_WORD, OTHER_CONTENT, Word, located

LONG_WORD, SHORT_WORD, SHORTEST_REST = 4, 3, 2  # characters
_COMPOUND = re.compile(f"[ァ-ヺーｦ-ﾟ]{{{SHORT_WORD + SHORTEST_REST},60}}")
_CANNOT_OPEN = set("ーッンァィゥェォャュョヮｰｯﾝｧｨｩｪｫｬｭｮﾞﾟ")
_HEADS = frozenset(listed("tables/katakana-heads"))
_KATAKANA = re.compile("[ァ-ヴ]")
_WITHOUT_HIRAGANA = re.compile("[^ぁ-ゟ]+")
_OLD_GRAMMAR = re.compile(
    "[ヲニスト](?<=[一-鿿].)(?:(?<=ヲ)|(?<=ニ)[関於依付基対]|(?:(?<=ス)(?:ル|[ヘベ]シ)|(?<=ト)ス)(?![ァ-ー]))"
)

IsNoun = Callable[[str], bool]


def may_be_compound(surface: str) -> bool:
    return _COMPOUND.fullmatch(surface) is not None


def split_known(surface: str, is_noun: IsNoun, *, is_name: bool = False) -> list[str]:
    """ロタウイルス gives ロタ and ウイルス. バスケットボール is cut too, but not the name アイスランド."""
    for front, head in _cuts(surface):
        if fold(head) in _HEADS and (
            _is_long(head) or (not is_name and _is_long(front, SHORT_WORD) and is_noun(front))
        ):
            return [front, head]
    return [surface]


def split_unknown(surface: str, is_noun: IsNoun) -> list[str]:
    """マイナポータルアプリ gives マイナ, ポータル and アプリ."""
    if is_noun(surface):
        return split_known(surface, is_noun)
    cuts = _cuts(surface)
    for front, head in cuts:
        if _is_long(head, SHORT_WORD) and is_noun(head):
            two_nouns = _is_long(front, SHORT_WORD) and is_noun(front)
            if _is_long(head) or two_nouns or fold(head) in _HEADS:
                return [*split_unknown(front, is_noun), *split_known(head, is_noun)]
    for front, rest in reversed(cuts):
        if _is_long(front) and is_noun(front) and (_is_long(rest, SHORT_WORD) or is_noun(rest)):
            return [*split_known(front, is_noun), *split_unknown(rest, is_noun)]
    return [surface]


def without_old_grammar(text: str, words: list[Word]) -> list[Word]:
    """In a passage like 之ヲ施行スルモノトス, only long and known katakana words are nouns."""
    if text.isascii() or not _OLD_GRAMMAR.search(text):
        return words
    is_old = bytearray(len(text) + 1)
    for passage in _WITHOUT_HIRAGANA.finditer(text):
        if _OLD_GRAMMAR.search(passage[0]):
            is_old[passage.start() : passage.end()] = b"\1" * len(passage[0])
    return [_as_grammar(word) if is_old[start] else word for start, _, word in located(words)]


def _as_grammar(word: Word) -> Word:
    is_known = word.is_users or (word.lemma and _is_long(word.surface))
    if (
        is_known
        or word.kind in (FUNCTION_WORD, OTHER_CONTENT)
        or not (word.key and _KATAKANA.search(word.surface))
    ):
        return word
    return replace(word, tag=OTHER_CONTENT, part_of_speech="grammar")


def _cuts(surface: str) -> list[tuple[str, str]]:
    """From the shortest front to the longest."""
    places = range(SHORTEST_REST, len(surface) - SHORTEST_REST + 1)
    return [(surface[:place], surface[place:]) for place in places if surface[place] not in _CANNOT_OPEN]


def _is_long(piece: str, length: int = LONG_WORD) -> bool:
    return len(fold(piece)) >= length  # ｶﾞ is one character
