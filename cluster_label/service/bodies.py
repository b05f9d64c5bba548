"""Reading request bodies, within a limit for each and one for all that are held at once."""

import zlib
from contextlib import ExitStack

from starlette.datastructures import Headers
from starlette.types import Receive

from cluster_label.errors import InputError
from cluster_label.service.load import OverloadedError
from cluster_label.service.settings import MAX_BODY_BYTES, MAX_HELD_BYTES

_GZIP_OR_ZLIB = 32 + zlib.MAX_WBITS


class _TooLargeError(InputError):
    status = 413

    def __init__(self, limit: int) -> None:
        super().__init__(f"The body of this request may have at most {limit:,} bytes.")


class Bodies:
    def __init__(self) -> None:
        self._held = 0  # only the event loop touches it

    async def read(self, headers: Headers, receive: Receive, limit: int, until_answered: ExitStack) -> bytes:
        """The body, unpacked. It counts as held until `until_answered` closes."""
        declared = int(headers.get("content-length", 0))
        if declared > limit:
            raise _TooLargeError(limit)
        encoding = headers.get("content-encoding", "identity").lower()
        unpacker = None if encoding == "identity" else zlib.decompressobj(_GZIP_OR_ZLIB)
        body, received = bytearray(), 0
        more = declared > 0 or "transfer-encoding" in headers
        while more:
            message = await receive()
            if message["type"] == "http.disconnect":  # half a _bulk must not pass for a whole one
                raise InputError("The connection was closed before the end of the body.")
            part, more = message.get("body", b""), message.get("more_body", False)
            received += len(part)
            if unpacker:
                try:
                    part = unpacker.decompress(part, limit + 1 - len(body))
                except zlib.error:
                    raise InputError("The body must be plain, or packed with gzip or deflate.") from None
            body += part
            if max(received, len(body)) > limit:
                raise _TooLargeError(limit)
            if len(body) > MAX_BODY_BYTES:
                self._count(len(part))
                until_answered.callback(self._count, -len(part))
        if unpacker and received and (not unpacker.eof or unpacker.unused_data):
            raise InputError("The packed body is cut off, or has more after its end.")
        return bytes(body)

    def _count(self, size: int) -> None:
        if self._held + size > MAX_HELD_BYTES:
            raise OverloadedError
        self._held += size
