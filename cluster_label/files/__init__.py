"""Users' files to records."""

import gzip
from collections.abc import Iterator, Mapping
from pathlib import Path

import orjson

from cluster_label.files.options import ReadOptions, Record, Source

__all__ = ["ReadOptions", "Record", "Source", "read_documents", "read_restaurants"]


def _read(source: Source, defaults: dict[str, str]) -> Iterator[Record]:
    for number, item in enumerate([source] if isinstance(source, str | Path) else source, 1):
        if isinstance(item, Mapping):
            rows = [(f"record {number}", dict(item))]
        else:
            with (gzip.open if str(item).endswith(".gz") else open)(item, "rb") as lines:
                rows = [(f"{item}, line {n}", orjson.loads(line)) for n, line in enumerate(lines, 1)]
        for origin, row in rows:
            fields = defaults | row
            yield Record(str(fields.pop("id")), fields, origin, row)


def read_documents(source: Source, options: ReadOptions = ReadOptions()) -> Iterator[Record]:  # noqa: B008
    """Documents from JSON Lines or memory."""
    return _read(source, {"title": "", "body": ""})


def read_restaurants(source: Source, options: ReadOptions = ReadOptions()) -> Iterator[Record]:  # noqa: B008
    """Restaurants from JSON Lines or memory."""
    return _read(source, {})
