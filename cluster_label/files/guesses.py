"""What a column's values tell of its role, where its name does not."""

import re
from statistics import median
from typing import Any

from cluster_label.files.people import are_people
from cluster_label.files.roles import Schema, name_key
from cluster_label.files.vocabulary import ADDRESS_NAMES, DESCRIPTIONS, PERSON_NAMES, SERIAL_NAMES

Sample = list[dict[str, Any]]

_LONGEST_CHOICE = 20
_LONGEST_USUAL_COMMENT = 500
_WORD = re.compile(r"[^\W\d_]")
_PREFECTURE = re.compile(r"\s*(?:〒?\s*\d{3}.?\d{4}\s*)?(東京都|北海道|京都府|大阪府|[一-鿿]{2,3}県)")
_CODE = re.compile(r"[\w.@-]*\d[\w.@-]*", re.ASCII)
_SERIAL = re.compile(r"\s*\d{0,4}(\.0?)?\s*")


def serial_columns(sample: Sample, columns: list[str]) -> set[str]:
    """Columns that count the rows, and so say nothing about them."""
    return {c for c in _numberings(columns) if all(_SERIAL.fullmatch(str(row.get(c, ""))) for row in sample)}


def _numberings(columns: list[str]) -> list[str]:
    return [column for column in columns if name_key(column) in SERIAL_NAMES.split()]


def guessed_columns(schema: Schema, sample: Sample, columns: list[str]) -> dict[str, str]:
    """Role to column: a "No." that is a real id, the only column of text, and no title of people's names."""
    if not schema.main:
        return {}
    found = {role.name: schema.candidates(role, columns) for role in schema.roles}
    guesses = {}
    if "title" in found and "title" not in schema.given and _names_writers(found, sample, columns):
        found["title"], guesses["title"] = [], ""
    if not any(found[role] for role in schema.needs[0]):
        taken = {column for named in found.values() for column in named}
        texts = {c: texts_of(sample, c) for c in columns if c not in taken and _is_text(sample, c)}
        if schema.main == "body" and len(columns) > 1:
            texts = {c: values for c, values in texts.items() if not holds_people(c, values)}
        if main := _only_free_text(texts):
            guesses[schema.main] = main
    if not found["id"]:
        serials = serial_columns(sample, columns)
        for column in _numberings(columns):
            codes = {str(row.get(column, "")) for row in sample}
            are_codes = all(re.fullmatch(r"[\w-]*\d", code, re.ASCII) for code in codes)
            if column not in serials and are_codes and len(codes) == len(sample):
                guesses.setdefault("id", column)
    return guesses


def address_column(schema: Schema, sample: Sample, columns: list[str]) -> str | None:
    """Where no column names the area: one of addresses that all begin with their prefecture."""
    area = next((role for role in schema.roles if role.name == "area"), None)
    if not area or "area" in schema.given or schema.candidates(area, columns):
        return None
    addresses = (column for column in columns if name_key(column) in ADDRESS_NAMES.split())
    return next((column for column in addresses if all(map(prefecture, texts_of(sample, column)))), None)


def prefecture(address: Any) -> str:
    found = _PREFECTURE.match(str(address))
    return found[1] if found else ""


def texts_of(sample: Sample, column: str) -> list[str]:
    return [str(row.get(column) or "").strip() for row in sample]


def holds_people(column: str, values: list[str]) -> bool:
    return name_key(column) in PERSON_NAMES.split() or are_people(values)


def _names_writers(found: dict[str, list[str]], sample: Sample, columns: list[str]) -> bool:
    """Whether `name` is who wrote the row. Beside a description or an article, it is the subject."""
    if [name_key(column) for column in found["title"]] != ["name"] or len(columns) == 1:
        return False
    is_described = any(name_key(column) in DESCRIPTIONS.split() for column in found["body"])
    is_article = any(median(map(len, texts_of(sample, c))) > _LONGEST_USUAL_COMMENT for c in found["body"])
    return not (is_described or is_article) and are_people(texts_of(sample, found["title"][0]))


def _is_text(sample: Sample, column: str) -> bool:
    """Whether most values have words. One "n/a" does not make text of a column of numbers."""
    present = [value for row in sample if (value := row.get(column)) is not None and str(value).strip()]
    return 2 * sum(map(has_words, present)) > len(present)


def _only_free_text(columns: dict[str, list[str]]) -> str | None:
    """The column with the longest text, if all the others are a survey's closed questions."""
    longest = max(columns, key=lambda name: max(map(len, columns[name])), default=None)
    if len(columns) == 1 or [name for name in columns if not _is_choice(columns[name])] == [longest]:
        return longest
    return None


def _is_choice(column: list[str]) -> bool:
    """A few short answers, given again and again."""
    answers = list(filter(None, column))
    return 2 * len(set(answers)) <= len(answers) and max(map(len, answers)) <= _LONGEST_CHOICE


def has_words(value: Any) -> bool:
    """Unlike a number, a code such as R_3kTq, or a date such as 2024年4月1日."""
    if not isinstance(value, str) or _CODE.fullmatch(value[:200]):
        return False
    return len(_WORD.findall(value[:200])) > sum(map(str.isdigit, value[:200]))
