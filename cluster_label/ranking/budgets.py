"""Budgets as listings spell them, read as one number."""

import re
import unicodedata
from functools import lru_cache

# A listing's budget is a line. Anything longer is prose, and the price comes first in it.
_LONGEST_TEXT = 300
_LARGEST_BUDGET = 1e12

_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_UNITS = {"万": 10_000, "千": 1_000, "百": 100}
_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_AMOUNT = rf"(?:{_NUMBER}|[万千](?=[0-9円]))(?:[万千百](?:{_NUMBER})?)*+"
_PRICE = re.compile(
    rf"(?<![0-9.])(?<![0-9]:)(?P<low>(?>{_AMOUNT}))"
    rf"(?:\s*(?:円|yen)?台?\s*(?:[~〜\-‐–—―−ー]|から|to)\s*[¥\\$€£]?\s*(?P<high>(?>{_AMOUNT})))?"
    # Hours, head counts and percentages stand beside prices.
    r"(?!:[0-9]|\s*(?:[%時分名人品歳才種杯皿月日年席階件]|(?:am|pm|hours?|people|persons?|courses)\b))"
    r"(?P<currency>\s*(?:円|yen))?"
)
_THOUSANDS_SEPARATOR = re.compile(r"(?<=[0-9])[,、](?=[0-9]{3}(?![0-9,]))|(?<=[0-9]),(?=[0-9]{3},)")
_TRAILING_NOTE = re.compile(r"[^0-9(/、,]{0,6}\([^0-9()]*\)")
_DINNER = re.compile("ディナー|夜|夕|通常|dinner")
_LUNCH = re.compile("ランチ|昼|朝|モーニング|lunch|breakfast|brunch")
_EXTRA = re.compile("宴会|パーティ|放題|チャージ|お通し|席料|深夜|子供|子ども|小学生|banquet|party|kids")


def parse_budget(value: object) -> float | None:
    """What one person ordinarily spends, or None when that is unknown.

    A range is its midpoint and an open range its bound. The ordinary or dinner price wins over lunch,
    and lunch over banquets and extras.
    """
    if isinstance(value, str):
        return _parse_text(value[:_LONGEST_TEXT])
    if isinstance(value, int | float) and not isinstance(value, bool) and 0 < value < _LARGEST_BUDGET:
        return float(value)
    return None


@lru_cache(maxsize=4096)
def _parse_text(spelling: str) -> float | None:
    text = unicodedata.normalize("NFKC", spelling).lower().strip()
    text = _THOUSANDS_SEPARATOR.sub("", text)
    text = re.sub("[〇一二三四五六七八九]+(?=[万千百円])", lambda run: run[0].translate(_KANJI_DIGITS), text)
    text = text.lstrip("※").partition("※")[0]
    if re.fullmatch(r"-[0-9.]+", text):  # a database's mark for "no value"
        return None
    prices = [match for match in _PRICE.finditer(text) if 0 < _midpoint(match) < _LARGEST_BUDGET]
    if not prices:
        return None
    ranked = zip(map(_precedence, _labels(text, prices)), prices, strict=True)
    return _midpoint(min(ranked, key=lambda pair: (pair[0], not _is_money(text, pair[1])))[1])


def _labels(text: str, prices: list[re.Match[str]]) -> list[str]:
    """The words that say which meal each price is for: before it, or in brackets after it."""
    labels_lead = text[: prices[0].start()].rstrip(" :¥\\$€£~〜").endswith(")")
    labels, start = [], 0
    for price in prices:
        note = None if labels_lead else _TRAILING_NOTE.match(text, price.end())
        labels.append(text[start : price.start()] + (note[0] if note else ""))
        start = note.end() if note else price.end()
    return labels


def _precedence(label: str) -> int:
    if _EXTRA.search(label):
        return 3
    if _DINNER.search(label):
        return 0
    return 2 if _LUNCH.search(label) else 1


def _is_money(text: str, price: re.Match[str]) -> bool:
    return bool(price["currency"]) or text[: price.start()].rstrip().endswith(tuple("¥\\$€£"))


def _midpoint(price: re.Match[str]) -> float:
    low = _amount(price["low"])
    if not price["high"]:
        return low
    high = _amount(price["high"])
    unit = _UNITS.get(price["high"][-1], 1)
    if low * unit <= high and price["low"][-1] not in _UNITS:  # 1~2万円
        low *= unit
    return (low + high) / 2


def _amount(text: str) -> float:
    parts = re.findall(rf"({_NUMBER})?([万千百])|({_NUMBER})", text)
    return sum(float(plain) if plain else float(count or 1) * _UNITS[unit] for count, unit, plain in parts)
