"""What every experiment needs in order to run."""

import secrets
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

from cluster_label.engine import Engine, delete_index
from cluster_label.errors import InputError, NotFoundError
from cluster_label.files import Source

T = TypeVar("T")
Progress = Callable[[float], None] | None


@contextmanager
def temporary_index(engine: Engine) -> Iterator[str]:
    """An unused name. Its index is deleted however the block ends."""
    name = f"cluster-label-evaluate-{secrets.token_hex(6)}"
    try:
        yield name
    finally:
        with suppress(NotFoundError):
            delete_index(engine, name)


@contextmanager
def index_of(
    engine: Engine, source: Source | None, index: str | None, build: Callable[[str, Source], object]
) -> Iterator[str]:
    """The name of the existing `index`, or else of a temporary one that `build` fills from `source`."""
    if index is not None and source is None:
        yield index
    elif source is not None and index is None:
        with temporary_index(engine) as name:
            build(name, source)
            yield name
    else:
        raise InputError("Give either files or the option `index`.")


def tracked(items: Sequence[T], progress: Progress) -> Iterator[T]:
    for done, item in enumerate(items, 1):
        yield item
        if progress:
            progress(done / len(items))


def chosen(what: str, wanted: Sequence[str], known: Collection[str]) -> list[str]:
    """The wanted names, or all known ones if none is given."""
    for name in wanted:
        if name not in known:
            raise InputError(f"There is no {what} {name!r}. Choose from {', '.join(list(known)[:60])}.")
    return list(dict.fromkeys(wanted or known))
