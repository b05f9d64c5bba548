"""Records waiting on disk, so that a bad row stops a run before the engine has done any work."""

import tempfile
import zlib
from collections.abc import Iterable, Iterator
from typing import Any, Self

import orjson

from cluster_label.errors import InputError

Entry = tuple[str, dict[str, Any]]
"""A record's id and fields."""

BATCH_BYTES = 250_000


class Spool:
    """Iterate over it any number of times. A small one stays in memory."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(BATCH_BYTES)  # noqa: SIM115
        self._count = 0
        self.size = 0
        self.checksum = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._file.close()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[Entry]:
        return (as_entry(line) for batch in self.batches() for line in batch)

    def fill(self, entries: Iterable[Entry]) -> Self:
        for entry in entries:
            line = orjson.dumps(entry, option=orjson.OPT_APPEND_NEWLINE)
            self._write(line)
            self._count += 1
            self.size += len(line)
            self.checksum = zlib.crc32(line, self.checksum)
        self._write(b"", flush=True)
        return self

    def batches(self, skip: int = 0) -> Iterator[list[bytes]]:
        """The entries after the first `skip`, as lines of JSON, which other processes take as they are."""
        position = 0
        while position < self.size:
            self._file.seek(position)
            lines = self._file.readlines(BATCH_BYTES)
            position = self._file.tell()
            if skip < len(lines):
                yield lines[skip:]
            skip = max(skip - len(lines), 0)

    def _write(self, line: bytes, flush: bool = False) -> None:
        try:
            self._file.write(line)
            if flush:
                self._file.flush()
        except OSError as error:
            raise InputError(
                f"Cannot write to {tempfile.gettempdir()}: {error.strerror}. Free some space or set TMPDIR."
            ) from None


def as_entry(line: bytes) -> Entry:
    id, fields = orjson.loads(line)
    return id, fields
