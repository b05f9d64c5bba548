"""The two passes over an input that come before its first write: checking it, and typing its values."""

import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from cluster_label.engine.field_types import FieldTypes
from cluster_label.engine.manifest import checked_id
from cluster_label.engine.spool import Entry, Spool
from cluster_label.engine.survey import Survey
from cluster_label.errors import InputError
from cluster_label.files import Record

Report = Callable[[str], None] | None


@contextlib.contextmanager
def checked_spool(records: Iterable[Record], survey: Survey, report: Report) -> Iterator[Spool]:
    def entry(record: Record) -> Entry:
        try:
            survey.see(record.fields, has_cells=record.has_cells)
            return checked_id(record.id), record.fields
        except InputError as error:
            raise InputError(f"{record.origin}: {error}") from None

    with Spool() as spool:
        spool.fill(map(entry, records))
        if report:
            for note in survey.notes():
                report(note)
        yield spool


@contextlib.contextmanager
def typed_spool(records: Spool, survey: Survey, types: FieldTypes) -> Iterator[Spool]:
    def typed(id: str, fields: dict[str, Any]) -> Entry:
        try:
            return id, survey.typed(fields, types)
        except InputError as error:
            raise InputError(f"The record {id!r}: {error}") from None

    if not survey.changes_anything(types):
        yield records
        return
    with Spool() as spool:
        yield spool.fill(typed(*entry) for entry in records)
