"""Whether a column holds people's names."""

import re
from functools import cache
from typing import Any

_JUDGED = 30
_LEAST_SHARE = 0.7
_LATIN_NAME = re.compile(r"(?:[A-ZÀ-Þ][a-zß-ÿ'’.]*(?:[A-Z][a-z]+)?,?[ -]){1,3}[A-ZÀ-Þ][a-zß-ÿA-Z'’.]*")
_JAPANESE_NAME = re.compile(r"[ぁ-ヺー々㐀-鿿豈-﫿\U00020000-\U0003ffff\s・]{2,12}")
_HONORIFIC = re.compile(r"\s*(様|さま|さん|氏|殿)$")


def are_people(values: list[str]) -> bool:
    """伊藤 愛, 佐々木美咲様 or Mary Smith. The dictionary is opened only for values that are short enough."""
    names = [_HONORIFIC.sub("", value) for value in dict.fromkeys(values) if value][:_JUDGED]
    latin = sum(1 for name in names if _LATIN_NAME.fullmatch(name))
    japanese = [name for name in names if _JAPANESE_NAME.fullmatch(name)]
    least = max(_LEAST_SHARE * len(names), 1)
    return latin + len(japanese) >= least and latin + sum(map(_is_japanese_name, japanese)) >= least


def _is_japanese_name(name: str) -> bool:
    """A surname, then a given name. Many given names are also common words, but 田中商店 is a shop."""
    words = [word for word in _tokenizer().tokenize(name) if word.surface().strip(" \u3000・")]
    marks = [word.part_of_speech()[2] == "人名" for word in words]
    is_spaced = len(name.split()) == 2
    return bool(marks) and (all(marks) or (is_spaced and any(marks)))


@cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary()


def _tokenizer() -> Any:
    return _dictionary().tokenizer()  # One cannot be shared between threads.
