"""Documents as a kind of live index. The fit is the word lists, and statistics that may lag behind writes."""

import contextlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from cluster_label.documents.encoding import encode
from cluster_label.documents.lexicon import Lexicon, WordList, with_word_lists
from cluster_label.documents.statistics import CorpusStatistics, counters_of
from cluster_label.documents.stored import (
    KIND,
    MENTIONS_FIELD,
    TEXT_FIELDS,
    TIE_BREAK_FIELD,
    IndexData,
    lexicon_of,
    stored_mentions,
)
from cluster_label.engine import Engine, EngineError, Manifest, load_mapping, scan
from cluster_label.engine.follower import chunks
from cluster_label.engine.indices import changes_since_fit, refresh
from cluster_label.engine.kinds import HIDDEN_FIELD, Encoded, Entry, Fitted, Kind, Spool
from cluster_label.engine.live import LiveIndex
from cluster_label.engine.manifest import amend_manifest
from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, read_documents, values
from cluster_label.files.table import BadRow, listed
from cluster_label.text import analyse_in_parallel

Progress = Callable[[float], None]

COUNTED_AT_ONCE = 2_000


class DocumentKind(Kind[Lexicon]):
    name = KIND
    analysed_field = TIE_BREAK_FIELD
    fit_may_lag = True

    def __init__(
        self,
        user_dict: WordList | None = None,
        stopwords: WordList | None = None,
        progress: Progress | None = None,
    ) -> None:
        # Read once, and before any work is done: a list may be faulty, or a generator.
        self._given = with_word_lists(Lexicon(), user_dict, stopwords)
        self._keeps = (user_dict is None, stopwords is None)
        self._progress = progress

    def lexicon(self, base: Manifest | None) -> Lexicon:
        """The word lists that were given, and else the stored ones."""
        stored = with_word_lists(lexicon_of(base), None, None) if base else self._given
        words, stop = (stored if keeps else self._given for keeps in self._keeps)
        return replace(words, stopwords=stop.stopwords)

    def own_fields(self, base: Manifest | None) -> Collection[str]:
        return TEXT_FIELDS

    def fit(self, engine: Engine, records: Spool, base: Manifest | None) -> Fitted:
        data = IndexData(self.lexicon(base), CorpusStatistics())
        sources = self._analysed(data.lexicon, records, statistics=data.statistics)
        return Fitted(load_mapping(KIND), sources, data.to_json)

    def load(self, engine: Engine, manifest: Manifest) -> Lexicon:
        return lexicon_of(manifest)

    def encode(self, engine: Engine, fit: Lexicon, records: list[Entry]) -> Iterable[Encoded]:
        with Spool() as spool:  # whose batches bound the memory that analysis takes
            for lines in spool.fill(records).batches():
                yield from encode(fit, lines)[0]

    def encode_spool(self, engine: Engine, fit: Lexicon, records: Spool, skip: int) -> Iterator[Encoded]:
        return self._analysed(fit, records, skip)

    def check(self, base: Manifest, source: dict[str, Any]) -> dict[str, Any]:
        """Without a `body`, the text is looked for as it is in a file."""
        fields = {name: value for name, value in source.items() if name != HIDDEN_FIELD}
        if "body" not in fields:
            kept = {name: fields.pop(name) for name in ("id", "url") if name in fields}
            fields = _with_text_found(fields) | kept
        for name in TEXT_FIELDS:
            if not isinstance(fields.setdefault(name, ""), str):
                try:
                    fields[name] = values.text(fields[name])
                except BadRow as fault:
                    raise InputError(f"The field {name!r} {fault}.") from None
        return fields

    def refit(self, index: LiveIndex, manifest: Manifest) -> None:
        """Count the stored analyses again. No document depends on the counts, so the generation stays."""
        engine, statistics = index.engine, CorpusStatistics()
        operations = manifest.operations + changes_since_fit(engine, manifest)
        with contextlib.suppress(EngineError):  # an account may lack the right, and then counts a few less
            refresh(engine, manifest.generation)
        request = {"stored_fields": "_none_", "docvalue_fields": [MENTIONS_FIELD], "size": COUNTED_AT_ONCE}
        hits = scan(engine, manifest.generation, {**request, "query": {"exists": {"field": TIE_BREAK_FIELD}}})
        for some in chunks(hits, COUNTED_AT_ONCE):
            statistics.add(len(some), counters_of([stored_mentions(hit.get("fields", {})) for hit in some]))
        data = {**manifest.data, "statistics": statistics.to_json()}
        amend_manifest(
            engine,
            manifest,
            lambda latest: replace(latest, data=data, count=statistics.documents, operations=operations),
        )

    def _analysed(
        self, lexicon: Lexicon, records: Spool, skip: int = 0, statistics: CorpusStatistics | None = None
    ) -> Iterator[Encoded]:
        done = skip
        for sources, counters in analyse_in_parallel(partial(encode, lexicon), records.batches(skip)):
            if statistics is not None:
                statistics.add(len(sources), counters)
            yield from sources
            done += len(sources)
            if self._progress:
                self._progress(done / len(records))


def _with_text_found(fields: dict[str, Any]) -> dict[str, Any]:
    if not any(isinstance(value, str) for value in fields.values()):
        return fields
    try:
        return next(read_documents([fields], ReadOptions(columns={"id": "", "url": ""}))).fields
    except InputError:
        raise InputError(f"It is not clear which of {listed(fields)} is the text. Name it `body`.") from None
