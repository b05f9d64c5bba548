"""The ids that format 1 gave to rows without one, so that appending such a row again adds nothing."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import Any

from cluster_label.files import values
from cluster_label.files.ids import digest, numbered_id, spelling
from cluster_label.files.options import Record
from cluster_label.files.spelt_dates import as_date
from cluster_label.files.spelt_numbers import as_boolean, as_number

Fetch = Callable[[list[str]], Mapping[str, Mapping[str, Any]]]
"""The stored fields of those of the ids that exist."""

_BATCH = 500


def _format_1_id(content: Mapping[str, Any]) -> str:
    joined = "\0".join(sorted(filter(None, map(spelling, content.values()))))
    return digest([joined])  # as one text, since format 1 sorted before it normalised


def with_former_ids(records: Iterable[Record], fetch: Fetch) -> Iterator[Record]:
    """The records, those that an index of format 1 already holds under the ids that they have there.

    Format 1 hashed the values without their names, so (5, 1) and (1, 5) were X and X-2 in one file, and
    both X in two. A row takes such an id only if the row stored there is the same, field by field.
    """
    unclaimed: dict[str, dict[str, Mapping[str, Any]]] = {}
    asked: set[str] = set()
    records = iter(records)
    while batch := list(islice(records, _BATCH)):
        stems = [None if record.content is None else _format_1_id(record.content) for record in batch]
        new = {stem for stem in stems if stem} - asked
        asked |= new
        unclaimed |= _stored_copies(new, fetch)
        for record, stem in zip(batch, stems, strict=True):
            copies = unclaimed.get(stem or "", {})
            if former := next((id for id, stored in copies.items() if _is_stored_as(record, stored)), None):
                del copies[former]
                if not copies:
                    del unclaimed[stem or ""]
            yield replace(record, id=former) if former else record


def _stored_copies(stems: set[str], fetch: Fetch) -> dict[str, dict[str, Mapping[str, Any]]]:
    """Asks for copies 1 to 3, then 4 to 15 and so on while any is found, since some may have been deleted."""
    copies: dict[str, dict[str, Mapping[str, Any]]] = {}
    first = 1
    while stems:
        wanted = {numbered_id(stem, copy): stem for stem in stems for copy in range(first, 4 * first)}
        ids, stored = list(wanted), dict[str, Mapping[str, Any]]()
        for start in range(0, len(ids), 3 * _BATCH):
            stored |= fetch(ids[start : start + 3 * _BATCH])
        for id in filter(stored.__contains__, ids):
            copies.setdefault(wanted[id], {})[id] = stored[id]
        stems = {wanted[id] for id in stored if id != wanted[id]}
        first *= 4
    return copies


def _is_stored_as(record: Record, stored: Mapping[str, Any]) -> bool:
    """The hashes agree, so the values do. Format 1 had people's names as titles, and no `url` for items."""

    def is_in_place(name: str, value: Any) -> bool:
        if name in stored:
            return _same(value, stored[name])
        return name == "url" or _same(value, stored.get("title")) or values.is_unknown(value)

    return all(is_in_place(name, value) for name, value in (record.content or {}).items() if spelling(value))


def _same(given: Any, stored: Any) -> bool:
    """The stored value may have been typed since: "1,200" is 1200."""
    if unicodedata.normalize("NFC", spelling(given)) == unicodedata.normalize("NFC", spelling(stored)):
        return True
    if stored is None:
        return values.is_unknown(given)
    dates = (as_date(given, order="day first"), as_date(given, order="month first"))
    return stored in (as_number(given), as_number(given, decimal_comma=True), as_boolean(given), *dates)
