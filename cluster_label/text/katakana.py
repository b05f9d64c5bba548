"""The parts of a katakana compound that Sudachi leaves whole.

Most long katakana words hold a shorter one by chance, like the リング of エンジニアリング. So a word of the
dictionary is cut only before a noun that ends many compounds, and an unknown one only beside a long word.
"""

import re
from collections.abc import Callable

from cluster_label.text.spelling import fold
from cluster_label.text.word_lists import listed

LONG_WORD, SHORT_WORD, SHORTEST_REST = 4, 3, 2  # characters
_COMPOUND = re.compile(f"[ァ-ヺーｦ-ﾟ]{{{SHORT_WORD + SHORTEST_REST},60}}")
_CANNOT_OPEN = set("ーッンァィゥェォャュョヮｰｯﾝｧｨｩｪｫｬｭｮﾞﾟ")
_HEADS = frozenset(listed("tables/katakana-heads"))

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


def _cuts(surface: str) -> list[tuple[str, str]]:
    """From the shortest front to the longest."""
    places = range(SHORTEST_REST, len(surface) - SHORTEST_REST + 1)
    return [(surface[:place], surface[place:]) for place in places if surface[place] not in _CANNOT_OPEN]


def _is_long(piece: str, length: int = LONG_WORD) -> bool:
    return len(fold(piece)) >= length  # ｶﾞ is one character
