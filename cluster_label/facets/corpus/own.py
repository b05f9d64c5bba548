"""An index of ours, which stores each document's analysis."""

from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.documents.query import Query
from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.documents.stored import (
    MENTIONS_FIELD,
    TEXT_FIELDS,
    TIE_BREAK_FIELD,
    IndexData,
    stored_mentions,
)
from cluster_label.engine import (
    Engine,
    Manifest,
    check_generation,
)
from cluster_label.errors import InputError
from cluster_label.facets.corpus.fetched import Fetched, analysed_now, as_list
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.summaries import Summariser
from cluster_label.text import Analyzer, dictionary_version, phrase_query
from cluster_label.text.phrases import WORDS_FIELD
from cluster_label.text.words import terms_of

OUR_MAPPING = FieldMapping(("_source.title",), ("_source.body",))


class OwnIndex:
    is_one_index = True

    def __init__(
        self,
        engine: Engine,
        manifest: Manifest,
        data: IndexData,
        analyzer: Analyzer,
        mapping: FieldMapping | None,
    ) -> None:
        self.engine, self.name, self.analyzer = engine, manifest.name, analyzer
        self.statistics: CorpusStatistics | None = data.statistics
        self._manifest, self._field_types = manifest, data.fields
        same = mapping is None or (tuple(mapping.title), tuple(mapping.content)) == (
            OUR_MAPPING.title,
            OUR_MAPPING.content,
        )
        self._mapping = None if same else mapping
        for name in mapping.fields if mapping else ():
            if name not in TEXT_FIELDS:
                raise InputError(
                    f"The field {name!r} cannot answer AND queries: only title and body are indexed text."
                )
        self.warning = None
        if manifest.dictionary != dictionary_version():
            self.warning = (
                f"The index was analysed with {manifest.dictionary}, and this is {dictionary_version()}, so "
                f"searches may miss spelling variants. Run `cluster-label reindex --index {self.name}`."
            )

    def phrase(self, text: str) -> Query:
        return phrase_query(self.analyzer, text, TEXT_FIELDS)

    def field_filter(self, field: str, value: Any) -> Query:
        return self._field_types.filter(field, value)

    def ranked(self, query: Query, sought: Sequence[str]) -> dict[str, Any]:
        """The part of a search request that finds `query` and orders its hits."""
        terms = terms_of(word for phrase in sought for word in self.analyzer.words(phrase))
        scored: list[Query] = [{"match": {WORDS_FIELD: terms}}]
        scored += [{"match": {"title": {"query": phrase, "operator": "and"}}} for phrase in sought]
        return {"query": {"bool": {"filter": query, "should": scored}}, "sort": ["_score", TIE_BREAK_FIELD]}

    def fetch(self, request: Mapping[str, Any], params: Mapping[str, Any], summariser: Summariser) -> Fetched:
        if self._mapping is not None:
            response = self.engine.search(self.name, request, params)
            self.check_generation(response["hits"]["hits"])
            return analysed_now(response, request, self._mapping, summariser)

        added = {"docvalue_fields": [MENTIONS_FIELD]}
        if "_source" in request or "stored_fields" in request:  # the caller may not want the text, but we do
            added["fields"] = [name for name in TEXT_FIELDS if name not in as_list(request.get("fields"))]
        extended = {key: [*as_list(request.get(key)), *names] for key, names in added.items()}
        response = self.engine.search(self.name, {**request, **extended}, params)
        self.check_generation(response["hits"]["hits"])
        texts, summaries = [], []
        for hit in response["hits"]["hits"]:
            fields = hit.pop("fields", {})
            if "fields" in added:
                title, body = (fields.get(name, [""])[0] for name in TEXT_FIELDS)
            else:
                title, body = hit["_source"]["title"], hit["_source"]["body"]
            texts.append((title, body))
            summaries.append(summariser.from_stored(title, body, stored_mentions(fields)))
            for name in (MENTIONS_FIELD, *added.get("fields", ())):
                fields.pop(name, None)
            if fields:
                hit["fields"] = fields
        return Fetched(response, texts, summaries)

    def check_generation(self, hits: Sequence[Mapping[str, Any]]) -> None:
        check_generation(self.engine, self._manifest, hits)
