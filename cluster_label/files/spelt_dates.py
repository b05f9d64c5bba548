"""Dates as people spell them, to ISO 8601. A general date parser would guess, and knows no Japanese eras."""

import re
import unicodedata
from datetime import date, datetime, timedelta
from typing import Any, Literal

Order = Literal["day first", "month first"]

_LONGEST_SPELLING = 60
_YEAR_BEFORE_ERA = {"明治": 1867, "大正": 1911, "昭和": 1925, "平成": 1988, "令和": 2018}
_YEAR_BEFORE_ERA |= dict(zip("mtshr", list(_YEAR_BEFORE_ERA.values()), strict=True))
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_EXCEL_DAY_ZERO = datetime(1899, 12, 30)
_CENTURY_PIVOT = 30  # As in Excel, 29 is 2029 and 30 is 1930.

_YEAR = rf"(?:(?P<era>{'|'.join(_YEAR_BEFORE_ERA)})\.? ?(?P<era_year>\d\d?|元)|(?P<year>[12]\d\d\d))"
_NAMED_MONTH = (
    r"(?P<month>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_DAYS = [
    re.compile(pattern + r"(?!\d)(?: ?\(\w{1,3}\)| ?.曜日)?(?P<time>.*)")
    for pattern in (
        rf"{_YEAR}(?P<mark>[-/.])(?P<month>\d\d?)(?P=mark)(?P<day>\d\d?)",
        rf"{_YEAR} ?年 ?(?P<month>\d\d?) ?月 ?(?P<day>\d\d?) ?日",
        rf"{_WEEKDAY}{_NAMED_MONTH} {_DAY},? {_YEAR}",
        rf"{_WEEKDAY}{_DAY}[ -]{_NAMED_MONTH},?[ -](?:{_YEAR}|(?P<short_year>\d\d))",
        rf"(?P<first>\d\d?)(?P<mark>[-/.])(?P<second>\d\d?)(?P=mark){_YEAR}",
    )
]
# Not 2024.9, which is a number.
_WHOLE_MONTHS = [
    re.compile(rf"{_YEAR}(?:[-/]| ?年 ?)(?P<month>\d\d?) ?月?"),
    re.compile(rf"{_NAMED_MONTH},? {_YEAR}"),
]
_WHOLE_YEAR = re.compile(rf"{_YEAR}年?")
_TIME = re.compile(
    r"[t, ]*(?P<half>午前|午後)? ?(?P<hour>\d\d?)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<fraction>\d{1,9}))?)?"
    r"|時(?:(?P<kanji_minute>\d\d?)分(?:(?P<kanji_second>\d\d?)秒)?)?)"
    r" ?(?P<late_half>am|pm|午前|午後)?"
    r" ?(?P<zone>z|utc|gmt|jst|(?:gmt|utc)?(?P<zone_hours>[+-]\d\d?):?(?P<zone_minutes>\d\d)?)?"
)


def as_date(value: Any, *, order: Order | None = None) -> str | None:
    """2024/9/5, 令和6年9月5日, R6.9.5 or Sep 5, 2024 as "2024-09-05", or with its time "2024-09-05T10:00:00".

    A month such as 2024年9月 is its first day. None for all else, and for 3/4/2024 without an `order`.
    """
    span = _span(_plain(value), order)
    return span[0].isoformat() if span else None


def date_span(value: Any) -> tuple[str, str] | None:
    """Where a year, month, day or time begins, and where the next does: 2024/9 ends before "2024-10-01"."""
    spelling = _plain(str(value) if type(value) is int else value)
    if found := _WHOLE_YEAR.fullmatch(spelling):
        year = _year(found.groupdict())
        return date(year, 1, 1).isoformat(), date(year + 1, 1, 1).isoformat()
    span = _span(spelling, None)
    return (span[0].isoformat(), span[1].isoformat()) if span else None


def date_in_digits(spelling: str) -> str | None:
    """20240905, or a day from 1954 to 2064 as Excel counts it. Only a column's name shows them as dates."""
    if found := re.fullmatch(r"([12]\d\d\d)(\d\d)(\d\d)", spelling.strip()):
        return as_date("-".join(found.groups()))
    if not re.fullmatch(r"[2-5]\d{4}(\.\d+)?", spelling.strip()):
        return None
    moment = _EXCEL_DAY_ZERO + timedelta(seconds=round(timedelta(days=float(spelling)).total_seconds()))
    return moment.isoformat().removesuffix("T00:00:00")


def _plain(value: Any) -> str:
    if isinstance(value, date):
        value = value.isoformat()
    if not isinstance(value, str) or len(value) > _LONGEST_SPELLING:
        return ""
    # The space parts 5日 from the 10時 that may follow it.
    return re.sub(r"(?<=日)(?=\d)", " ", " ".join(unicodedata.normalize("NFKC", value).lower().split()))


def _span(spelling: str, order: Order | None) -> tuple[date, date] | None:
    try:
        for pattern in _DAYS:
            if found := pattern.fullmatch(spelling):
                day = _day(found.groupdict(), order)
                return _moment(day, found["time"]) if found["time"] else (day, day + timedelta(days=1))
        for pattern in _WHOLE_MONTHS:
            if found := pattern.fullmatch(spelling):
                first = _day(found.groupdict() | {"day": "1"}, order)
                return first, (first + timedelta(days=31)).replace(day=1)
    except ValueError:  # No such day or time.
        pass
    return None


def _year(parts: dict[str, Any]) -> int:
    if parts["era"]:
        return _YEAR_BEFORE_ERA[parts["era"]] + int(parts["era_year"].replace("元", "1"))
    if parts["year"]:
        return int(parts["year"])
    year = int(parts["short_year"])
    return year + (2000 if year < _CENTURY_PIVOT else 1900)


def _day(parts: dict[str, Any], order: Order | None) -> date:
    if "first" not in parts:
        month = parts["month"]
        number = int(month) if month.isdigit() else _MONTHS.index(month[:3]) + 1
        return date(_year(parts), number, int(parts["day"]))
    first, second = int(parts["first"]), int(parts["second"])
    if order is None and first != second and max(first, second) <= len(_MONTHS):
        raise ValueError("either may be the month")
    is_day_first = order == "day first" if order else first > second
    return date(_year(parts), second, first) if is_day_first else date(_year(parts), first, second)


def _moment(day: date, spelling: str) -> tuple[datetime, datetime]:
    if not (time := _TIME.fullmatch(spelling)):
        raise ValueError("not a time")
    hour = int(time["hour"])
    if half := time["half"] or time["late_half"]:
        hour = hour % 12 + (12 if half in ("pm", "午後") else 0)
    minute, second = time["minute"] or time["kanji_minute"], time["second"] or time["kanji_second"]
    if time["zone_hours"]:
        zone = f"{time['zone_hours'][0]}{time['zone_hours'][1:]:0>2}:{time['zone_minutes'] or '00'}"
    else:
        zone = {None: "", "jst": "+09:00"}.get(time["zone"], "+00:00")
    start = datetime.fromisoformat(
        f"{day}T{hour:02}:{minute or 0:0>2}:{second or 0:0>2}.{time['fraction'] or 0}{zone}"
    )
    unit = "milliseconds" if time["fraction"] else "seconds" if second else "minutes" if minute else "hours"
    return start, start + timedelta(**{unit: 1})
