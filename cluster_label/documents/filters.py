"""Filters as users type them: FIELD=VALUE, and FIELD=A..B on numbers and dates."""

import re
from dataclasses import dataclass
from typing import Any, NamedTuple

from cluster_label.engine.field_types import STORED
from cluster_label.errors import InputError
from cluster_label.files import as_number, date_span

NUMBER, DATE, BOOLEAN, KEYWORD = "number", "date", "boolean", "keyword"
_RANGE = re.compile(r"(?P<low>.*?)[.．]{2}(?P<excluded>[<＜])?(?P<high>.*)", re.DOTALL)


class Field(NamedTuple):
    """A field that can be counted, sorted and ranged."""

    path: str  # its name in the engine
    kind: str
    is_nested: bool = False  # inside a nested field, where only filters reach it

    @classmethod
    def of(cls, type: str, path: str) -> "Field | None":
        """From its type in an index of ours. None for one that is only stored."""
        return None if type == STORED else cls(path, NUMBER if type in ("long", "double") else type)


@dataclass(frozen=True)
class Range:
    """Numbers or dates from `low` to `high`, both included. None leaves an end open.

    A date stands for its whole period: Range("2024-04", "2025") ends with the last moment of 2025.
    """

    low: Any = None
    high: Any = None
    high_excluded: bool = False

    @property
    def has_ordered_ends(self) -> bool:
        """Whether an end is a number or a date, so that a range must have been meant."""
        ends = (end for end in (self.low, self.high) if end is not None)
        return any(as_number(end) is not None or date_span(end) for end in ends)

    def __str__(self) -> str:
        low, high = ("" if end is None else end for end in (self.low, self.high))
        return f"{low}..{'<' * self.high_excluded}{high}"


def split_filter(text: str) -> tuple[str, str]:
    field, *value = re.split("[=＝]", text, maxsplit=1)
    if not (field.strip() and value):
        raise InputError(f"A filter is FIELD=VALUE or FIELD=A..B, not {text!r:.100}.")
    return field.strip(), value[0]


def as_range(value: Any) -> Range | None:
    """Reads A..B, A.., ..B and A..<B. None for a plain value."""
    if isinstance(value, Range):
        return value
    if isinstance(value, str) and (match := _RANGE.fullmatch(value)):
        return Range(match["low"].strip() or None, match["high"].strip() or None, bool(match["excluded"]))
    return None


def range_query(name: str, field: Field, value: Any) -> dict[str, Any] | None:
    """None unless `value` is a range of numbers, or a range or period of dates, as the field is."""
    wanted = as_range(value)
    if field.kind == NUMBER and wanted:
        return {"range": {field.path: number_bounds(name, wanted)}}
    if field.kind == DATE and (wanted or date_span(value)):
        bounds = date_bounds(name, wanted or Range(value, value))
        return {"range": {field.path: {**bounds, "format": "strict_date_optional_time"}}}
    return None


def number_bounds(field: str, wanted: Range) -> dict[str, Any]:
    """The body of a range query."""
    bounds = {}
    for name, end in (("gte", wanted.low), ("lt" if wanted.high_excluded else "lte", wanted.high)):
        if end is not None:
            if (number := as_number(end)) is None:
                raise InputError(f"The field {field!r} holds numbers, and {end!r:.100} is not one.")
            bounds[name] = number
    if len(bounds) == 2 and bounds["gte"] > bounds.get("lte", bounds.get("lt", 0)):
        raise _backwards(field, wanted)
    return bounds


def date_bounds(field: str, wanted: Range) -> dict[str, Any]:
    """The body of a range query."""
    bounds = {}
    if wanted.low is not None:
        bounds["gte"] = _period(field, wanted.low)[0]
    if wanted.high is not None:
        first, after = _period(field, wanted.high)
        bounds["lt"] = first if wanted.high_excluded else after
    if len(bounds) == 2 and bounds["gte"] >= bounds["lt"]:
        raise _backwards(field, wanted)
    return bounds


def _period(field: str, end: Any) -> tuple[str, str]:
    if (period := date_span(end)) is None:
        raise InputError(
            f"The field {field!r} holds dates, and {end!r:.100} is not one. "
            "Write 2024, 2024-04 or 2024-04-01."
        )
    return period


def _backwards(field: str, wanted: Range) -> InputError:
    return InputError(f"The range {wanted} of {field!r} ends before it begins.")
