"""What is wrong with an input of items as a whole, which no single row shows."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from cluster_label.engine.follower import chunks
from cluster_label.engine.live import LiveIndex
from cluster_label.errors import InputError
from cluster_label.files import Record
from cluster_label.files.table import listed
from cluster_label.ranking.schema import Schema
from cluster_label.text import fold_name

IDS_AT_ONCE = 1_000


class Inspection:
    """Watches records on their way to the index. `required` are fields that some record must have."""

    def __init__(self, schema: Schema, required: Collection[str]) -> None:
        self._schema, self._required = schema, required
        self._unread: Counter[str] = Counter()
        self._first_unread: dict[str, object] = {}

    def watched(self, records: Iterable[Record]) -> Iterator[Record]:
        columns: dict[str, None] = {}
        filled: set[str] = set()
        for record in records:
            columns.update(dict.fromkeys(record.columns))
            filled.update(
                field for field in (*self._schema.categories, *self._schema.texts) if record.fields.get(field)
            )
            for attribute in self._schema.number_attributes:
                given = record.fields.get(attribute.name)
                if attribute.parse(given) is not None:
                    filled.add(attribute.name)
                elif any(map(str.isdigit, str(given))):
                    self._unread[attribute.name] += 1
                    self._first_unread.setdefault(attribute.name, given)
            yield record
        for field in self._required:
            if field not in filled:
                what = "number" if field in self._schema.numbers else "value"
                raise InputError(
                    f"No record has a {what} in the field {field!r}. The columns are {listed(columns)}."
                )

    def notes(self) -> list[str]:
        return [
            f"{count:,} value(s) of {field} cannot be read and count as unknown, "
            f"such as {self._first_unread[field]!r:.60}."
            for field, count in self._unread.items()
        ]


def in_their_own_areas(records: Iterable[Record], index: LiveIndex) -> Iterator[Record]:
    """Ids that only count rows repeat between areas' files, and must not overwrite."""
    for some in chunks(records, IDS_AT_ONCE):
        held = index.get_many([record.id for record in some])
        for record in some:
            area = str(held.get(record.id, {}).get("area") or record.fields["area"])
            if fold_name(area) != fold_name(record.fields["area"]):
                raise InputError(
                    f"{record.origin}: the id {record.id!r} belongs to one in {area}. "
                    "Give this one another id, or delete that one first."
                )
            yield record
