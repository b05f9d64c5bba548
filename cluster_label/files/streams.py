"""Bytes to text: unpacking, encoding and lines of bounded length."""

import codecs
import gzip
import io
import re
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from itertools import filterfalse, islice
from typing import IO, Any

from cluster_label.errors import InputError
from cluster_label.files import limits

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jis_2004", "cp1252"]
_VOTES = 20
_VOTE_BYTES = 4_000
_BLOCK = 1 << 16
_HEAD = 1 << 18
# A byte that cannot be decoded becomes a character that no sound text holds, so that only its row is bad.
_MARK = "\udcff"
codecs.register_error("cluster_label.mark", lambda error: (_MARK, error.end))
# NULs that are strewn about, as in UTF-16 without a mark. A NUL or several after a text are only padding.
_BINARY = re.compile(r"%PDF-|\0|[^\n]*\n\0|[^\n]{0,200}?(\0[^\0\n]){4}")


class _Unpacked(io.RawIOBase):
    """A gzip file's content. Damage ends it and is kept in `fault`, so earlier rows still arrive."""

    def __init__(self, file: IO[bytes], name: str) -> None:
        self._file, self._name = file, name
        self._content = gzip.GzipFile(fileobj=file, mode="rb")
        self.fault = ""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        try:
            size = 0 if self.fault else self._content.readinto1(buffer)
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            self.fault = f"the gzip file is cut off or damaged ({error})"
            return 0
        limits.check_packing(self._name, self._file.tell(), self._content.tell(), "unpack it with gunzip")
        return size


class TextFile:
    """An unbuffered, seekable file, gzipped or not, as text with "\\n" for every kind of line end."""

    def __init__(self, file: IO[bytes], name: str, encoding: str | None) -> None:
        self._file, self.name = file, name
        self._unpacked: _Unpacked | None = None
        self._probe()
        self.encoding = _codec(encoding or _detected(self._bytes()))
        self.head = self.open().read(_HEAD)
        if _BINARY.match(self.head):
            raise InputError(
                f"{name} is not text. Save it as CSV, JSON Lines or .xlsx, or give the option `encoding`."
            )

    def _bytes(self) -> IO[bytes]:
        self._file.seek(0)
        is_gzip = self._file.read(2) == b"\x1f\x8b"
        self._file.seek(0)
        if not is_gzip:
            return open(self._file.fileno(), "rb", closefd=False)  # Dropping this view leaves the file open.
        self._unpacked = _Unpacked(self._file, self.name)
        return io.BufferedReader(self._unpacked, _BLOCK)

    def _probe(self) -> None:
        """Unpacks the start at full speed, so that a bomb meets its limit before any row is parsed."""
        stream = self._bytes()
        enough = 2 * limits.UNPACKED_ALLOWANCE // limits.PACKING_RATIO
        while self._unpacked and self._file.tell() < enough and stream.read(_BLOCK):
            pass

    def open(self) -> IO[str]:
        """The text from its start."""
        return io.TextIOWrapper(self._bytes(), self.encoding, "cluster_label.mark")

    def lines(self, place: Callable[[int], str]) -> Iterator[tuple[int, str]]:
        read_line = partial(self.open().readline, limits.RECORD_CHARACTERS + 1)
        for number, line in enumerate(iter(read_line, ""), 1):
            if len(line) > limits.RECORD_CHARACTERS:
                raise limits.too_long(place(number))
            yield number, line

    @property
    def fault(self) -> str:
        """Why the text ended early, if it did."""
        return self._unpacked.fault if self._unpacked else ""

    @property
    def encoding_name(self) -> str:
        return self.encoding.removesuffix("-sig").replace("jis_2004", "jp").replace("_", "-").upper()

    def undecodable(self, text: str) -> str:
        """What is wrong if `text` holds bytes that could not be decoded."""
        if _MARK not in text:
            return ""
        return f"it is not valid {self.encoding_name}; name any other encoding with the option `encoding`"


def _detected(stream: IO[bytes]) -> str:
    """The first lines with more than ASCII vote. In one sample, a bad byte rules out the right encoding."""
    import chardet

    votes: defaultdict[str, float] = defaultdict(float)
    lines = filterfalse(bytes.isascii, iter(partial(stream.readline, _VOTE_BYTES), b""))
    for line in islice(lines, _VOTES):
        found = chardet.detect(
            line, include_encodings=[*ENCODINGS, "ascii"], no_match_encoding="ascii", compat_names=False
        )
        if not found["encoding"] or found["encoding"] == "ascii":  # binary, or like nothing: no vote
            continue
        if found["confidence"] == 1:  # A byte order mark.
            return found["encoding"]
        votes[found["encoding"]] += found["confidence"]
    return max(votes, key=votes.__getitem__, default="utf-8")


def _codec(encoding: str) -> str:
    try:
        "".encode(encoding)
        name = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        raise InputError(f"Unknown encoding {encoding!r}. Try utf-8, utf-16, cp932 or euc-jp.") from None
    # What Windows calls Shift_JIS is CP932, which adds ①, ㈱ and 髙. Its EUC-JP has ① and ㈱ too.
    return {"utf-8": "utf-8-sig", "shift_jis": "cp932", "euc_jp": "euc_jis_2004"}.get(name, name)
