"""Getting hold of a generation that takes writes, with its fit and its fields."""

import contextlib
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from cluster_label.engine import builders, fence
from cluster_label.engine.cache import ManifestCache, expire
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import EngineError, UnreachableError
from cluster_label.engine.field_types import KEYWORD, STORED, VALUE_TYPES, FieldTypes
from cluster_label.engine.kinds import Kind
from cluster_label.engine.manifest import FORMAT, Manifest, amend_manifest, current_generation
from cluster_label.engine.names import write_alias
from cluster_label.engine.rebuild import Build
from cluster_label.engine.survey import Survey
from cluster_label.errors import ClusterLabelError, InputError, UnavailableError
from cluster_label.files.table import listed
from cluster_label.text import dictionary_version

R = TypeVar("R")

FIRST_PAUSE, LONGEST_PAUSE = 0.02, 0.5
MAPPING_ATTEMPTS = 3


class RebuildingError(UnavailableError):
    """A write that was not made, and that will succeed when a rebuild has ended."""


class NewFieldDeniedError(ClusterLabelError):
    status = 403
    type = "security_exception"


@dataclass
class Target:
    """A generation as a writer knows it."""

    manifest: Manifest
    types: FieldTypes
    _fit: list[Any] = field(default_factory=list)
    _loading: threading.Lock = field(default_factory=threading.Lock)

    def fit(self, engine: Engine, kind: Kind[Any]) -> Any:
        with self._loading:
            if not self._fit:
                self._fit.append(kind.load(engine, self.manifest))
        return self._fit[0]

    @property
    def alias(self) -> str:
        return write_alias(self.manifest.generation)

    @property
    def is_outdated(self) -> bool:
        """One index never mixes two analyses."""
        return self.manifest.format < FORMAT or self.manifest.dictionary != dictionary_version()


TARGETS = ManifestCache(None, lambda manifest: Target(manifest, FieldTypes.settled_in(manifest)))
_rebuilds: defaultdict[tuple[str, str], threading.Lock] = defaultdict(threading.Lock)


def target_of(engine: Engine, name: str, kind: Kind[Any], *, recheck: bool = False) -> Target:
    manifest, target = TARGETS.get(engine, name, recheck=recheck)
    if manifest.kind not in (kind.name, *kind.reads):
        if not recheck:
            return target_of(engine, name, kind, recheck=True)
        raise InputError(f"The index {name!r} holds {manifest.kind}, not {kind.name}. Name another index.")
    return target


@contextlib.contextmanager
def turn_to_rebuild(engine: Engine, manifest: Manifest) -> Iterator[bool]:
    """Whether nobody else is at it. This only saves work: of two rebuilds at once, one fails."""
    lock = _rebuilds[engine.url, manifest.home]
    if not lock.acquire(blocking=False):
        yield False
        return
    try:
        is_taken = False
        with _unless_denied():
            is_taken = builders.is_being_rebuilt(engine, manifest.home)
        yield not is_taken
    finally:
        lock.release()


def on_writable(
    engine: Engine, name: str, kind: Kind[Any], work: Callable[[Target], R], patience: float
) -> R:
    """Call `work`, and again while a rebuild shuts it out, for up to `patience` seconds in a row."""
    pause, deadline = FIRST_PAUSE, time.monotonic() + patience
    target, was_blocked_though_open = target_of(engine, name, kind), False
    while True:
        manifest = target.manifest
        try:
            if not target.is_outdated:
                return work(target)
            _migrate(engine, kind, manifest)
        except ClusterLabelError as error:
            if isinstance(error, UnreachableError):
                raise
            if current_generation(engine, name) == manifest.generation:
                if not fence.is_shut_out(error) or target.is_outdated:
                    raise
                is_open = _was_open(engine, manifest)
                if is_open and was_blocked_though_open:  # the block is the user's own
                    raise
                was_blocked_though_open = is_open
        target = target_of(engine, name, kind, recheck=True)
        if target.manifest.generation != manifest.generation:
            pause, deadline, was_blocked_though_open = FIRST_PAUSE, time.monotonic() + patience, False
        elif time.monotonic() > deadline:
            raise RebuildingError(f"The index {name!r} is being rebuilt, so this was not written. Try again.")
        else:
            time.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE)


def _was_open(engine: Engine, manifest: Manifest) -> bool:
    """It is reopened if a dead rebuild had closed it. An account that may only read and write just waits."""
    with _unless_denied():
        return not fence.reopen_if_abandoned(engine, manifest) and fence.is_open(engine, manifest)
    return False


@contextlib.contextmanager
def _unless_denied() -> Iterator[None]:
    try:
        yield
    except EngineError as error:
        if error.status != 403:
            raise


def _migrate(engine: Engine, kind: Kind[Any], manifest: Manifest) -> None:
    with turn_to_rebuild(engine, manifest) as is_ours:
        if is_ours:
            Build(engine, manifest.home, kind).from_base(manifest)


def with_fields(engine: Engine, target: Target, survey: Survey) -> FieldTypes:
    """The index's fields, once it has those that the survey found.

    The mapping comes first, since no record may be written before it. The engine takes one type for a path,
    so it also decides between two writers who bring the same field. The manifest then tells the readers.
    """
    found = survey.types()
    if target.types.extended(found, survey.own) == target.types:
        return target.types

    def add(latest: Manifest) -> Manifest:
        known = FieldTypes.of(latest)
        for attempt in range(1, MAPPING_ATTEMPTS + 1):
            wanted = known.extended(found, survey.own)
            mapped = _mapped_types(engine, latest.generation)
            taken = {name: mapped[field.path] for name, field in wanted.items() if field.path in mapped}
            types = known.extended(found | taken, survey.own)
            try:
                if properties := types.properties(without={*known, *taken}):
                    engine.request("PUT", latest.generation, "_mapping", body={"properties": properties})
                break
            except EngineError as error:
                if error.status != 400 or attempt == MAPPING_ATTEMPTS:
                    raise
        return replace(latest, fields=types.to_json())

    try:
        amended = amend_manifest(engine, target.manifest, add)
    except EngineError as error:
        if error.status != 403 or fence.is_shut_out(error):
            raise
        new = listed(name for name in found if name not in target.types)
        raise NewFieldDeniedError(
            f"This account may not add fields ({new}). That needs `all` on {target.manifest.home}*."
        ) from None
    expire(amended.home)
    return FieldTypes.of(amended)


def _mapped_types(engine: Engine, generation: str) -> dict[str, str]:
    """By path. A type that we do not read, which a user or a template has mapped, is left to the engine."""

    def walk(mapping: dict[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
        for name, inner in mapping.get("properties", {}).items():
            type = inner.get("type")
            yield prefix + name, type if type in (*VALUE_TYPES, KEYWORD) else STORED
            yield from walk(inner, f"{prefix}{name}.")

    return dict(walk(engine.request("GET", generation, "_mapping")[generation]["mappings"], ""))
