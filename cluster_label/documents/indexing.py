"""Documents to a published index."""

import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import IO

import orjson

from cluster_label.documents.encoding import Document, encode
from cluster_label.documents.field_types import to_properties, widen_types
from cluster_label.documents.lexicon import Lexicon
from cluster_label.documents.statistics import CorpusStatistics, counters_of
from cluster_label.documents.stored import KIND, MENTIONS_FIELD, IndexData, stored_mentions
from cluster_label.engine import Engine, Generation, Manifest, load_mapping, new_generation, scan
from cluster_label.errors import InputError, NotFoundError
from cluster_label.text import analyse_in_parallel, dictionary_version

BATCH_BYTES = 250_000
IDS_AT_ONCE = 5_000


@dataclass
class Spool:
    """Checked documents waiting on disk. A bad row stops the run before the engine has done any work."""

    file: IO[bytes]
    field_types: dict[str, str] = field(default_factory=dict)
    count: int = 0

    def add(self, documents: Iterable[Document]) -> None:
        self.file.seek(0, 2)
        for id, fields in documents:
            widen_types(self.field_types, fields)
            self._write(orjson.dumps((id, fields), option=orjson.OPT_APPEND_NEWLINE))
            self.count += 1
        self._write(b"", flush=True)

    def batches(self) -> Iterator[list[bytes]]:
        self.file.seek(0)
        return iter(partial(self.file.readlines, BATCH_BYTES), [])

    def ids(self) -> Iterator[str]:
        return (orjson.loads(line)[0] for batch in self.batches() for line in batch)

    def _write(self, line: bytes, flush: bool = False) -> None:
        try:
            self.file.write(line)
            if flush:
                self.file.flush()
        except OSError as error:
            raise InputError(
                f"Cannot write to {tempfile.gettempdir()}: {error.strerror}. Free some space or set TMPDIR."
            ) from None


@contextmanager
def new_spool() -> Iterator[Spool]:
    with tempfile.TemporaryFile() as file:
        yield Spool(file)


@dataclass(frozen=True)
class Writer:
    engine: Engine
    name: str
    shards: int | None = None
    replicas: int | None = None
    progress: Callable[[float], None] | None = None

    def build(self, spool: Spool, lexicon: Lexicon, *, overwrite: bool, base: Manifest | None = None) -> int:
        """An index of exactly the spooled documents. Returns its count, as the other methods do."""
        data = IndexData(lexicon, spool.field_types, CorpusStatistics())
        with self._generation(data, overwrite=overwrite, base=base) as generation:
            generation.write(self._analysed(spool, data))
            return generation.publish(data.to_json())

    def rebuild(self, base: Manifest, spool: Spool, lexicon: Lexicon) -> int:
        """Analyse again what `base` stores, with the spooled documents in place of those with their ids."""
        new_ids = set(spool.ids())
        stored = scan(self.engine, base.generation)
        spool.add((hit["_id"], hit["_source"]) for hit in stored if hit["_id"] not in new_ids)
        return self.build(spool, lexicon, overwrite=True, base=base)

    def append(self, base: Manifest, data: IndexData, spool: Spool) -> int:
        """Add to a copy of `base`, which must have the spool's field types and today's dictionary."""
        with self._generation(data, overwrite=True, base=base, clone=True) as generation:
            self._uncount(base, spool.ids(), data.statistics)
            generation.write(self._analysed(spool, data))
            return generation.publish(data.to_json())

    def delete(self, base: Manifest, ids: list[str]) -> int:
        data = IndexData.of(base)
        with self._generation(data, overwrite=True, base=base, clone=True) as generation:
            if missing := generation.delete(ids):
                listed = ", ".join(map(repr, missing[:10]))
                raise NotFoundError(f"The index {self.name!r} has no document {listed}. Nothing was deleted.")
            self._uncount(base, iter(dict.fromkeys(ids)), data.statistics)
            return generation.publish({**base.data, "statistics": data.statistics.to_json()})

    def _generation(
        self, data: IndexData, *, overwrite: bool, base: Manifest | None, clone: bool = False
    ) -> AbstractContextManager[Generation]:
        body = load_mapping(KIND)
        body["mappings"]["properties"].update(to_properties(data.field_types))
        return new_generation(
            self.engine,
            self.name,
            KIND,
            body,
            dictionary=base.dictionary if base and clone else dictionary_version(),
            overwrite=overwrite,
            base=base,
            clone=clone,
            shards=self.shards,
            replicas=self.replicas,
        )

    def _analysed(self, spool: Spool, data: IndexData) -> Iterator[tuple[str, bytes]]:
        done = 0
        for sources, counters in analyse_in_parallel(partial(encode, data.lexicon), spool.batches()):
            data.statistics.add(len(sources), counters)
            yield from sources
            done += len(sources)
            if self.progress:
                self.progress(done / spool.count)

    def _uncount(self, base: Manifest, ids: Iterator[str], statistics: CorpusStatistics) -> None:
        """Take those of the documents that `base` has out of the statistics."""
        while batch := list(islice(ids, IDS_AT_ONCE)):
            request = {"query": {"ids": {"values": batch}}, "size": len(batch), "_source": False}
            answer = self.engine.search(base.generation, {**request, "docvalue_fields": [MENTIONS_FIELD]})
            found = [stored_mentions(hit.get("fields", {})) for hit in answer["hits"]["hits"]]
            if found:
                statistics.add(len(found), counters_of(found), sign=-1)
