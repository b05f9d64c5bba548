"""Fitting records into a new generation, and carrying over what is written to the old one meanwhile."""

import contextlib
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cluster_label.engine import fence
from cluster_label.engine.connection import Engine
from cluster_label.engine.field_types import FieldTypes
from cluster_label.engine.follower import Follower, Hit
from cluster_label.engine.generation import Generation, new_generation
from cluster_label.engine.intake import typed_spool
from cluster_label.engine.kinds import Kind
from cluster_label.engine.manifest import Manifest, read_manifest, read_outline
from cluster_label.engine.spool import Entry, Spool
from cluster_label.engine.survey import Survey
from cluster_label.errors import InputError
from cluster_label.text import dictionary_version

# Writers wait during the last round of catching up, so earlier rounds make it short.
OPEN_ROUNDS = 5
FEW_CHANGES = 200


@dataclass(frozen=True)
class Build:
    engine: Engine
    name: str
    kind: Kind[Any]
    shards: int | None = None
    replicas: int | None = None

    def from_records(self, records: Spool, survey: Survey, *, overwrite: bool) -> int:
        """An index of exactly these records. Returns its count, as the other methods do."""
        with self._finished(records, survey, None, overwrite=overwrite) as generation:
            generation.swap()
        return generation.manifest.count

    def from_copy(self, source: Manifest, *, overwrite: bool) -> int:
        """An index of what another one stores, such as one restored from a snapshot."""
        reader = _Reader(self.engine, self.kind, source, is_live=False)
        with reader.everything() as read, self._finished(*read, reader, overwrite=overwrite) as generation:
            generation.swap()
        return generation.manifest.count

    def from_base(self, base: Manifest) -> int:
        """The successor of `base`, with every write that `base` acknowledges until it is replaced."""
        is_live = base.format > 1  # format 1 takes no writes
        if is_live:
            fence.reopen_if_abandoned(self.engine, base)
        reader = _Reader(self.engine, self.kind, base, is_live=is_live)
        with reader.everything() as read, self._finished(*read, reader, base=base) as generation:
            if not is_live:
                generation.swap()
                return generation.manifest.count
            catch_up = _CatchUp(self.engine, self.kind, reader, generation)
            for _ in range(OPEN_ROUNDS):
                if catch_up() <= FEW_CHANGES:
                    break
            with fence.closed(self.engine, base, generation.index):
                catch_up()
                count = generation.verified_count()
                generation.swap(fenced=True)
        return count

    @contextlib.contextmanager
    def _finished(
        self,
        records: Spool,
        survey: Survey,
        reader: "_Reader | None",
        *,
        overwrite: bool = True,
        base: Manifest | None = None,
    ) -> Iterator[Generation]:
        source = reader.source if reader else None
        types = (reader.settled if reader else survey.known).extended(
            survey.types(is_whole_index=True), survey.own
        )
        with typed_spool(records, survey, types) as typed:
            fitted = self.kind.fit(self.engine, typed, source)
            mappings = fitted.body["mappings"]
            mappings["properties"] = {**types.properties(), **mappings["properties"]}
            with new_generation(
                *(self.engine, self.name, source.kind if source else self.kind.name, fitted.body),
                dictionary=dictionary_version(),
                overwrite=overwrite,
                base=base,
                shards=self.shards,
                replicas=self.replicas,
                replaces=self.kind.reads,
            ) as generation:
                generation.write(fitted.sources)
                generation.write(reader.unreadable if reader else ())
                generation.finish(
                    fitted.attachment,
                    data=fitted.data(),
                    fields=types.to_json(),
                    analysed_field=self.kind.analysed_field,
                    has_format_1_ids=bool(source and (source.format == 1 or source.has_format_1_ids)),
                )
                yield generation


class _Reader:
    """Turns what a generation stores back into records."""

    def __init__(self, engine: Engine, kind: Kind[Any], source: Manifest, *, is_live: bool) -> None:
        self._engine, self._kind, self._is_live = engine, kind, is_live
        self.source = source
        self.follower = Follower(engine, source)
        self.own: Collection[str] = kind.own_fields(source)
        self.settled = FieldTypes.settled_in(source)
        self.unreadable: list[Entry] = []
        """Written straight to the engine, and no records of this kind. They are kept as they are."""

    @contextlib.contextmanager
    def everything(self) -> Iterator[tuple[Spool, Survey]]:
        survey = Survey(self.settled, self.own, is_strict=False)
        with Spool() as spool:
            pages = self.follower.everything()
            yield spool.fill(entry for hits in pages for entry in self.records(hits, survey)), survey

    def records(self, hits: Iterable[Hit], survey: Survey) -> Iterator[Entry]:
        if self._is_live:  # a writer names a new field before it writes it, so this knows all in `hits`
            self.settled = FieldTypes.of(read_outline(self._engine, self.source.generation))
        for hit in hits:
            fields = self._kind.original(self.settled.restored(hit["_source"]))
            if self.follower.is_stray(hit):
                try:
                    fields = self._kind.check(self.source, fields)
                except InputError:
                    self.unreadable.append((hit["_id"], hit["_source"]))
                    continue
            survey.see(fields)
            yield hit["_id"], fields


class _CatchUp:
    """Writes the changes of the old generation to the new one, encoded with the new fit."""

    def __init__(self, engine: Engine, kind: Kind[Any], reader: _Reader, generation: Generation) -> None:
        self._engine, self._kind, self._reader, self._generation = engine, kind, reader, generation

    @cached_property
    def _fit(self) -> Any:
        return self._kind.load(self._engine, read_manifest(self._engine, self._generation.index))

    def __call__(self) -> int:
        reader, generation, count = self._reader, self._generation, 0
        for hits, gone in reader.follower.changes():
            reader.unreadable.clear()
            survey = Survey(FieldTypes.of(generation.manifest), reader.own, is_strict=False)
            records = list(reader.records(hits, survey))
            settled = {name: field.type for name, field in reader.settled.items()}
            types = survey.known.extended(survey.types() | settled, reader.own)
            if types != survey.known:
                self._engine.request(
                    "PUT", generation.index, "_mapping", body={"properties": types.properties(survey.known)}
                )
                generation.amend(fields=types.to_json())
            if typed := [(id, survey.typed(fields, types)) for id, fields in records]:
                generation.write(self._kind.encode(self._engine, self._fit, typed))
            generation.write(reader.unreadable)
            generation.delete(gone)
            count += len(hits) + len(gone)
        return count
