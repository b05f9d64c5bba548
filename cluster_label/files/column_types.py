"""The type of a column, from all its values.

Each way of reading stays a candidate until a value refutes it:

    3/4/2024    dates with the month first, or with the day first
    25/4/2024   the day comes first, so the value above is 3 April
    soon        text
"""

import re
import unicodedata
from collections.abc import Callable
from functools import partial
from typing import Any

from cluster_label.files.spelt_dates import as_date, date_in_digits
from cluster_label.files.spelt_numbers import as_boolean, as_number
from cluster_label.files.table import shown
from cluster_label.files.values import is_unknown

_with_decimal_comma = partial(as_number, decimal_comma=True)
_READINGS: dict[str, tuple[Callable[[Any], Any], ...]] = {
    "number": (as_number, _with_decimal_comma),
    "date": (partial(as_date, order="month first"), partial(as_date, order="day first")),
    "boolean": (as_boolean,),
}
_FAMILIES = {"long": "number", "double": "number", "date": "date", "boolean": "boolean"}
_EXPECTED = {"long": "a whole number", "double": "a number", "date": "a date", "boolean": "true or false"}
# Unlike 1,3, which in a survey is the choices 1 and 3.
_SURE_DECIMAL_COMMA = re.compile(r"[.€%-]|\b0,|,0|\d{3},|,\d{4}")
# 1000001 today, but 0600001 in the next file. A name ends with what it holds: 電話件数 is a count.
_CODE_NAME = re.compile(
    r"(番号|コード|〒|電話|(?<![a-z])(tel|fax|zip|isbn|(zip|post|bar)?code|(tele)?phone([ _]?number)?)"
    r"|(?-i:[a-z]Code))\d?\s*(\(.*\))?$",
    re.IGNORECASE,
)
# 受付日 and 年月日 hold dates. 平日, 祝日 and 定休日 may hold prices.
_DATE_NAME = re.compile(
    r"(日付|日時|[一-鿿][^\W\d平祝休曜土]日|(?<![a-z])date|(?-i:[a-z]Date))\s*(\(.*\))?$", re.I
)
_ROUND_THOUSANDS = re.compile(r"\.\d00\b")
_REMEMBERED = 1_000


class ColumnType:
    """`see` every value, then `read` each. Give the `kind` of a field that has one already.

    A column whose `name` promises codes, such as 郵便番号, holds no numbers. Under one that promises
    dates, 20240905 and Excel's day number 45540 are dates.
    """

    def __init__(self, kind: str | None = None, *, name: str = "") -> None:
        self._fixed = kind
        families = [_FAMILIES.get(kind)] if kind else list(_READINGS)
        name = unicodedata.normalize("NFKC", name)
        self._promises_dates = kind in (None, "date") and bool(_DATE_NAME.search(name))
        if not kind and _CODE_NAME.search(name):
            families.remove("number")
        self._readings = [(family, read) for family in families if family for read in _READINGS[family]]
        self._has_values = self._has_fractions = self._is_comma_sure = False
        self._ambiguous = ""
        self._seen: set[str] = set()

    def see(self, value: Any) -> bool:
        """Whether the column still has a type. With a given `kind`: whether this value can be of it."""
        if not self._readings:
            return False
        if is_unknown(value) or (isinstance(value, str) and value in self._seen):
            return True
        spelt = self._spelt_out(value)
        results = {reading: result for reading in self._readings if (result := reading[1](spelt)) is not None}
        if self._fixed and not results:
            return False  # `read` says why. One such value does not change how the others are read.
        self._has_values, self._readings = True, list(results)
        if len(set(results.values())) > 1 and (
            self._readings[0][0] == "date" or _ROUND_THOUSANDS.search(value)
        ):
            self._ambiguous = self._ambiguous or value
        if self._readings == [("number", _with_decimal_comma)] and "," in str(value):
            self._ambiguous = value
            self._is_comma_sure |= bool(_SURE_DECIMAL_COMMA.search(value))
        self._has_fractions |= any(isinstance(result, float) for result in list(results.values())[:1])
        if isinstance(value, str) and len(self._seen) < _REMEMBERED:
            self._seen.add(value)
        return bool(results)

    @property
    def kind(self) -> str | None:
        """ "long", "double", "date", "boolean", "keyword" for text, or None if all values were blank."""
        if self._fixed or not self._has_values:
            return self._fixed
        if not self._readings or self.doubt:
            return "keyword"
        family = self._readings[0][0]
        if family != "number":
            return family
        has_decimal_comma = self._readings[0][1] is not as_number
        return "double" if self._has_fractions or has_decimal_comma else "long"

    @property
    def doubt(self) -> str:
        """Why the values cannot be read, if none of them tells how. 1,200 raises no doubt: it is 1200."""
        families = [family for family, _ in self._readings]
        if self._ambiguous and families == ["date", "date"]:
            return _either_order(self._ambiguous)
        if self._ambiguous and families == ["number", "number"]:
            return (
                f'"{shown(self._ambiguous)}" may be thousands or a decimal; leave out the point or the zeros'
            )
        if (
            self._ambiguous
            and self._readings == [("number", _with_decimal_comma)]
            and not self._is_comma_sure
        ):
            return f'"{shown(self._ambiguous)}" may be a list or a decimal; write decimals with a point'
        return ""

    def read(self, value: Any) -> Any:
        """The value in the column's type, or None if it is blank. A ValueError says why it does not fit."""
        kind = self.kind
        if kind not in _EXPECTED:
            return value
        if is_unknown(value):
            return None
        value = self._spelt_out(value)
        family, read = self._readings[0]
        is_order_open = family == "date" and len(self._readings) > 1
        if family == "number" and self.doubt:
            if kind == "long" and "." in str(value):
                raise ValueError(self.doubt)
            read = as_number
        result = as_date(value) if is_order_open else read(value)
        if result is None and is_order_open and read(value):
            raise ValueError(_either_order(value))
        if kind == "long" and isinstance(result, float):
            result = int(result) if result.is_integer() and abs(result) < 2**63 else None
        if result is None:
            raise ValueError(f'"{shown(value)}" is not {_EXPECTED[kind]}')
        return result

    def _spelt_out(self, value: Any) -> Any:
        return (self._promises_dates and isinstance(value, str) and date_in_digits(value)) or value


def _either_order(value: str) -> str:
    return f'"{shown(value)}" may have the day or the month first; write the year first, as in 2024-09-05'
