"""Ids for rows that have none."""

import hashlib
import json
import unicodedata
from collections.abc import Iterable, Mapping
from typing import Any

from cluster_label.files import values


def content_id(content: Mapping[str, Any]) -> str:
    """The same for the same values in the same fields, whatever the format and the order of the columns."""
    return digest(f"{name}\1{text}" for name, value in content.items() if (text := spelling(value)))


def numbered_id(id: str, copy: int) -> str:
    """Identical rows are all kept: ID, ID-2, ID-3. Being identical, their order does not matter."""
    return id if copy == 1 else f"{id}-{copy}"


def digest(spellings: Iterable[str]) -> str:
    joined = "\0".join(sorted(unicodedata.normalize("NFC", text) for text in spellings))
    return hashlib.blake2b(joined.encode(), digest_size=8).hexdigest()


def spelling(value: Any) -> str:
    if value and isinstance(value, dict | list):
        return json.dumps(value, sort_keys=True, ensure_ascii=False)
    return "" if value == {} else values.text(value)
