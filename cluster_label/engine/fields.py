"""Filters on users' own fields.

Every value becomes one "path=value" keyword in a single field. So no mix of types, odd name or number
of fields can clash with a mapping, and a filter typed as text finds 2020 as well as "2020".
"""

import hashlib
import unicodedata
from collections.abc import Iterator, Mapping
from typing import Any

TERMS_FIELD = "cluster_label.fields"
MAX_TERM_LENGTH = 200


def field_terms(fields: Mapping[str, Any]) -> list[str]:
    """The keywords to store in `cluster_label.fields`: one for each list item and nested value."""
    return list(dict.fromkeys(term for name, value in fields.items() for term in _terms(str(name), value)))


def field_filter(field: str, value: Any) -> dict[str, Any]:
    """The query for records whose `field` (a.b if nested) has `value`, or any of a list of values."""
    if field == "id":
        values = value if isinstance(value, list | tuple) else [value]
        return {"ids": {"values": [str(item) for item in values]}}
    terms = list(_terms(field, value))
    return {"term": {TERMS_FIELD: terms[0]}} if len(terms) == 1 else {"terms": {TERMS_FIELD: terms}}


def _terms(path: str, value: Any) -> Iterator[str]:
    if isinstance(value, Mapping):
        for name, inner in value.items():
            yield from _terms(f"{path}.{name}", inner)
    elif isinstance(value, list | tuple):
        for item in value:
            yield from _terms(path, item)
    elif value is not None:
        yield _term(path, str(value))
        if isinstance(value, float) and value.is_integer():
            yield _term(path, str(int(value)))


def _term(path: str, text: str) -> str:
    text = _normalise(text)
    if text.lower() in ("true", "false"):  # JSON, Python and spreadsheets each spell these differently
        text = text.lower()
    escaped_path = _normalise(path).replace("\\", "\\\\").replace("=", "\\=")
    term = f"{escaped_path}={text}"
    if len(term) <= MAX_TERM_LENGTH:
        return term
    return hashlib.blake2b(term.encode(errors="surrogatepass"), digest_size=16).hexdigest()


def _normalise(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip()
