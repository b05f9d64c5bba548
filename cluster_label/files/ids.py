"""Ids for rows that have none, and a small memory of the ids seen."""

import hashlib
import json
import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import Any

from cluster_label.files import values

_BUCKETS = 1 << 16


def content_id(content: Iterable[Any]) -> str:
    """The same for the same values, whatever the file's format and the order and names of its columns."""
    spellings = sorted(filter(None, map(_spelling, content)))
    return hashlib.blake2b(
        unicodedata.normalize("NFC", "\0".join(spellings)).encode(), digest_size=8
    ).hexdigest()


def _spelling(value: Any) -> str:
    if value and isinstance(value, dict | list):
        return json.dumps(value, sort_keys=True, ensure_ascii=False)
    return "" if value == {} else values.text(value)


class SeenIds:
    """16 bytes an id, a sixth of what a set of strings takes: a 64-bit hash, and where the id stood.

    Two of a million ids share a hash once in 37 million runs. The next run hashes differently.
    """

    def __init__(self) -> None:
        self._buckets = [b""] * _BUCKETS
        self._repeats: Counter[str] = Counter()

    def add(self, id: str, place: int) -> int | None:
        """Remembers a new id. For one seen before, returns that first place."""
        code = hash(id)
        key = code.to_bytes(8, signed=True)
        bucket = self._buckets[code % _BUCKETS]
        if (at := bucket.find(key)) >= 0:
            return int.from_bytes(bucket[at + 8 : at + 16])
        self._buckets[code % _BUCKETS] = bucket + key + place.to_bytes(8)
        return None

    def add_numbered(self, id: str, place: int) -> str:
        """Identical rows are all kept: ID, ID-2, ID-3. Being identical, their order does not matter."""
        unique = id
        while self.add(unique, place) is not None:
            self._repeats[id] += 1
            unique = f"{id}-{self._repeats[id] + 1}"
        return unique
