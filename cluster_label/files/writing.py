"""Results as CSV that Excel opens rightly."""

import csv
import io
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from cluster_label.errors import InputError

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_HARMLESS = re.compile(r"-|[+-]?([0-9][0-9,]*(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?%?")


def write_csv(path: str | Path, header: Sequence[str], rows: Iterable[Iterable[Any]]) -> None:
    """Writes UTF-8 with the mark that Excel needs, with tabs for a .tsv. A failure changes nothing."""
    path = Path(path)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".xls", ".json", ".jsonl"):
        raise InputError(f"The result is CSV, which Excel opens. Name it {path.with_suffix('.csv')}.")
    with replacing(path) as binary:
        file = io.TextIOWrapper(binary, "utf-8-sig", "replace", newline="")
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(_cell, header))
        writer.writerows(map(_cell, row) for row in rows)
        file.detach()


def write_bytes(path: str | Path, data: bytes) -> None:
    """A failure changes nothing."""
    with replacing(Path(path)) as file:
        file.write(data)


def _cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, dict | list | tuple):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = "" if value is None else str(value)
    return "'" + text if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` once it is complete."""
    try:
        with _draft_of(path) as file:
            yield file
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Check the folder, its free space, "
            "and that no program has the file open."
        ) from error


@contextmanager
def _draft_of(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():  # A pipe or a device such as /dev/stdout cannot be replaced.
        with path.open("wb") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
