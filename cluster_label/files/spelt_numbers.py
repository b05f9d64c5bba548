"""Numbers and truth values as people spell them."""

import math
import re
import unicodedata
from decimal import Decimal
from typing import Any

_EXACT_DIGITS = 15  # A longer run of digits is a card or serial number, and a double would round it.
_LONG = 2**63
_LONGEST_SPELLING = 40
_MYRIADS = {"兆": 10**12, "億": 10**8, "万": 10**4, "千": 10**3}
# "-¥1,200", "▲30円", "$ 5", "12%": a sign, one unit before or after, and the amount.
_AMOUNT = re.compile(
    r"(?P<sign>[-−▲△]?) ?(?:[¥\\$€£] ?(?P<late_sign>[-−]?))?"
    r"(?P<amount>[\d.,][\d.,eE+\-兆億万千 ]*?) ?[円€%]?",
    re.ASCII,
)
# No leading zero: 0600001 is a code. An exponent needs a point or a sign: 12E3 is a code too.
_DIGITS = re.compile(
    r"(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?: \d{3})+)(?:\.\d+)?|\.\d+"
    r"|\d(?:\.\d+[eE][+-]?|[eE][+-])\d{1,3}"
)
_IN_MYRIADS = re.compile(r"(?:([\d.,]+千?)兆)?(?:([\d.,]+千?)億)?(?:([\d.,]+千?)万)?(?:([\d.]+)千)?([\d,]+)?")
_COMMA_FOR_POINT = str.maketrans(",.", ".,")
_TRUTHS = {"true": True, "false": False, "yes": True, "no": False, "はい": True, "いいえ": False}


def as_number(value: Any, *, decimal_comma: bool = False) -> int | float | None:
    """1,200, １２００, ¥1,200, 1,200円, ▲30, 12% (as 12) or 1万2000. None for all else, and for codes."""
    if not isinstance(value, str):
        return value if type(value) in (int, float) and math.isfinite(value) else None
    if len(value) > _LONGEST_SPELLING:
        return None
    spelling = unicodedata.normalize("NFKC", value).strip()
    if re.fullmatch(r"\+\d{1,6}(?:[.,]\d+)*%?", spelling):  # With more digits it is a telephone number.
        spelling = spelling[1:]
    if not (found := _AMOUNT.fullmatch(spelling)):
        return None
    amount = _amount(found["amount"].translate(_COMMA_FOR_POINT) if decimal_comma else found["amount"])
    if amount is None:
        return None
    if found["sign"] or found["late_sign"]:
        amount = -amount
    if amount == amount.to_integral_value() and abs(amount) < _LONG:
        return int(amount)
    return float(amount) if math.isfinite(amount) else None


def _amount(spelling: str) -> Decimal | None:
    if _DIGITS.fullmatch(spelling):
        is_code = spelling.isdigit() and len(spelling) > _EXACT_DIGITS
        return None if is_code else Decimal(re.sub("[, ]", "", spelling))
    if not any(unit in spelling for unit in _MYRIADS) or not (found := _IN_MYRIADS.fullmatch(spelling)):
        return None
    total = Decimal(0)
    for part, unit in zip(found.groups(), (*_MYRIADS.values(), 1), strict=True):
        if part:
            if (amount := _amount(part.lstrip("0") if part.isdigit() and int(part) else part)) is None:
                return None
            total += amount * unit
    return total


def as_boolean(value: Any) -> bool | None:
    """TRUE, false, yes, no, はい or いいえ. None for all else."""
    if not isinstance(value, str):
        return value if isinstance(value, bool) else None
    if len(value) > _LONGEST_SPELLING:
        return None
    return _TRUTHS.get(unicodedata.normalize("NFKC", value).strip().lower())
