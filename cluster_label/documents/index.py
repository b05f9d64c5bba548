"""Writing to an index of documents."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from cluster_label.documents.indexing import Writer, new_spool
from cluster_label.documents.lexicon import Lexicon, WordList, with_word_lists
from cluster_label.documents.stored import KIND, IndexData
from cluster_label.engine import Engine, claim_name, read_manifest
from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, Source, read_documents
from cluster_label.text import dictionary_version

Progress = Callable[[float], None]


@dataclass(frozen=True)
class DocumentIndex:
    """The index `name` on an engine. Each write publishes a whole new state or changes nothing, and
    returns the number of documents that the index then has."""

    engine: Engine
    name: str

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
            raise InputError("Give --replace or --append, not both.")
        exists = claim_name(self.engine, self.name, overwrite=replace or append) is not None
        base = read_manifest(self.engine, self.name, KIND) if append and exists else None
        stored = IndexData.of(base) if base else None
        lexicon = with_word_lists(stored.lexicon if stored else Lexicon(), user_dict, stopwords)
        writer = Writer(self.engine, self.name, shards, replicas, progress)
        with new_spool() as spool:
            spool.field_types.update(stored.field_types if stored else {})
            spool.add(
                (record.id, record.fields) for record in read_documents(source, options or ReadOptions())
            )
            if base is None or stored is None:
                return writer.build(spool, lexicon, overwrite=replace)
            built_with = (stored.lexicon, stored.field_types, base.dictionary)
            if built_with == (lexicon, spool.field_types, dictionary_version()):
                return writer.append(base, stored, spool)
            return writer.rebuild(base, spool, lexicon)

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
        base = read_manifest(self.engine, self.name, KIND)
        lexicon = with_word_lists(IndexData.of(base).lexicon, user_dict, stopwords)
        with new_spool() as spool:
            return Writer(self.engine, self.name, shards, replicas, progress).rebuild(base, spool, lexicon)

    def delete(self, ids: str | Iterable[str]) -> int:
        """Remove documents. If one of them is not there, none is removed."""
        base = read_manifest(self.engine, self.name, KIND)
        return Writer(self.engine, self.name).delete(
            base, [ids] if isinstance(ids, str) else list(map(str, ids))
        )
