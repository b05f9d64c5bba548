"""Index names: which are allowed, and how a generation is named."""

import re
import secrets
import time

from cluster_label.errors import InputError

MAX_ENGINE_NAME_BYTES = 255
MAX_NAME_BYTES = 200  # the rest is for the names of generations and their aliases
_FORBIDDEN = re.compile(r'[\\/*?"<>|,#:\s\x00-\x1f\x7f\ud800-\udfff]')
LAST_RESORT = "cluster-label."
_GENERATION = re.compile(
    r"(?P<name>.+)[-_]\d{8}t\d{6}[-_][0-9a-f]{8}|cluster-label\.(?P<prefixed>.+)\.\d{8}t\d{6}\.[0-9a-f]{8}"
)


def check_expression(index: str) -> str:
    """Accept what a search may name (comma lists and wildcards too), but no other endpoint."""
    for part in index.split(","):
        if part in ("", ".", "..") or "/" in part or (part.startswith("_") and part != "_all"):
            raise InputError(f"{index!r} is not an index name.")
    return index


def is_plain_name(name: str) -> bool:
    """Whether this names one index or alias that could be ours."""
    return (
        name != ""
        and name[0] not in "_-+."
        and name == name.lower()
        and not _FORBIDDEN.search(name)
        and len(name.encode()) <= MAX_ENGINE_NAME_BYTES
    )


def check_name(name: str) -> None:
    if not is_plain_name(name) or len(name.encode()) > MAX_NAME_BYTES:
        raise InputError(
            f"{name[:MAX_NAME_BYTES]!r} cannot name an index. Use lower case, at most {MAX_NAME_BYTES} "
            'bytes, no spaces or \\ / * ? " < > | , # : and no _ - + . at the start.'
        )


def new_generation_names(name: str) -> list[str]:
    """Best first. A template may keep a pattern such as logs-*-* for data streams, so each of the later
    names matches fewer patterns."""
    stamp, token = time.strftime("%Y%m%dt%H%M%S", time.gmtime()), secrets.token_hex(4)
    return [f"{name}-{stamp}-{token}", f"{name}_{stamp}_{token}", f"{LAST_RESORT}{name}.{stamp}.{token}"]


def home_of(index: str) -> str | None:
    """The name that a generation was built for, or None if `index` is not named like one."""
    match = _GENERATION.fullmatch(index)
    return match and (match["name"] or match["prefixed"])


def is_helper_alias(alias: str) -> bool:
    """Whether it is one of the four hidden aliases below."""
    generation, _, role = alias.rpartition("-")
    return role in ("build", "write", "lock", "retired") and home_of(generation) is not None


def build_alias(generation: str) -> str:
    """Marks a generation as unfinished, and takes its writes: a late write to a deleted index would
    otherwise create it anew."""
    return f"{generation}-build"


def write_alias(generation: str) -> str:
    """Takes live writes, so that a record encoded for one generation cannot land in another."""
    return f"{generation}-write"


def lock_alias(generation: str) -> str:
    """See fence.py."""
    return f"{generation}-lock"


def retired_alias(generation: str) -> str:
    """Marks a generation as replaced, in case the run that replaced it dies before deleting it."""
    return f"{generation}-retired"
