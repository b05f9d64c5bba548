"""A source as tables: which format each file has, and how much of the whole has been read."""

import io
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sized
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from cluster_label.errors import InputError
from cluster_label.files import limits, values
from cluster_label.files.delimited import delimited_table
from cluster_label.files.folders import DOCUMENT_SUFFIXES, HTML, MARKDOWN, document_table, files_in
from cluster_label.files.json_rows import LOOKS_LIKE_JSON, json_rows
from cluster_label.files.options import ReadOptions, Source, Upload
from cluster_label.files.roles import Schema
from cluster_label.files.sheets import sheet_tables
from cluster_label.files.streams import TextFile
from cluster_label.files.table import BadRow, Row, Table, listed, numbered, shown

IN_MEMORY = "the records"
_JSON = {".json", ".jsonl", ".ndjson"}
_CSV = {".csv", ".tsv", ".tab"}
_TABLES = {*_JSON, *_CSV, ".xlsx", ".xlsm", ".xls"}
_STDIN = Path("-")
_LONGEST_FILE_NAME = 255


def tables(source: Source, schema: Schema, options: ReadOptions) -> Iterator[Table]:
    """Each table must be read before the next is asked for. `share_read` counts the whole source."""
    if isinstance(source, Upload):
        yield from _upload_tables(source, schema, options)
        return
    # A pandas DataFrame iterates over its header.
    if hasattr(source, "to_dict") and hasattr(source, "columns"):
        source = source.to_dict("records")
    items: Any = [source] if isinstance(source, str | os.PathLike | Mapping) else source
    count = len(items) if isinstance(items, Sized) else 0
    items = iter(items)
    first = list(islice(items, 1))
    if not first or not isinstance(first[0], str | os.PathLike):
        yield _memory_table(chain(first, items), count)
        return
    paths = [Path(path) for path in chain(first, items)]
    sizes = [_size(path) for path in paths]  # Also finds a mistyped name before the work starts.
    done, total = 0, sum(sizes)
    for path, size in zip(paths, sizes, strict=True):
        with as_input_error(str(path)):
            for table in _path_tables(path, schema, options):
                yield _as_part(table, done / total, size / total)
        done += size


def _as_part(table: Table, start: float, share: float) -> Table:
    return replace(table, share_read=lambda: start + share * table.share_read())


@contextmanager
def as_input_error(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = error.strerror or error
        raise InputError(
            f"Cannot read {error.filename or name}: {cause}. Check its name and rights."
        ) from error
    except UnicodeError as error:
        raise InputError(f"Cannot read {name}: {error}. Check the option `encoding`.") from error


def _size(path: Path) -> int:
    with as_input_error(str(path)):
        return 1 if path == _STDIN else max(path.stat().st_size, 1)


def _suffix(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _path_tables(path: Path, schema: Schema, options: ReadOptions) -> Iterator[Table]:
    name = "standard input" if path == _STDIN else values.clean(str(path))
    if path != _STDIN and path.is_dir():
        yield from _folder_tables(path, name, schema, options)
    elif path.suffix.lower() in MARKDOWN | HTML and schema.main == "body":
        yield document_table(name, path.parent, [path], options.encoding)
    else:
        with _seekable(path) as file:
            yield from _file_tables(file, name, _suffix(path), schema, options)


def _upload_tables(upload: Upload, schema: Schema, options: ReadOptions) -> Iterator[Table]:
    name = shown(upload.name, _LONGEST_FILE_NAME)
    with as_input_error(name), _copied(io.BytesIO(upload.data)) as file:
        yield from _file_tables(file, name, _suffix(Path(name)), schema, options)


def _folder_tables(folder: Path, name: str, schema: Schema, options: ReadOptions) -> Iterator[Table]:
    paths = list(files_in(folder))
    documents = [path for path in paths if path.suffix.lower() in DOCUMENT_SUFFIXES]
    if documents and schema.main == "body":
        others = [path.name for path in paths if path.suffix.lower() not in DOCUMENT_SUFFIXES]
        notes = (f"left out what is not .txt, .md or .html ({listed(others, 3)})",) if others else ()
        yield document_table(name, folder, documents, options.encoding, notes)
    elif data_files := [path for path in paths if _suffix(path) in _TABLES]:
        yield from tables(data_files, schema, options)
    else:
        kinds = ".txt, .md, .html, " * (schema.main == "body") + ".csv, .tsv, .json, .jsonl or .xlsx"
        raise InputError(f"The folder {name} holds no {kinds} files.")


@contextmanager
def _seekable(path: Path) -> Iterator[IO[bytes]]:
    """A pipe is copied to a temporary file, since format and encoding are known only after a first look."""
    with ExitStack() as stack:
        file = sys.stdin.buffer if path == _STDIN else stack.enter_context(path.open("rb", buffering=0))
        if path == _STDIN or not file.seekable():
            file = stack.enter_context(_copied(file))
        yield file


@contextmanager
def _copied(stream: IO[bytes]) -> Iterator[IO[bytes]]:
    """The copy has no name, so nothing is left of it even after a crash."""
    with tempfile.TemporaryFile(buffering=0) as copy:
        with open(copy.fileno(), "wb", closefd=False) as buffered:
            shutil.copyfileobj(stream, buffered)
        yield copy


def _file_tables(
    file: IO[bytes], name: str, suffix: str, schema: Schema, options: ReadOptions
) -> Iterator[Table]:
    size = max(file.seek(0, os.SEEK_END), 1)
    file.seek(0)
    magic = file.read(4)
    if magic == b"\xd0\xcf\x11\xe0":
        from cluster_label.files.xls import xls_sheets

        yield from sheet_tables(xls_sheets(file, name), name, size, schema, options)
        return
    if magic == b"PK\x03\x04":
        from cluster_label.files.xlsx import xlsx_sheets

        with xlsx_sheets(file, name) as sheets:
            yield from sheet_tables(sheets, name, size, schema, options)
        return
    text = TextFile(file, name, options.encoding)
    table = Table(name, iter(()), numbered(name, "line"), lambda: file.tell() / size)
    if suffix in _JSON or LOOKS_LIKE_JSON.match(text.head):
        table.rows = json_rows(text, table.place, schema)
    else:
        table = delimited_table(table, text, schema, options, is_csv=suffix in _CSV)
    if text.encoding_name != "UTF-8":
        table.notes = (f"read it as {text.encoding_name}", *table.notes)
    yield replace(table, rows=_to_the_end(table.rows, text))


def _to_the_end(rows: Iterator[Row], text: TextFile) -> Iterator[Row]:
    row: Row = (0, "")
    with as_input_error(text.name):
        for row in rows:
            yield row
    if text.fault:
        yield row[0] + 1, text.fault


def _memory_table(records: Iterable[Any], count: int) -> Table:
    done = 0

    def rows() -> Iterator[Row]:
        nonlocal done
        for done, record in enumerate(records, 1):
            try:
                if not isinstance(record, Mapping):
                    raise BadRow(f"it is of type {type(record).__name__}, not a mapping of fields")
                row = values.clean(record)
                yield done, limits.TOO_LONG if values.size(row) > limits.RECORD_CHARACTERS else row
            except BadRow as fault:
                yield done, str(fault)

    return Table(IN_MEMORY, rows(), "record {}".format, lambda: done / count if count else 0.0)
