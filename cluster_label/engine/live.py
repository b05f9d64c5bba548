"""A fitted model over a live index: a build fits, and every other write encodes records with that fit."""

import contextlib
import logging
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cluster_label.engine import bulk
from cluster_label.engine.bulk_run import RUN_PATIENCE, Actions, run
from cluster_label.engine.cache import expire
from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import MissingIndexError, NotOursError, UnreachableError
from cluster_label.engine.field_types import FieldTypes
from cluster_label.engine.indices import (
    NameInUseError,
    changes_since_fit,
    claim_name,
    count_records,
    owned_generation,
)
from cluster_label.engine.intake import Report, checked_spool, typed_spool
from cluster_label.engine.kinds import Kind, Spool
from cluster_label.engine.manifest import (
    Manifest,
    checked_id,
    current_generation,
    read_manifest,
)
from cluster_label.engine.names import check_name
from cluster_label.engine.operations import Outcome, Refresh, Write, Writes, get_records
from cluster_label.engine.placement import change_in_place
from cluster_label.engine.rebuild import Build
from cluster_label.engine.survey import Survey
from cluster_label.engine.writer import (
    LONGEST_PAUSE,
    TARGETS,
    Target,
    on_writable,
    target_of,
    turn_to_rebuild,
    with_fields,
)
from cluster_label.errors import ClusterLabelError, ConflictError, NotFoundError
from cluster_label.files import Record, with_former_ids

