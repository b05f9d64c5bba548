"""Budgets and other numbers as listings spell them, each read as one number."""

import re
import unicodedata
from functools import lru_cache

from cluster_label.files import as_number

# A listing's budget is a line. Anything longer is prose, and the price comes first in it.
_LONGEST_TEXT = 300
_LARGEST_BUDGET = 1e12
_LARGEST_NUMBER = 1e18
_SHORTENED_BY, _SHORT_LOW_END = 100, 20

_KANJI_DIGITS = str.maketrans("〇一二三四五六七八九", "0123456789")
_UNITS = {"億": 100_000_000, "万": 10_000, "千": 1_000, "百": 100, "k": 1_000}
_NUMBER = r"[0-9]+(?:\.[0-9]+)?"
_AMOUNT = rf"(?:{_NUMBER}k(?![a-z])|(?:{_NUMBER}|[万千](?=[0-9円万]))(?:[億万千百](?:{_NUMBER})?)*+)"
_TO = r"(?:[~〜\-‐–—―−ー]|から|to)"
_PRICE = re.compile(
    rf"(?<![0-9.])(?<![0-9]:)(?P<low>(?>{_AMOUNT}))"
    rf"(?:\s*(?:円|yen)?台?\s*{_TO}\s*[¥\\$€£]?\s*(?P<high>(?>{_AMOUNT})))?"
    # Hours, head counts and percentages stand beside prices.
    r"(?!:[0-9]|\s*(?:[%時分名人品歳才種杯皿月日年席階件]|(?:am|pm|hours?|people|persons?|courses)\b))"
    r"(?P<currency>\s*(?:円|yen))?"
)
# 2名で8000円, 8,000円(2名分), 8000円/2人 and $80 for 2 are for a party; 2名様より and 2～4名 are not.
_PARTY_BEFORE = re.compile(r"(?<![0-9~〜\-])([1-9])\s*[名人]様?(?:で|分|前|合計|計)\s*[:¥$]?\s*$")
_PARTY_AFTER = re.compile(r"\s*(?:[(/]\s*([1-9])\s*[名人]様?(?:分|前|で|合計)?\s*(?:\)|$)|for ([1-9])\b)")
_QUANTITY = re.compile(
    rf"(?<![0-9.])(?P<minus>(?<![^\s(:])[-−▲△])?(?P<low>(?>{_AMOUNT}))"
    rf"(?:\s*(?:[^0-9\s~〜\-]{{0,4}}?|m2)\s*{_TO}\s*[¥$€£]?(?P<high>(?>{_AMOUNT})))?"
)
_HOURS = re.compile(r"([0-9]+(?:\.[0-9]+)?)時間(?:([0-9]+)分|(半))?")
_CELL_ERROR = re.compile(r"#div/0!?|\berr: ?[0-9]{3}|エラー: ?[0-9]{3}")  # those that hold digits
_IS_MONEY = re.compile(r"[円¥$€£]|yen")
_DECIMAL_COMMA = re.compile(r"(?<![0-9,.])([0-9]+),([0-9]{1,2})(?![0-9,.])")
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


def parse_number(value: object) -> float | None:
    """The first amount in 徒歩5分, 25.5㎡, ★4.6 or 20～25m², or None. A range is its midpoint.

    Units are not converted, except that hours are minutes: 1時間20分 is 80.
    """
    if isinstance(value, str):
        return _parse_quantity(value[:_LONGEST_TEXT])
    if isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < _LARGEST_NUMBER:
        return float(value)
    return None


@lru_cache(maxsize=4096)
def _parse_quantity(spelling: str) -> float | None:
    if (plain := as_number(spelling)) is not None:
        return parse_number(plain)
    text = _DECIMAL_COMMA.sub(r"\1.\2", _plainly(spelling))
    if _IS_MONEY.search(text) and (price := _parse_text(text)) is not None:
        return price
    text = _HOURS.sub(lambda t: f"{60 * float(t[1]) + int(t[2] or 0) + 30 * bool(t[3]):.0f}分", text)
    if not (found := _QUANTITY.search(text)):
        return None
    low, high = _ends(found)
    low = -low if found["minus"] else low
    return parse_number((low + high) / 2 if found["high"] else low)


def _plainly(spelling: str) -> str:
    """Half-width, in lower case, without thousands separators, footnotes or a spreadsheet's errors."""
    text = unicodedata.normalize("NFKC", spelling).lower().strip()
    text = _THOUSANDS_SEPARATOR.sub("", _CELL_ERROR.sub("", text))
    text = re.sub(
        "[〇一二三四五六七八九]+(?=[億万千百円])", lambda run: run[0].translate(_KANJI_DIGITS), text
    )
    return text.lstrip("※").partition("※")[0]


@lru_cache(maxsize=4096)
def _parse_text(spelling: str) -> float | None:
    text = _plainly(spelling)
    if re.fullmatch(r"-[0-9.]+", text):  # a database's mark for "no value"
        return None
    prices = [match for match in _PRICE.finditer(text) if 0 < _midpoint(match) < _LARGEST_BUDGET]
    if not prices:
        return None
    ranked = zip(map(_precedence, _labels(text, prices)), prices, strict=True)
    price = min(ranked, key=lambda pair: (pair[0], not _is_money(text, pair[1])))[1]
    party = _PARTY_BEFORE.search(text[: price.start()]) or _PARTY_AFTER.match(text, price.end())
    return _midpoint(price) / (int(party[party.lastindex or 0]) if party else 1)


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
    return sum(_ends(price)) / 2


def _ends(amounts: re.Match[str]) -> tuple[float, float]:
    low = _amount(amounts["low"])
    if not amounts["high"]:
        return low, low
    high = _amount(amounts["high"])
    # In 1~2万円, 3~4,000円 and 1~1万5000円, the low end leaves out the places that both have.
    if amounts["low"][-1] not in _UNITS and low * _SHORTENED_BY <= high:
        units = [_UNITS[unit] for unit in amounts["high"] if unit in _UNITS]
        scales = [*units, *(10**zeros for zeros in (3, 2) if high % 10**zeros == 0 and low < _SHORT_LOW_END)]
        low *= next((scale for scale in scales if low * scale <= high), 1)
    return low, high


def _amount(text: str) -> float:
    """億 and 万 multiply all that stands since the last of them: 1億2千500万 is 1億 + (2000 + 500)万."""
    total = group = 0.0
    for count, unit in re.findall(rf"({_NUMBER})?([億万千百k]|$)", text):
        if unit in ("億", "万"):
            total += (group + float(count or 0) if group or count else 1) * _UNITS[unit]
            group = 0
        else:
            group += float(count or 1) * _UNITS[unit] if unit else float(count or 0)
    return total + group
