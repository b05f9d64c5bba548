"""An index of ours, which stores each document's analysis."""

from collections.abc import Sequence
from typing import Any

from cluster_label.documents.filters import Field
from cluster_label.documents.query import Query
from cluster_label.documents.relevance import keyword_scores, sentence_scores
from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.documents.stored import TEXT_FIELDS, TIE_BREAK_FIELD, IndexData
from cluster_label.engine import Engine, Manifest, check_generation
from cluster_label.engine.manifest import HIDE_MANIFEST
from cluster_label.errors import InputError
from cluster_label.facets.corpus.bounded import bounded_search
from cluster_label.facets.corpus.fetched import Fetched, analysed
from cluster_label.facets.corpus.hit_texts import hit_texts
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.corpus.own_hits import ANALYSIS, OUR_MAPPING, OwnHits, Stored
from cluster_label.facets.corpus.protocol import Body
from cluster_label.facets.summaries import Summariser
from cluster_label.text import Analyzer, dictionary_version, phrase_query

# A page this short, and this near the top, rides on the search for the clustered hits as an aggregation.
LONGEST_RIDING_PAGE = 25
TOP_HITS_WINDOW = 100  # the engines' limit on its `from` plus `size`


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
        self.hits = OwnHits(engine, manifest, data.fields, analyzer)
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

    @property
    def warning(self) -> str | None:
        causes = []
        if self._manifest.dictionary != dictionary_version():
            causes.append(
                f"The index was analysed with {self._manifest.dictionary}, and this is "
                f"{dictionary_version()}, so searches may miss spelling variants."
            )
        if count := len(self.hits.unanalysed):
            causes.append(
                f"{count:,} of the hits {'was' if count == 1 else 'were'} written straight to the engine, "
                "so neither words nor facets find them."
            )
        return (
            " ".join([*causes, f"Run `cluster-label reindex --index {self._manifest.home}`."])
            if causes
            else None
        )

    def phrase(self, text: str) -> Query:
        return phrase_query(self.analyzer, text, TEXT_FIELDS)

    def typed(self, text: str) -> Query:
        return self.phrase(text)

    def partial(self, text: str) -> Query:
        return {"bool": {"should": sentence_scores(self.analyzer, text)}}

    def fields(self) -> dict[str, Field]:
        return {name: field for name, typed in self._field_types.items() if (field := Field.of(*typed))}

    def field_filter(self, field: str, value: Any) -> Query:
        return self._field_types.filter(field, value)

    def reach(self, field: str, query: Query) -> Query:
        """None of our fields is nested."""
        return query

    def ranked(self, query: Query, sought: Sequence[str]) -> dict[str, Any]:
        scored = {"bool": {"filter": query, "should": keyword_scores(self.analyzer, sought)}}
        return {"query": scored, "sort": ["_score", TIE_BREAK_FIELD]}

    def visible(self, request: Body) -> Body:
        """Our own alias hides the reserved documents. A user's does not."""
        if self.name == self._manifest.home:
            return request
        if "retriever" in request:  # which may not stand beside a query
            others = [request["post_filter"]] if "post_filter" in request else []
            return {**request, "post_filter": {"bool": {"filter": [HIDE_MANIFEST, *others]}}}
        return {
            **request,
            "query": {"bool": {"must": request.get("query") or {"match_all": {}}, "filter": HIDE_MANIFEST}},
        }

    def fetch(self, request: Body, params: Body, summariser: Summariser) -> Fetched:
        if self._mapping is None:
            return _summarised(self.hits.as_asked(request, params), summariser)
        response = bounded_search(self.engine, self.name, request, params)
        self.check_generation(hits := response["hits"]["hits"])
        texts = hit_texts(self.engine, self.name, self._mapping, hits, request, params)
        return analysed(response, texts, self.analyzer, summariser)

    def fetch_with_page(
        self, request: Body, page: Body, params: Body, summariser: Summariser
    ) -> tuple[Fetched, Fetched | None]:
        if self._mapping is not None:
            return self.fetch(request, params, summariser), None
        if not 0 < page["size"] <= min(LONGEST_RIDING_PAGE, TOP_HITS_WINDOW - page["from"]):
            return _summarised(self.hits.as_copies(request, params), summariser), None
        riding = {"page": {"top_hits": {**page, "docvalue_fields": ANALYSIS}}}
        clustered = self.hits.as_copies({**request, "aggs": {**request.get("aggs", {}), **riding}}, params)
        returned = self.hits.from_sources(clustered.response["aggregations"].pop("page"))
        return _summarised(clustered, summariser), _summarised(returned, summariser)

    def check_generation(self, hits: Sequence[Body]) -> None:
        check_generation(self.engine, self._manifest, hits)


def _summarised(stored: Stored, summariser: Summariser) -> Fetched:
    each = zip(stored.texts, stored.mentions, strict=True)
    return Fetched(
        stored.response, stored.texts, [summariser.from_stored(*text, found) for text, found in each]
    )
