"""Writing to an index of documents."""

from collections.abc import Iterable
from dataclasses import dataclass

from cluster_label.documents.indexing import DocumentKind, Progress
from cluster_label.documents.lexicon import WordList
from cluster_label.documents.stored import KIND, lexicon_of
from cluster_label.engine import Engine, read_manifest
from cluster_label.engine.intake import Report
from cluster_label.engine.live import LiveIndex
from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, Source, read_documents


@dataclass(frozen=True)
class DocumentIndex:
    """The index `name` on an engine. Each write is visible on return, and returns the number of documents
    that the index then has."""

    engine: Engine
    name: str

    @property
    def live(self) -> LiveIndex:
        """For single records, with versions and partial updates."""
        return LiveIndex(self.engine, self.name, DocumentKind())

    def index(
        self,
        source: Source,
        *,
        replace: bool = False,
        append: bool = False,
        user_dict: WordList | None = None,
        stopwords: WordList | None = None,
        shards: int | None = None,
        replicas: int | None = None,
        options: ReadOptions | None = None,
        progress: Progress | None = None,
    ) -> int:
        """Index files, folders or records. `append` adds or updates by id, and keeps the stored word lists
        unless others are given. `progress` hears the share analysed; `options` has one for reading."""
        if replace and append:
            raise InputError("Give the option `replace` or the option `append`, not both.")
        options, kind = options or ReadOptions(), DocumentKind(user_dict, stopwords, progress)
        live, records = LiveIndex(self.engine, self.name, kind), read_documents(source, options)
        if not append:
            return live.build(
                records, replace=replace, shards=shards, replicas=replicas, report=options.report
            )
        has_other_words = False
        if (user_dict is not None or stopwords is not None) and live.exists():
            base = read_manifest(self.engine, self.name, KIND)
            has_other_words = kind.lexicon(base) != lexicon_of(base)
        return live.append(
            records, shards=shards, replicas=replicas, report=options.report, rebuild_first=has_other_words
        )

    def reindex(
        self,
        *,
        user_dict: WordList | None = None,
        stopwords: WordList | None = None,
        shards: int | None = None,
        replicas: int | None = None,
        progress: Progress | None = None,
    ) -> int:
        """Analyse the stored documents again, with today's dictionary and any new word lists."""
        live = LiveIndex(self.engine, self.name, DocumentKind(user_dict, stopwords, progress))
        return live.reindex(shards=shards, replicas=replicas)

    def delete(self, ids: str | Iterable[str], *, report: Report = None) -> int:
        """Remove documents. If one of them is not there, none is removed."""
        return self.live.delete([ids] if isinstance(ids, str) else map(str, ids), report=report)
