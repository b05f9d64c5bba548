"""The one reader: every source goes through the same roles, checks and reports."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import Any, Generic, TypeVar

from cluster_label.errors import InputError
from cluster_label.files import values
from cluster_label.files.column_roles import ColumnRoles
from cluster_label.files.ids import content_id, numbered_id
from cluster_label.files.options import DEFAULTS, ReadOptions, Record, Source, TableRow
from cluster_label.files.roles import Role, Schema
from cluster_label.files.sources import IN_MEMORY, tables
from cluster_label.files.table import SAMPLE_ROWS, BadRow, Row, Table, listed, shown
from cluster_label.files.vocabulary import DOCUMENTS, ITEM_ROLES, RESTAURANT_ROLES, TABLE_ROLES

T = TypeVar("T")
_LINE_BITS = 40


def read_documents(source: Source, options: ReadOptions = DEFAULTS) -> Iterator[Record]:
    """Documents with `title`, `body`, `url` if there is one, and then their other fields.

    A row whose text is blank is kept, so that every row of a survey comes out again.
    """
    return _DocumentReader(DOCUMENTS, options, {"title": "", "body": ""}).read(source)


def read_restaurants(source: Source, options: ReadOptions = DEFAULTS) -> Iterator[Record]:
    """Restaurants with `name` and `area`, the other roles that have a value, then their other fields."""
    return read_items(source, options, restaurants=True)


def read_items(
    source: Source,
    options: ReadOptions = DEFAULTS,
    *,
    numbers: Iterable[str] = (),
    categories: Iterable[str] = (),
    texts: Iterable[str] = (),
    restaurants: bool = False,
) -> Iterator[Record]:
    """Things to rank, with `name` and `area`, and `lat` and `lon` if known.

    The named columns come out under those very names: `numbers` as spelt, `categories` as lists and `texts`
    as text. They may be missing. `restaurants` adds the roles of a restaurant.
    """
    by_name = {role.name: role for role in (RESTAURANT_ROLES if restaurants else ITEM_ROLES)}
    for names, convert in ((numbers, values.as_spelt), (categories, values.labels), (texts, values.text)):
        for name in names:
            by_name.setdefault(name, Role(name, convert, is_users=True))
    roles = tuple(by_name.values())
    if options.area is None:
        schema = Schema(roles, needs=(("name",), ("area",)), main="name")
        return _ItemReader(schema, options, {}).read(source)
    if not (area := values.label(values.clean(options.area))) or options.columns.get("area"):
        raise InputError("Give either the option `area`, with the name of an area, or a column for it.")
    schema = Schema(roles, needs=(("name",),), main="name", given={"area": ""})
    notes = (f"put all in the area {shown(area)}",)
    return _ItemReader(schema, options, {"name": "", "area": area}, notes).read(source)


def read_table(
    source: Source, *roles: str, optional: Iterable[str] = (), options: ReadOptions = DEFAULTS
) -> Iterator[TableRow]:
    """Rows with a value for each of `roles`, such as read_table(path, "intent", "id", "grade").

    `grade` is a float, `ids` a list of text, and any other role text. Ids may repeat.
    """
    known = tuple(TABLE_ROLES.get(name) or Role(name, values.text) for name in (*roles, *optional))
    return _TableReader(Schema(known, needs=tuple((name,) for name in roles)), options).read(source)


class _Reader(Generic[T]):
    def __init__(self, schema: Schema, options: ReadOptions, notes: tuple[str, ...] = ()) -> None:
        names = {role.name for role in schema.roles}
        given = {r if r in names else r.strip().lower(): column for r, column in options.columns.items()}
        self._schema = replace(schema, given={**given, **schema.given})
        self._options, self._notes = options, notes
        self._places: list[Callable[[int], str]] = []

    def _make(self, roles: ColumnRoles, row: dict[str, Any], line: int) -> T:
        raise NotImplementedError

    def read(self, source: Source) -> Iterator[T]:
        progress, count, share = self._options.progress, 0, 0.0
        for table in tables(source, self._schema, self._options):
            self._places.append(table.place)
            for item in self._read_table(table):
                yield item
                count += 1
                if progress and count % 64 == 0:
                    progress(share := min(max(share, table.share_read()), 1.0))
        if not count:
            raise InputError("The input holds no usable records. Check that it is the right file.")
        if progress:
            progress(1.0)

    def _read_table(self, table: Table) -> Iterator[T]:
        rows = table.rows
        leading = self._leading(table, rows)
        if not leading:
            return
        try:
            roles = ColumnRoles(
                self._schema, [row for _, row in leading if isinstance(row, dict)], table.has_cells
            )
        except BadRow as fault:
            raise InputError(f"{table.name}: {fault}.") from None
        reported = roles.choices()
        if table.name != IN_MEMORY or any(role != column for role, column in reported):
            self._report(f"{table.name}: {'; '.join((*roles.notes(), *self._notes, *table.notes))}.")
        for line, row in chain(leading, rows):
            try:
                if isinstance(row, str):
                    raise BadRow(row)
                item = self._make(roles, row, line)
            except BadRow as fault:
                self._reject(table.place(line), str(fault))
            else:
                yield item
        late = [f"{c} for {role}" for role, c in roles.choices() if role != c and (role, c) not in reported]
        if notes := [f"further down, also took {listed(late)}"] * bool(late) + table.late_notes():
            self._report(f"{table.name}: {'; '.join(notes)}.")

    def _leading(self, table: Table, rows: Iterator[Row]) -> list[Row]:
        """The first rows, from the first sound one on."""
        is_empty = True
        for line, row in rows:
            if isinstance(row, dict):
                return [(line, row), *islice(rows, SAMPLE_ROWS - 1)]
            self._reject(table.place(line), row)
            is_empty = False
        if is_empty and table.name != IN_MEMORY:
            if not self._options.skip_bad:
                raise InputError(
                    f"{table.name} holds no records. Check that it is the right file, saved in full."
                )
            self._report(f"Skipped {table.name}: it holds no records.")
        return []

    def _reject(self, place: str, fault: str) -> None:
        if not self._options.skip_bad:
            raise InputError(
                f"{place}: {fault}. Correct it, or leave it out with the option `skip_bad`."
            ) from None
        self._report(f"Skipped {place}: {fault}.")

    def _report(self, message: str) -> None:
        if self._options.report:
            self._options.report(message)

    def _check_needs(self, fields: dict[str, Any]) -> None:
        for (role,) in self._schema.needs:
            if fields.get(role, "") == "":
                raise BadRow(f"it has no {role}")


class _TableReader(_Reader[TableRow]):
    def _make(self, roles: ColumnRoles, row: dict[str, Any], line: int) -> TableRow:
        # A search without hits has an empty list of ids, which is a value.
        fields = roles.fields(row, {"ids": []} if ("ids",) in self._schema.needs else {})
        self._check_needs(fields)
        return TableRow(fields, self._places[-1](line))


class _RecordReader(_Reader[Record]):
    def __init__(
        self, schema: Schema, options: ReadOptions, defaults: dict[str, Any], notes: tuple[str, ...] = ()
    ) -> None:
        super().__init__(schema, options, notes)
        self._defaults = defaults
        self._first_places: dict[str, int] = {}
        self._copies: Counter[str] = Counter()

    def _check(self, fields: dict[str, Any]) -> None:
        raise NotImplementedError

    def _make(self, roles: ColumnRoles, row: dict[str, Any], line: int) -> Record:
        fields = roles.fields(row, self._defaults.copy())
        self._check(fields)
        place = len(self._places) << _LINE_BITS | line
        content = None
        if (id := fields.pop("id", None)) is None:
            content = {name: value for name, value in fields.items() if name not in roles.serials}
            id = stem = content_id(content)
            while id in self._first_places:
                self._copies[stem] += 1
                id = numbered_id(stem, self._copies[stem] + 1)
        elif id in self._first_places:
            table, first_line = divmod(self._first_places[id], 1 << _LINE_BITS)
            raise BadRow(
                f'the id "{shown(id)}" is a duplicate of {self._places[table - 1](first_line)} '
                '(the option `columns`, as id="" makes ids from the content instead)'
            )
        self._first_places[id] = place
        return Record(id, fields, self._places[-1](line), row, roles.has_cells, content)


class _DocumentReader(_RecordReader):
    _blanks = 0

    def read(self, source: Source) -> Iterator[Record]:
        yield from super().read(source)
        if self._blanks:
            self._report(f"Records without any text: {self._blanks:,}.")

    def _check(self, fields: dict[str, Any]) -> None:
        if not (fields["body"] or fields["title"]):
            self._blanks += 1


class _ItemReader(_RecordReader):
    def _check(self, fields: dict[str, Any]) -> None:
        self._check_needs(fields)
        if "lat" not in fields or "lon" not in fields:  # Half a position is none.
            fields.pop("lat", None)
            fields.pop("lon", None)
        elif abs(fields["lat"]) > 90 or abs(fields["lon"]) > 180:
            raise BadRow(
                f"latitude {fields['lat']} and longitude {fields['lon']} are no position in degrees; "
                "they may be swapped"
            )
