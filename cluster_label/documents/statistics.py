"""How common and how topical each feature is in a whole index.

Features share a fixed number of counters, so the table's size does not grow with the index.
"""

import base64
import zlib
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from cluster_label.text import mentions
from cluster_label.text.mentions import Integers, Mentions

COUNTERS = 2**18


def counters_of(documents: list[Mentions]) -> Integers:
    """The counters to which these documents' mentions add one, as places in the flattened table."""
    keys = mentions.keys(np.concatenate(documents))
    rows = np.repeat(np.arange(len(documents)), [len(document) for document in documents])
    pairs, counts = np.unique(rows * COUNTERS + keys % COUNTERS, return_counts=True)
    return np.concatenate([pairs % COUNTERS, pairs[counts > 1] % COUNTERS + COUNTERS])


@dataclass
class CorpusStatistics:
    documents: int = 0
    table: Integers = field(default_factory=lambda: np.zeros(2 * COUNTERS, np.int64))

    def add(self, documents: int, counters: Integers) -> None:
        self.documents += documents
        np.add.at(self.table, counters, 1)

    def holders(self, keys: Integers) -> Integers:
        """How many documents have each feature."""
        return self.table[keys % COUNTERS]

    def repeaters(self, keys: Integers) -> Integers:
        """How many documents have each feature more than once."""
        return self.table[keys % COUNTERS + COUNTERS]

    def to_json(self) -> dict[str, Any]:
        packed = zlib.compress(self.table.astype("<i4").tobytes(), 3)
        return {"documents": self.documents, "table": base64.b64encode(packed).decode()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        table = np.frombuffer(zlib.decompress(base64.b64decode(stored["table"])), "<i4")
        return cls(stored["documents"], table.astype(np.int64))
