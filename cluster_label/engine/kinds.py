"""What a kind of index (documents, items) supplies: a fit of all records, and the encoding of one with it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from cluster_label.engine.connection import Engine
from cluster_label.engine.manifest import Manifest
from cluster_label.engine.spool import Entry, Spool, as_entry

if TYPE_CHECKING:
    from cluster_label.engine.live import LiveIndex

__all__ = ["Encoded", "Entry", "Fitted", "Kind", "Spool"]

Fit = TypeVar("Fit")
Encoded = tuple[str, Mapping[str, Any] | bytes]
"""A record's id, and its source with the hidden fields."""

HIDDEN_FIELD = "cluster_label"
REFIT_SHARE = 0.2


@dataclass(frozen=True)
class Fitted:
    body: dict[str, Any]
    """The settings and mappings of the generation."""
    sources: Iterable[Encoded]
    data: Callable[[], dict[str, Any]]
    """What searches need of the fit. Asked for after `sources`, so the fit may grow while they are read."""
    attachment: bytes = b""
    """What only writers need of it."""


class Kind(ABC, Generic[Fit]):
    name: str
    """What the manifest of a new index says. A rebuild keeps what it said."""
    reads: Collection[str] = ()
    """Other names that it opens and replaces too."""
    analysed_field: str
    """A searchable field that `encode` always adds, and that the engine keeps out of `_source`."""
    fit_may_lag = False
    """Whether searches are right with any fit, so that a write need not wait for another run's refit."""

    @abstractmethod
    def own_fields(self, base: Manifest | None) -> Collection[str]:
        """The fields that the kind reads and maps itself. All others are typed for it."""

    @abstractmethod
    def fit(self, engine: Engine, records: Spool, base: Manifest | None) -> Fitted:
        """`base` is the manifest of the generation that is being rebuilt, of any format."""

    @abstractmethod
    def load(self, engine: Engine, manifest: Manifest) -> Fit:
        """What `encode` needs. It is cached, and shared between threads."""

    @abstractmethod
    def encode(self, engine: Engine, fit: Fit, records: list[Entry]) -> Iterable[Encoded]:
        """One for each record, in their order."""

    @abstractmethod
    def check(self, base: Manifest, source: dict[str, Any]) -> dict[str, Any]:
        """The fields of a record that a client wrote as JSON. Raises InputError if it is none."""

    def original(self, source: dict[str, Any]) -> dict[str, Any]:
        """The fields that a stored source was made from."""
        return {name: value for name, value in source.items() if name != HIDDEN_FIELD}

    def encode_spool(self, engine: Engine, fit: Fit, records: Spool, skip: int) -> Iterator[Encoded]:
        """`encode`, for all records but the first `skip`."""
        for lines in records.batches(skip):
            yield from self.encode(engine, fit, list(map(as_entry, lines)))

    def is_due(self, index: "LiveIndex", manifest: Manifest, changes: int) -> bool:
        """Whether the fit no longer suits the records, so many writes after it was made."""
        return changes > REFIT_SHARE * manifest.count

    def refit(self, index: "LiveIndex", manifest: Manifest) -> None:
        index.rebuild(manifest)