WRITE_PATIENCE = 30.0  # seconds that single writes wait for a rebuild
REBUILD_ATTEMPTS = 3
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class LiveIndex:
    """The index `name`, holding `kind`. It has no state, so it is cheap to make and safe to share.

    `build`, `append`, `delete` and `reindex` are visible on return, and return the index's count.
    """

    engine: Engine
    name: str
    kind: Kind[Any]

    def exists(self) -> bool:
        check_name(self.name)
        try:
            self._target(recheck=True)
        except (MissingIndexError, NotOursError):
            return owned_generation(self.engine, self.name) is not None  # it refuses someone else's name
        return True

    def build(
        self,
        records: Iterable[Record],
        *,
        replace: bool = False,
        shards: int | None = None,
        replicas: int | None = None,
        report: Report = None,
    ) -> int:
        """An index of exactly these records, published whole or not at all."""
        claim_name(self.engine, self.name, overwrite=replace, kinds=self._kinds)
        survey = Survey(FieldTypes(), self.kind.own_fields(None))
        with checked_spool(records, survey, report) as spool:
            return self._build(shards, replicas).from_records(spool, survey, overwrite=replace)

    def append(
        self,
        records: Iterable[Record],
        *,
        shards: int | None = None,
        replicas: int | None = None,
        report: Report = None,
        rebuild_first: bool = False,
    ) -> int:
        """Add or replace records in place, once all of them are checked. A missing index is built.

        `rebuild_first` is for a kind whose options the stored fit does not have.
        """
        target = self._target() if self.exists() else None
        manifest = target.manifest if target else None
        survey = Survey(target.types if target else FieldTypes(), self.kind.own_fields(manifest))
        if manifest and (manifest.format == 1 or manifest.has_format_1_ids):
            records = with_former_ids(records, self.get_many)
        with checked_spool(records, survey, report) as spool, contextlib.ExitStack() as stack:
            if manifest is None:
                with contextlib.suppress(NameInUseError):  # another run was first, so add to its index
                    return self._build(shards, replicas).from_records(spool, survey, overwrite=False)
            types = survey.known.extended(survey.types(), survey.own)
            typed = stack.enter_context(typed_spool(spool, survey, types))

            def actions(target: Target, done: int) -> Iterator[bulk.Action]:
                nonlocal types, typed
                if (actual := with_fields(self.engine, target, survey)) != types:
                    types, typed = actual, stack.enter_context(typed_spool(spool, survey, actual))
                fit = target.fit(self.engine, self.kind)
                for id, source in self.kind.encode_spool(self.engine, fit, typed, skip=done):
                    yield bulk.index_action(id, source)

            if rebuild_first:
                self.reindex(shards=shards, replicas=replicas)
            elif manifest and (shards is not None or replicas is not None):
                change_in_place(self.engine, manifest.generation, shards, replicas)
            return self._run(spool, actions, report)

    def delete(self, ids: Iterable[str], *, report: Report = None) -> int:
        """Remove records. If one of them is not there, none is removed."""
        ids = list(dict.fromkeys(map(checked_id, ids)))
        with Spool() as spool:
            spool.fill((id, {}) for id in ids)
            if spool.checksum not in self._target(recheck=True).manifest.unfinished_runs:
                found = self.get_many(ids)
                if missing := [id for id in ids if id not in found]:
                    listed = ", ".join(map(repr, missing[:10]))
                    raise NotFoundError(
                        f"The index {self.name!r} has no record {listed}. Nothing was deleted."
                    )
            return self._run(spool, lambda _, done: map(bulk.delete_action, ids[done:]), report)

    def reindex(self, *, shards: int | None = None, replicas: int | None = None) -> int:
        """Fit the stored records again, while searches and writes go on."""
        for _ in range(REBUILD_ATTEMPTS):
            base = read_manifest(self.engine, self.name, self._kinds)
            try:
                return self.rebuild(base, shards=shards, replicas=replicas)
            except UnreachableError:
                raise
            except ClusterLabelError as error:
                is_overtaken = current_generation(self.engine, self.name) != base.generation
                if not (is_overtaken or isinstance(error, ConflictError)):
                    raise
            time.sleep(LONGEST_PAUSE)
        raise ConflictError(f"Other runs keep rebuilding the index {self.name!r}. Run this one again later.")

    def rebuild(self, base: Manifest, *, shards: int | None = None, replicas: int | None = None) -> int:
        """One attempt at `reindex`."""
        return Build(self.engine, base.home, self.kind, shards, replicas).from_base(base)

    def restore(
        self, source: str, *, replace: bool = False, shards: int | None = None, replicas: int | None = None
    ) -> int:
        """Build the index from what `source` stores, which stays as it is."""
        claim_name(self.engine, self.name, overwrite=replace, kinds=self._kinds)
        stored = read_manifest(self.engine, source, self._kinds, restored=True)
        return self._build(shards, replicas).from_copy(stored, overwrite=replace)

    def write(self, writes: Sequence[Write], *, refresh: Refresh = "false") -> list[Outcome]:
        """Make each write, or say why not. Raises only if none was made. It leaves refits to the caller."""
        epoch = self._target().manifest.epoch
        if any(write.expected and write.expected.epoch != epoch for write in writes):
            self._target(recheck=True)  # the caller may know a later generation than we do
        pending = Writes(self.engine, self.kind, writes, refresh)
        try:
            on_writable(self.engine, self.name, self.kind, pending, WRITE_PATIENCE)
        except ClusterLabelError as error:
            if all(isinstance(outcome, ClusterLabelError) for outcome in pending.outcomes.values()):
                raise
            return [pending.outcomes.get(place, error) for place in range(len(writes))]
        return [pending.outcomes[place] for place in range(len(writes))]

    def get(self, id: str) -> dict[str, Any] | None:
        """A record as `GET /{index}/_doc/{id}` gives it."""
        return self._get([id]).get(id)

    def get_many(self, ids: Sequence[str]) -> dict[str, dict[str, Any]]:
        """The fields of those that exist."""
        return {id: found["_source"] for id, found in self._get(list(ids)).items()}

    def refit_if_due(self) -> None:
        """Return when the fit suits the records, whether this run has seen to that or another."""
        deadline, refits = time.monotonic() + RUN_PATIENCE, 0
        while refits < REBUILD_ATTEMPTS and time.monotonic() < deadline and self._is_due(self._target()):
            target = self._target(recheck=True)
            with turn_to_rebuild(self.engine, target.manifest) as is_ours:
                if is_ours and self._is_due(target):
                    refits += 1
                    self._refit(target.manifest)
                    continue
            if is_ours or self.kind.fit_may_lag:
                return
            time.sleep(LONGEST_PAUSE)
            expire(target.manifest.home)

    def _refit(self, manifest: Manifest) -> None:
        try:
            self.kind.refit(self, manifest)
        except ClusterLabelError:
            if current_generation(self.engine, self.name) == manifest.generation:
                raise
        finally:
            expire(manifest.home)

    def _is_due(self, target: Target) -> bool:
        return self.kind.is_due(self, target.manifest, changes_since_fit(self.engine, target.manifest))

    def _run(self, records: Spool, actions: Actions, report: Report) -> int:
        run(self.engine, self.name, self.kind, records, actions, report)
        try:
            self.refit_if_due()
        except ClusterLabelError as error:
            (report or _log.warning)(f"The records are written, but the index could not be refitted. {error}")
        return count_records(self.engine, self.name)

    def _get(self, ids: list[str]) -> dict[str, Any]:
        self._target()
        return TARGETS.run(
            self.engine, self.name, lambda _, found: get_records(self.engine, found, self.kind, ids)
        )

    def _target(self, *, recheck: bool = False) -> Target:
        return target_of(self.engine, self.name, self.kind, recheck=recheck)

    def _build(self, shards: int | None, replicas: int | None) -> Build:
        return Build(self.engine, self.name, self.kind, shards, replicas)

    @property
    def _kinds(self) -> list[str]:
        return list(dict.fromkeys((self.kind.name, *self.kind.reads)))


def kind_of(engine: Engine, name: str) -> str:
    """What our index `name` holds, as a rule without asking the engine."""
    return TARGETS.get(engine, name)[0].kind
