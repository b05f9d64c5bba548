"""The Python API for an index of documents."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cluster_label.engine import Engine, claim_name, read_manifest
from cluster_label.errors import InputError, check_range
from cluster_label.facets.indexing import Writer, new_spool
from cluster_label.facets.lexicon import WordList, with_word_lists
from cluster_label.facets.mapping import FieldMapping
from cluster_label.facets.options import MAX_HITS, FacetOptions
from cluster_label.facets.results import Facets
from cluster_label.facets.search import facets_of
from cluster_label.facets.stored import KIND, IndexData, Lexicon
from cluster_label.facets.targets import Target, on_target
from cluster_label.files import ReadOptions, Source, read_documents
from cluster_label.text import dictionary_version
from cluster_label.text.syntax import (
    MAX_QUERY_LENGTH,
    MAX_TERMS,
    Term,
    parse_query,
    sought_phrases,
    to_clauses,
)

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Documents:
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

    def search(
        self,
        query: str,
        *,
        hits: int = 100,
        within: str | Sequence[str] = (),
        filters: Mapping[str, Any] | Sequence[tuple[str, Any]] = (),
        method: str = "default",
        clusters: int | None = None,
        excluded_labels: Sequence[str] = (),
        title_field: str | None = None,
        body_field: str | None = None,
        cluster_aggs: Mapping[str, Any] | None = None,
    ) -> Facets:
        """Cluster the best `hits` matches of words, "phrases" and -exclusions.

        `within` drills down into labels. Every filter must hold; one whose value is a list takes any of them.
        `title_field` and `body_field` name the text of an index that cluster-label did not build.
        """
        options = FacetOptions(method, clusters, excluded_labels=excluded_labels)
        labels = [within] if isinstance(within, str) else within
        pairs = list(filters.items() if isinstance(filters, Mapping) else filters)
        check_range("The number of hits", hits, 1, MAX_HITS)
        check_range("The number of filters", len(pairs), 0, MAX_TERMS)
        check_range("The number of labels to search within", len(labels), 0, MAX_TERMS)
        check_range(
            "The number of characters in the labels to search within",
            sum(map(len, labels)),
            0,
            MAX_QUERY_LENGTH,
        )
        terms = parse_query(query)
        drilled = [Term(text, quoted=True) for label in labels if (text := label.strip())]
        mapping = None
        if title_field or body_field:
            mapping = FieldMapping(
                *([f"_source.{name}"] if name else [] for name in (title_field, body_field))
            )

        def work(target: Target) -> Facets:
            sought = sought_phrases(terms + drilled, target.analyzer)
            clauses = to_clauses(terms, target.analyzer, target.phrase)
            clauses["must"] += [target.phrase(term.text) for term in drilled]
            clauses["filter"] = [target.field_filter(field, value) for field, value in pairs]
            request = {**target.ranked({"bool": clauses}, sought), "size": hits, "track_total_hits": True}
            # Scores from the statistics of all shards, so that their number does not change the hits.
            return facets_of(
                target, request, sought, options, cluster_aggs, {"search_type": "dfs_query_then_fetch"}
            )

        return on_target(self.engine, self.name, mapping, work)
