"""Spellings that differ on the page, and not to a reader."""

import re
import unicodedata

_KANJI = "々㐀-鿿豈-﫿\U00020000-\U0003ffff"
# Soft hyphens, zero-width spaces and variation selectors, which PDFs and web pages leave inside words.
INVISIBLE = "\u00ad\u200b\u2060\ufeff\ufe00\ufe01\U000e0100-\U000e01ef"
_UNSPOKEN = re.compile(f"[{INVISIBLE}]|[ \t\u3000]*\r?\n[ \t\u3000]*")
_KE_IN_A_NAME = re.compile(f"(?<=[{_KANJI}])[ヶヵがガ](?=[{_KANJI}])")
_TO_HIRAGANA = {code: code - ord("ァ") + ord("ぁ") for code in range(ord("ァ"), ord("ヶ") + 1)}


def unbroken(spelling: str) -> str:
    """A word or compound as a text spells it, without the line wraps and invisible characters inside."""
    return _UNSPOKEN.sub("", spelling)


def fold_spelling(text: str) -> str:
    """Unify width, case, variant kanji, radicals and the ヶ of names. For comparing, not for showing."""
    return _KE_IN_A_NAME.sub("ケ", unicodedata.normalize("NFKC", text).casefold())


def fold_name(name: str) -> str:
    """The same for every spelling of a name, however it is spaced."""
    return fold_spelling("".join(unbroken(name).split()))


def hiragana(text: str) -> str:
    """With katakana as hiragana, and width and case unified."""
    return unicodedata.normalize("NFKC", text).casefold().translate(_TO_HIRAGANA)
