"""Manifests kept in memory, so that a search need not ask for one first."""

import threading
from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import UnreachableError
from cluster_label.engine.manifest import GenerationChanged, Manifest, current_generation, read_manifest
from cluster_label.errors import ClusterLabelError, UnavailableError

T = TypeVar("T")
R = TypeVar("R")

MAX_INDICES = 16
MAX_READERS = 1024
ATTEMPTS = 8


class ManifestCache(Generic[T]):
    """Manifests of one kind with what `parse` makes of them. Bounded and thread-safe.

    Callers share an entry, but each gets it only after the engine has let that caller read the index.
    """

    def __init__(self, kind: str, parse: Callable[[Manifest], T]) -> None:
        self._kind = kind
        self._parse = parse
        self._entries: OrderedDict[tuple[str, str], tuple[Manifest, T, set[str | None]]] = OrderedDict()
        self._lock = threading.Lock()
        self._loading = threading.Lock()

    def run(self, engine: Engine, name: str, work: Callable[[Manifest, T], R]) -> R:
        """Call `work` with the cached generation, and again with the new one if that proves stale.

        `work` must call check_generation, even when it can answer from the manifest alone.
        """
        entry = self._cached(engine, name)
        for _ in range(ATTEMPTS):
            manifest, parsed = entry or self._load(engine, name)
            try:
                return work(manifest, parsed)
            except GenerationChanged:
                pass
            except UnreachableError:
                raise
            except ClusterLabelError:
                # Staleness has many faces: an unknown area, a vector of the wrong length, lost shards.
                if current_generation(engine, name) == manifest.generation:
                    raise
            entry = None
        raise UnavailableError(f"The index {name!r} is being replaced again and again. Try again shortly.")

    def _cached(self, engine: Engine, name: str) -> tuple[Manifest, T] | None:
        with self._lock:
            entry = self._entries.get((engine.url, name))
            if entry is None or engine.caller not in entry[2]:
                return None
            self._entries.move_to_end((engine.url, name))
            return entry[:2]

    def _load(self, engine: Engine, name: str) -> tuple[Manifest, T]:
        key = (engine.url, name)
        generation = current_generation(engine, name)  # as this caller, so the engine checks the rights
        with self._loading:  # after a swap, one thread parses and the others wait for its result
            entry = self._entries.get(key)
            if entry is None or entry[0].generation != generation:
                manifest = read_manifest(engine, name, self._kind)
                entry = (manifest, self._parse(manifest), set())
            with self._lock:
                if len(entry[2]) >= MAX_READERS:
                    entry[2].clear()
                entry[2].add(engine.caller)
                self._entries[key] = entry
                self._entries.move_to_end(key)
                if len(self._entries) > MAX_INDICES:
                    self._entries.popitem(last=False)
        return entry[:2]
