"""Results as CSV that Excel opens rightly."""

import csv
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
    try:
        with _replacing(path) as file:
            writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
            writer.writerow(map(_cell, header))
            writer.writerows(map(_cell, row) for row in rows)
    except OSError as error:
        raise InputError(
            f"Cannot write {path}: {error.strerror or error}. Check the folder, its free space, "
            "and that no program has the file open."
        ) from error


def _cell(value: Any) -> str:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, dict | list | tuple):
        value = json.dumps(value, ensure_ascii=False, default=str)
    text = "" if value is None else str(value)
    return "'" + text if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


@contextmanager
def _replacing(path: Path) -> Iterator[IO[str]]:
    if path.exists() and not path.is_file():  # A pipe or a device such as /dev/stdout cannot be replaced.
        with _open(path, "w") as file:
            yield file
        return
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        with _open(draft, "x") as file:
            if path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _open(path: Path, mode: str) -> IO[str]:
    return path.open(mode, encoding="utf-8-sig", errors="replace", newline="")
