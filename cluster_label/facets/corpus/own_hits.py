"""Fetching hits from an index of ours, with the analysis that it stored for each."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from cluster_label.documents.copies import TEXT_COPY_FIELD, read_text_copy
from cluster_label.documents.stored import MENTIONS_FIELD, TIE_BREAK_FIELD, stored_mentions
from cluster_label.engine import Engine, Manifest, check_generation
from cluster_label.engine.field_types import FieldTypes
from cluster_label.facets.corpus.bounded import bounded_search
from cluster_label.facets.corpus.fetched import as_list
from cluster_label.facets.corpus.hit_texts import hit_texts
from cluster_label.facets.corpus.mapping import FieldMapping, values_at
from cluster_label.text import Analyzer
from cluster_label.text.mentions import Mentions

OUR_MAPPING = FieldMapping(("_source.title",), ("_source.body",))
ANALYSIS = (MENTIONS_FIELD, TIE_BREAK_FIELD)
_LIMIT_THE_SOURCE = {"_source", "stored_fields", "script_fields", "_source_includes", "_source_excludes"}


class Stored(NamedTuple):
    response: dict[str, Any]
    """Without the hidden fields."""
    texts: list[tuple[str, str]]
    """Readable, so that the mentions' places fit them."""
    mentions: list[Mentions]


class OwnHits:
    def __init__(self, engine: Engine, manifest: Manifest, fields: FieldTypes, analyzer: Analyzer) -> None:
        self._engine, self._manifest, self._analyzer = engine, manifest, analyzer
        self._fields = fields
        self.has_copies = manifest.format > 1
        self.unanalysed: set[str] = set()  # the ids of hits that someone wrote straight to the engine

    def as_asked(self, request: Mapping[str, Any], params: Mapping[str, Any]) -> Stored:
        if _LIMIT_THE_SOURCE.isdisjoint([*request, *params]):
            return self.from_sources(self._search(request, ANALYSIS, params))
        # The caller may not want the text, but we do.
        response = self._search(request, [*ANALYSIS, *[TEXT_COPY_FIELD] * self.has_copies], params)
        hits = response["hits"]["hits"]
        if _all_have_copies(hits):
            return self._stored(response, [read_text_copy(_copy_of(hit))[1:] for hit in hits])
        texts = hit_texts(self._engine, self._manifest.name, OUR_MAPPING, hits, request, params)
        return self._stored(response, [self._readable(*text) for text in texts])

    def as_copies(self, request: Mapping[str, Any], params: Mapping[str, Any]) -> Stored:
        """From doc values alone, if the hits have them. The hits then have no `_source`."""
        if self.has_copies:
            response = self._search(
                {**request, "stored_fields": "_none_"}, [MENTIONS_FIELD, TEXT_COPY_FIELD], params
            )
            if _all_have_copies(hits := response["hits"]["hits"]):
                texts = []
                for hit in hits:
                    hit["_id"], title, body = read_text_copy(_copy_of(hit))
                    texts.append((title, body))
                return self._stored(response, texts)
        return self.as_asked(request, params)

    def from_sources(self, response: dict[str, Any]) -> Stored:
        """For hits with their whole source and the doc values of `ANALYSIS`."""
        sources = (hit.get("_source", {}) for hit in response["hits"]["hits"])
        return self._stored(response, [self._readable(_text(s, "title"), _text(s, "body")) for s in sources])

    def _search(
        self, request: Mapping[str, Any], doc_values: Sequence[str], params: Mapping[str, Any]
    ) -> dict[str, Any]:
        asked = {**request, "docvalue_fields": [*as_list(request.get("docvalue_fields")), *doc_values]}
        response = bounded_search(self._engine, self._manifest.name, asked, params)
        check_generation(self._engine, self._manifest, response["hits"]["hits"])
        return response

    def _stored(self, response: dict[str, Any], texts: list[tuple[str, str]]) -> Stored:
        found = []
        for hit in response["hits"]["hits"]:
            fields = hit.pop("fields", {})
            found.append(stored_mentions(fields))
            if TIE_BREAK_FIELD not in fields and TEXT_COPY_FIELD not in fields:
                self.unanalysed.add(hit.get("_id", ""))
            for name in (*ANALYSIS, TEXT_COPY_FIELD):
                fields.pop(name, None)
            if fields:
                hit["fields"] = fields
            if "_source" in hit:
                hit["_source"] = self._fields.restored(hit["_source"])
        return Stored(response, texts, found)

    def _readable(self, title: str, body: str) -> tuple[str, str]:
        return self._analyzer.readable(title), self._analyzer.readable(body)


def _all_have_copies(hits: list[dict[str, Any]]) -> bool:
    return all(TEXT_COPY_FIELD in hit.get("fields", ()) for hit in hits)


def _copy_of(hit: Mapping[str, Any]) -> str:
    return str(hit["fields"][TEXT_COPY_FIELD][0])


def _text(source: Mapping[str, Any], name: str) -> str:
    """A document that someone wrote straight to the engine may hold anything there, or nothing."""
    value = source.get(name)
    return value if isinstance(value, str) else "\n".join(values_at(source, name))
