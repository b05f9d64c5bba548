"""Manifests kept in memory, so that a search or a write need not ask for one first."""

import threading
import time
import weakref
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import UnreachableError
from cluster_label.engine.manifest import (
    GenerationChanged,
    Kinds,
    Manifest,
    Version,
    current_version,
    read_manifest,
)
from cluster_label.errors import ClusterLabelError, UnavailableError

T = TypeVar("T")
R = TypeVar("R")

MAX_INDICES = 16
MAX_READERS = 1024
ATTEMPTS = 8
RECHECK_SECONDS = 5.0  # how far new statistics and new fields may lag in other processes
_caches: "weakref.WeakSet[ManifestCache[Any]]" = weakref.WeakSet()


@dataclass
class _Entry(Generic[T]):
    manifest: Manifest
    parsed: T
    trusted_until: dict[str | None, float] = field(default_factory=dict)  # for each caller


class ManifestCache(Generic[T]):
    """Manifests of some kinds with what `parse` makes of them. Bounded and thread-safe.

    Callers share an entry, but each gets it only after the engine has let that caller read the index.
    """

    def __init__(self, kind: Kinds, parse: Callable[[Manifest], T]) -> None:
        self._kind = kind
        self._parse = parse
        self._entries: OrderedDict[tuple[str, str], _Entry[T]] = OrderedDict()
        self._lock = threading.Lock()
        self._loading = threading.Lock()
        _caches.add(self)

    def run(self, engine: Engine, name: str, work: Callable[[Manifest, T], R]) -> R:
        """Call `work` with the cached manifest, and again with the new one if that proves stale.

        `work` must call check_generation, even when it can answer from the manifest alone.
        """
        for attempt in range(ATTEMPTS):
            manifest, parsed = self.get(engine, name, recheck=attempt > 0)
            try:
                return work(manifest, parsed)
            except GenerationChanged:
                pass
            except UnreachableError:
                raise
            except ClusterLabelError:
                # Staleness has many faces: an unknown area or field, a vector of the wrong length.
                if current_version(engine, name) == Version(manifest.generation, manifest.revision):
                    raise
        raise UnavailableError(f"The index {name!r} is being replaced again and again. Try again shortly.")

    def get(self, engine: Engine, name: str, *, recheck: bool = False) -> tuple[Manifest, T]:
        key = (engine.url, name)
        with self._lock:
            entry = self._entries.get(key)
            if entry and not recheck and time.monotonic() < entry.trusted_until.get(engine.caller, 0):
                self._entries.move_to_end(key)
                return entry.manifest, entry.parsed
        version = current_version(engine, name)  # as this caller, so the engine checks the rights
        entry = self._current(key, version) or self._load(engine, name, version)
        with self._lock:
            if len(entry.trusted_until) >= MAX_READERS:
                entry.trusted_until.clear()
            entry.trusted_until[engine.caller] = time.monotonic() + RECHECK_SECONDS
        return entry.manifest, entry.parsed

    def _current(self, key: tuple[str, str], version: Version) -> _Entry[T] | None:
        entry = self._entries.get(key)
        is_current = entry and version == (entry.manifest.generation, entry.manifest.revision)
        return entry if is_current else None

    def _load(self, engine: Engine, name: str, version: Version) -> _Entry[T]:
        key = (engine.url, name)
        with self._loading:  # after a change, one thread parses and the others wait for its result
            if entry := self._current(key, version):
                return entry
            manifest = read_manifest(engine, name, self._kind)
            entry = _Entry(manifest, self._parse(manifest))
            with self._lock:
                self._entries[key] = entry
                self._entries.move_to_end(key)
                if len(self._entries) > MAX_INDICES:
                    self._entries.popitem(last=False)
        return entry

    def _expire(self, home: str) -> None:
        with self._lock:
            for entry in self._entries.values():
                if entry.manifest.home == home:
                    entry.trusted_until.clear()


def expire(home: str) -> None:
    """This process has changed the manifest, and sees that at once."""
    for cache in list(_caches):
        cache._expire(home)
