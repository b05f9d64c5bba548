"""An index that someone else built, whatever its analyzers."""

from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.documents.lexicon import Lexicon, analyzer_for
from cluster_label.documents.query import Query
from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.engine import (
    Engine,
    check_expression,
)
from cluster_label.errors import InputError
from cluster_label.facets.corpus.fetched import Fetched, analysed_now, as_list
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.summaries import Summariser

TEXT_TYPES = {"text", "match_only_text", "search_as_you_type", "annotated_text"}


class ForeignIndex:
    """Hits are analysed as they come, and AND queries go through the index's own analyzers."""

    is_one_index = False  # its name may be a list, a pattern or an alias
    statistics: CorpusStatistics | None = None
    warning: str | None = None

    def __init__(self, engine: Engine, name: str, mapping: FieldMapping) -> None:
        self.engine, self.name, self.analyzer = engine, check_expression(name), analyzer_for(Lexicon())
        self._mapping = mapping
        answer = self._capabilities(mapping.fields)
        # A pattern that matches no index has no fields, and no hits either.
        self._fields = (
            [_text_field(f, answer["fields"]) for f in mapping.fields]
            if answer["indices"]
            else mapping.fields
        )

    def phrase(self, text: str) -> Query:
        return {"multi_match": {"query": text, "type": "phrase", "fields": self._fields}}

    def field_filter(self, field: str, value: Any) -> Query:
        values = as_list(value)
        found = self._capabilities([field])["fields"]
        exact = [
            name
            for name in sorted(found)
            if f"{name}.".startswith(f"{field}.") and not TEXT_TYPES & found[name].keys()
        ]
        if field not in found:
            if field != "id":
                raise InputError(f"There is no field {field!r} to filter by in {self.name!r}.")
            return {"ids": {"values": list(map(str, values))}}
        if exact:  # the field itself, or a text field's keyword
            return {"terms": {exact[0]: values}}
        return {
            "bool": {"should": [{"match_phrase": {field: item}} for item in values] or [{"match_none": {}}]}
        }

    def ranked(self, query: Query, sought: Sequence[str]) -> dict[str, Any]:
        return {"query": query}

    def fetch(self, request: Mapping[str, Any], params: Mapping[str, Any], summariser: Summariser) -> Fetched:
        return analysed_now(
            self.engine.search(self.name, request, params), request, self._mapping, summariser
        )

    def check_generation(self, hits: Sequence[Mapping[str, Any]]) -> None:
        """It has none."""

    def _capabilities(self, fields: Sequence[str]) -> Any:
        with_sub_fields = ",".join(f"{field},{field}.*" for field in fields)
        return self.engine.request("GET", self.name, "_field_caps", params={"fields": with_sub_fields})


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
