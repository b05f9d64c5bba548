"""The analysis of recent hits that have none stored. A next page, a new order or a drill-down has the same
hits again, and analysis is most of their cost. It is kept by the text's digest, so it cannot go stale."""

import hashlib
import threading
from collections.abc import Sequence

from cachetools import LRUCache

from cluster_label.text import Analyzer
from cluster_label.text.mentions import Mentions

MOST_BYTES = 32 << 20  # about 20,000 hits
_BYTES_OF_AN_ENTRY = 400

_recent: LRUCache[tuple[Analyzer, bytes], Mentions] = LRUCache(
    MOST_BYTES, getsizeof=lambda found: found.nbytes + _BYTES_OF_AN_ENTRY
)
_lock = threading.Lock()


def mentions_of(analyzer: Analyzer, texts: Sequence[tuple[str, str]]) -> list[Mentions]:
    """For each title and body."""
    keys = [(analyzer, _digest(*text)) for text in texts]
    with _lock:
        known = {key: _recent[key] for key in keys if key in _recent}
    if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in known}:
        found = analyzer.mentions(analyzer.split(new.values()))
        analysed = {key: its.copy() for key, its in zip(new, found, strict=True)}  # not views of all
        known |= analysed
        with _lock:
            _recent.update(analysed)
    return [known[key] for key in keys]


def _digest(title: str, body: str) -> bytes:
    return hashlib.blake2b(f"{len(title)} {title}{body}".encode("utf-16", "surrogatepass")).digest()
