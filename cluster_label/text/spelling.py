"""Spellings that differ on the page, and not to a reader."""

import re
import unicodedata

from cluster_label.text.word_lists import listed

KANJI = "々㐀-鿿豈-﫿\U00020000-\U0003ffff"
VARIANTS = {variant: group[0] for group in listed("tables/kanji-variants") for variant in group[1:]}

_TO_USUAL_KANJI = str.maketrans(VARIANTS)
# 霞ヶ関, 霞ケ関 and 霞ガ関 become 霞が関. So a name still matches where が is read as a particle.
_GA_OF_A_NAME = re.compile(f"[ヶヵ]|ケ(?<![ァ-ー]ケ)(?![ァ-ー])|ガ(?<=[{KANJI}]ガ)(?=[{KANJI}])")
_TO_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}


def fold(text: str) -> str:
    """Unify width and case."""
    return unicodedata.normalize("NFKC", text).casefold()


def usual_kanji(text: str) -> str:
    """高 for 髙 and 長 for the radical ⻑. The length stays the same."""
    return text.translate(_TO_USUAL_KANJI)


def usual_ga(text: str) -> str:
    return _GA_OF_A_NAME.sub("が", text)


def fold_spelling(text: str) -> str:
    """Unify width, case, variant kanji, radicals and the ヶ of names. For comparing, not for showing."""
    return usual_ga(usual_kanji(fold(text)))


def hiragana(text: str) -> str:
    """With katakana as hiragana, and width and case unified."""
    return fold(text).translate(_TO_HIRAGANA)
