"""Single values: made safe for JSON and the engines, and turned into what a role holds."""

import datetime
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal
from numbers import Real
from typing import Any

from cluster_label.files import limits
from cluster_label.files.table import BadRow, shown, unused_name

_LONG = 2**63
_SURROGATE = re.compile(r"[\ud800-\udfff]")
_LIST_SEPARATOR = re.compile(r"[;；,，、|｜/／\n]")
_UNKNOWN = {"", "-", "ー", "―", "—", "?", "n/a", "#n/a", "na", "nan", "null", "none", "不明", "なし"}
_UNKNOWN |= {"‐", "−", "–", "--", "...", "未定", "無回答", "unknown"}
_FORMULA_ERRORS = {"#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
_UNKNOWN |= _FORMULA_ERRORS
_LONGEST_UNKNOWN = max(map(len, _UNKNOWN))


def is_unknown(value: Any) -> bool:
    """Whether it is blank, or one of the marks that people put in a cell for "no value"."""
    if not isinstance(value, str):
        return value is None
    spelling = value.strip()
    return len(spelling) <= _LONGEST_UNKNOWN and unicodedata.normalize("NFKC", spelling).lower() in _UNKNOWN


def is_clean(values: Iterable[Any], depth: int = 1) -> bool:
    """Whether `clean` would leave these values from a strict JSON parser alone. Far quicker than it."""
    for value in values:
        kind = type(value)
        if kind is str:
            continue
        if kind is list or kind is dict:
            if depth >= limits.NESTING or not is_clean(value if kind is list else value.values(), depth + 1):
                return False
        elif value is not None and not -_LONG < value < _LONG:
            return False
    return True


def clean(value: Any, depth: int = 0) -> Any:
    """`value` as plain JSON. Lone surrogates become U+FFFD, NaN null, and integers past 64 bits text."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if value is None or isinstance(value, bool):
        return value
    if isinstance(value, int):
        return int(value) if -_LONG <= value < _LONG else str(Decimal(value))
    if isinstance(value, Mapping | list | tuple | set | frozenset):
        return _clean_container(value, depth + 1)
    if hasattr(value, "tolist") and not isinstance(value, float):  # NumPy's arrays and scalars.
        return clean(value.tolist(), depth)
    if isinstance(value, Real | Decimal):
        return float(value) if math.isfinite(value) else None
    if isinstance(value, bytes):
        raise BadRow("it holds bytes; decode them first")
    if type(value).__name__ in ("NAType", "NaTType"):  # Missing values of pandas.
        return None
    return value.isoformat() if isinstance(value, datetime.date | datetime.time) else clean(str(value))


def _clean_container(container: Any, depth: int) -> Any:
    if depth > limits.NESTING:
        raise BadRow(limits.TOO_DEEP)
    if isinstance(container, Mapping):
        cleaned: dict[str, Any] = {}
        for key, value in container.items():
            cleaned[unused_name(clean(str(key)), cleaned)] = clean(value, depth)
        return cleaned
    items = [clean(item, depth) for item in container]
    return sorted(items, key=str) if isinstance(container, set | frozenset) else items


def size(value: Any) -> int:
    """About how many characters a clean value takes in a file."""
    if isinstance(value, dict):
        return sum(len(key) + size(item) for key, item in value.items())
    if isinstance(value, list):
        return sum(size(item) + 1 for item in value)
    return len(value) if isinstance(value, str) else 1


def text(value: Any) -> str:
    """Text, a number, or a list of paragraphs."""
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list):
        return "\n".join(filter(None, map(text, value)))
    if isinstance(value, dict):
        raise BadRow("is an object, not text")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def label(value: Any) -> str:
    """A short text that must equal itself however it was typed: on one line, with composed accents."""
    return unicodedata.normalize("NFC", re.sub(r"[^\S\u3000]+", " ", text(value)))


def labels(value: Any) -> list[str]:
    """A list, or one cell that lists several: "和食;寿司", or "['和食', '寿司']" as pandas saves it."""
    if not isinstance(value, list):
        value = text(value)
        quoted = re.fullmatch(r"""\[\s*(?:['"](.*)['"])?\s*\]""", value)
        value = re.split(r"""['"], ?['"]""", quoted[1] or "") if quoted else _LIST_SEPARATOR.split(value)
    return list(dict.fromkeys(filter(None, map(label, value))))


def identifier(value: Any) -> str:
    if isinstance(value, str):
        value = value.strip()
        if value.startswith('="') and value.endswith('"'):  # How exports keep Excel from dropping zeros.
            value = value[2:-1]
    elif isinstance(value, list | dict | bool):
        raise BadRow(f"is {shown(value)}, not text or a number")
    else:
        value = text(value)
    if len(value) * 4 > limits.ID_BYTES and len(value.encode()) > limits.ID_BYTES:
        raise BadRow(f"is longer than the limit of {limits.ID_BYTES} bytes")
    return str(value)


def identifiers(value: Any) -> list[str]:
    items = value if isinstance(value, list) else labels(value)
    return list(filter(None, map(identifier, items)))


def as_spelt(value: Any) -> Any:
    return value if type(value) in (int, float) else text(value)


def number(value: Any) -> float | None:
    """A number below a thousand, so that a comma can only be a decimal comma. None if unknown."""
    spelling = unicodedata.normalize("NFKC", text(value)).lower()
    if is_unknown(spelling) and spelling not in _FORMULA_ERRORS:
        return None
    try:
        result = float(spelling.replace(",", ".").replace("−", "-").removesuffix("°"))
    except ValueError:
        result = math.nan
    if not math.isfinite(result):
        raise BadRow(f'is "{shown(value)}", not a decimal number')
    return result
