"""The two kinds of index that can be faceted: ours, which store their analysis, and anyone else's."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from cluster_label.engine import (
    Engine,
    Manifest,
    NotOursError,
    check_expression,
    check_generation,
    field_filter,
)
from cluster_label.errors import InputError
from cluster_label.facets.field_types import MAX_FIELDS
from cluster_label.facets.mapping import FieldMapping
from cluster_label.facets.statistics import CorpusStatistics
from cluster_label.facets.stored import (
    INDICES,
    MENTIONS_FIELD,
    TEXT_FIELDS,
    TIE_BREAK_FIELD,
    IndexData,
    Lexicon,
    analyzer_for,
    stored_mentions,
)
from cluster_label.facets.summaries import Summariser, Summary
from cluster_label.facets.syntax import Query
from cluster_label.text import Analyzer, dictionary_version, phrase_query
from cluster_label.text.phrases import WORDS_FIELD

Result = TypeVar("Result")
OUR_MAPPING = FieldMapping(("_source.title",), ("_source.body",))
TEXT_TYPES = {"text", "match_only_text", "search_as_you_type", "annotated_text"}


class Fetched(NamedTuple):
    response: dict[str, Any]
    texts: list[tuple[str, str]]
    summaries: list[Summary]


class OwnIndex:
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
        self._manifest, self._field_types = manifest, data.field_types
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
        known = ["id", *self._field_types]
        if len(known) <= MAX_FIELDS and not any(f"{field}.".startswith(f"{name}.") for name in known):
            raise InputError(f"There is no field {field!r} to filter by. The index has {', '.join(known)}.")
        return field_filter(field, value)

    def ranked(self, query: Query, sought: Sequence[str]) -> dict[str, Any]:
        """The part of a search request that finds `query` and orders its hits."""
        terms = " ".join(word.terms for phrase in sought for word in self.analyzer.words(phrase))
        scored: list[Query] = [{"match": {WORDS_FIELD: terms}}]
        scored += [{"match": {"title": {"query": phrase, "operator": "and"}}} for phrase in sought]
        return {"query": {"bool": {"filter": query, "should": scored}}, "sort": ["_score", TIE_BREAK_FIELD]}

    def fetch(self, request: Mapping[str, Any], params: Mapping[str, Any], summariser: Summariser) -> Fetched:
        if self._mapping is not None:
            response = self.engine.search(self.name, request, params)
            self.check_generation(response["hits"]["hits"])
            return _analysed_now(response, request, self._mapping, summariser)

        added = {"docvalue_fields": [MENTIONS_FIELD]}
        if "_source" in request or "stored_fields" in request:  # the caller may not want the text, but we do
            added["fields"] = [name for name in TEXT_FIELDS if name not in _as_list(request.get("fields"))]
        extended = {key: [*_as_list(request.get(key)), *names] for key, names in added.items()}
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


class ForeignIndex:
    """Hits are analysed as they come, and AND queries go through the index's own analyzers."""

    statistics: CorpusStatistics | None = None
    warning: str | None = None

    def __init__(self, engine: Engine, name: str, mapping: FieldMapping) -> None:
        self.engine, self.name, self.analyzer = engine, check_expression(name), analyzer_for(Lexicon())
        self._mapping = mapping
        answer = engine.request(
            "GET", name, "_field_caps", params={"fields": ",".join(f"{f},{f}.*" for f in mapping.fields)}
        )
        # A pattern that matches no index has no fields, and no hits either.
        self._fields = (
            [_text_field(f, answer["fields"]) for f in mapping.fields]
            if answer["indices"]
            else mapping.fields
        )

    def phrase(self, text: str) -> Query:
        return {"multi_match": {"query": text, "type": "phrase", "fields": self._fields}}

    def field_filter(self, field: str, value: Any) -> Query:
        return {
            "bool": {
                "should": [{"match_phrase": {field: {"query": item}}} for item in _as_list(value)],
                "minimum_should_match": 1,
            }
        }

    def ranked(self, query: Query, sought: Sequence[str]) -> dict[str, Any]:
        return {"query": query}

    def fetch(self, request: Mapping[str, Any], params: Mapping[str, Any], summariser: Summariser) -> Fetched:
        return _analysed_now(
            self.engine.search(self.name, request, params), request, self._mapping, summariser
        )

    def check_generation(self, hits: Sequence[Mapping[str, Any]]) -> None:
        """It has none."""


Target = OwnIndex | ForeignIndex


def on_target(
    engine: Engine, index: str, mapping: FieldMapping | None, work: Callable[[Target], Result]
) -> Result:
    """Run `work` on the index, and again if it is one of ours and was replaced meanwhile."""
    try:
        return INDICES.run(
            engine, index, lambda manifest, parsed: work(OwnIndex(engine, manifest, *parsed, mapping))
        )
    except NotOursError:
        if mapping is None:
            raise InputError(
                f"{index!r} is not one index built by cluster-label, so name the fields that hold its text: "
                "--title-field and --body-field, or field_mapping."
            ) from None
    return work(ForeignIndex(engine, index, mapping))


def _analysed_now(
    response: dict[str, Any], request: Mapping[str, Any], mapping: FieldMapping, summariser: Summariser
) -> Fetched:
    texts = mapping.texts(response["hits"]["hits"], request)
    return Fetched(response, texts, [summariser.from_text(title, body) for title, body in texts])


def _text_field(name: str, capabilities: Mapping[str, Mapping[str, Any]]) -> str:
    """The field itself if phrases can be searched for in it, or else a sub-field where they can."""
    types = capabilities.get(name, {})
    parents = (name.rsplit(".", depth)[0] for depth in range(1, name.count(".") + 1))
    if any("nested" in capabilities.get(parent, {}) for parent in parents):
        cause = "it is inside a nested field"
    else:
        sub_fields = sorted(capabilities) if not {"object", "nested"} & types.keys() else []
        for candidate in (name, *(field for field in sub_fields if field.startswith(f"{name}."))):
            found = capabilities.get(candidate, {})
            if found and all(kind in TEXT_TYPES and field["searchable"] for kind, field in found.items()):
                return candidate
        others = " and ".join(sorted(types.keys() - TEXT_TYPES))
        cause = (
            f"its type is {others}"
            if others
            else "it is not indexed"
            if types
            else "the mapping has no such field"
        )
    raise InputError(f"The field {name!r} cannot answer AND queries: {cause}. Name an indexed text field.")


def _as_list(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
