"""Index names: which are allowed, and how a generation is named."""

import re
import secrets
import time

from cluster_label.errors import InputError

# The engine allows 255 bytes; the rest is for a generation's suffix.
MAX_NAME_BYTES = 200
_FORBIDDEN = re.compile(r'[\\/*?"<>|,#:\s\x00-\x1f\x7f\ud800-\udfff]')


def check_expression(index: str) -> str:
    """Accept what a search may name (comma lists and wildcards too), but no other endpoint."""
    for part in index.split(","):
        if part in ("", ".", "..") or "/" in part or (part.startswith("_") and part != "_all"):
            raise InputError(f"{index!r} is not an index name.")
    return index


def is_plain_name(name: str) -> bool:
    """Whether one of our indices could have this name."""
    return (
        name != ""
        and name[0] not in "_-+."
        and name == name.lower()
        and not _FORBIDDEN.search(name)
        and len(name.encode()) <= MAX_NAME_BYTES
    )


def check_name(name: str) -> None:
    if not is_plain_name(name):
        raise InputError(
            f"{name[:MAX_NAME_BYTES]!r} cannot name an index. Use lower case, at most {MAX_NAME_BYTES} "
            'bytes, no spaces or \\ / * ? " < > | , # : and no _ - + . at the start.'
        )


def new_generation_name(name: str) -> str:
    return f"{name}-{time.strftime('%Y%m%dt%H%M%S', time.gmtime())}-{secrets.token_hex(4)}"


def is_generation_of(name: str, index: str) -> bool:
    return re.fullmatch(re.escape(name) + r"-\d{8}t\d{6}-[0-9a-f]{8}", index) is not None


def build_alias(generation: str) -> str:
    """Writes go through this alias: a late write to a deleted index would otherwise create it anew."""
    return f"{generation}-build"
