"""An index that someone else built, whatever its analyzers."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

from cluster_label.documents.filters import Field
from cluster_label.documents.lexicon import Lexicon, analyzer_for
from cluster_label.documents.query import Query
from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.engine import Engine, check_expression
from cluster_label.errors import InputError
from cluster_label.facets.corpus import bigrams
from cluster_label.facets.corpus.bounded import bounded_search
from cluster_label.facets.corpus.capabilities import Capabilities
from cluster_label.facets.corpus.fetched import Fetched, analysed, as_list
from cluster_label.facets.corpus.foreign_fields import typed_fields
from cluster_label.facets.corpus.foreign_filters import value_filter, within_nested
from cluster_label.facets.corpus.hit_texts import hit_texts
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.corpus.protocol import Body
from cluster_label.facets.summaries import Summariser


class ForeignIndex:
    """Hits are analysed as they come, and AND queries go through the index's own analyzers."""

    is_one_index = False  # its name may be a list, a pattern or an alias
    statistics: CorpusStatistics | None = None

    def __init__(self, engine: Engine, name: str, mapping: FieldMapping) -> None:
        self.engine, self.name, self.analyzer = engine, check_expression(name), analyzer_for(Lexicon())
        self._mapping = mapping
        self._capabilities = Capabilities(engine, name, mapping.fields)
        self._warnings: dict[str, None] = {}
        self._fields = mapping.fields
        if not self._capabilities.indices:
            self._warn(f"No index matches {name!r}.")
            return
        self._fields = [self._capabilities.text_field(field) for field in mapping.fields]
        if lacking := self._capabilities.lacking(mapping.main_fields):
            self._warn(_lack(lacking, mapping.main_fields))

    @property
    def warning(self) -> str | None:
        return " ".join(self._warnings) or None

    def phrase(self, text: str) -> Query:
        return {"multi_match": {"query": text, "type": "phrase", "fields": self._fields}}

    def typed(self, text: str) -> Query:
        """A word or phrase of the user's query. Unlike a label, it must be found wherever it stands."""
        if not (bigrams.LONE_AT_AN_END.search(text) and self._paired_fields):
            return self.phrase(text)
        if bigrams.LONE_CHARACTER.fullmatch(text):
            return {"bool": {"should": [self.phrase(text), *bigrams.in_any_pair(text, self._paired_fields)]}}
        self._warn(
            f"This index's analyzer holds Japanese as pairs of characters, so it cannot find {text} where "
            "other Japanese touches it. Type one more character at that end."
        )
        return self.phrase(text)

    def partial(self, text: str) -> Query:
        return {"multi_match": {"query": text, "type": "most_fields", "fields": self._fields}}

    def field_filter(self, field: str, value: Any) -> Query:
        capabilities = Capabilities(self.engine, self.name, [field])
        if capabilities[field]:
            return value_filter(capabilities, field, as_list(value))
        if field != "id":
            raise InputError(f"There is no field {field!r} to filter by in {self.name!r}.")
        return {"ids": {"values": list(map(str, as_list(value)))}}

    def fields(self) -> dict[str, Field]:
        return typed_fields(self._all_fields)

    def reach(self, field: str, query: Query) -> Query:
        return within_nested(self._all_fields, field, query)

    def ranked(self, query: Query, sought: Sequence[str]) -> dict[str, Any]:
        # A pattern or an alias may take in any index, but one that is named was meant to be searched.
        named = self.name.split(",")
        if lacking := [index for index in self._capabilities.lacking(self._mapping.fields) if index in named]:
            raise InputError(_lack(lacking, self._mapping.fields))
        return {"query": query}

    def visible(self, request: Body) -> Body:
        return request

    def fetch(self, request: Body, params: Body, summariser: Summariser) -> Fetched:
        response = bounded_search(self.engine, self.name, request, params)
        hits = response["hits"]["hits"]
        texts = hit_texts(self.engine, self.name, self._mapping, hits, request, params)
        if hits and not any(map(any, texts)):
            self._warn(
                f"No hit has any text in {' or '.join(self._mapping.fields)}, so nothing is clustered. "
                "The index must keep that text, in _source or as a stored field."
            )
        return analysed(response, texts, self.analyzer, summariser)

    def fetch_with_page(
        self, request: Body, page: Body, params: Body, summariser: Summariser
    ) -> tuple[Fetched, None]:
        return self.fetch(request, params, summariser), None

    def check_generation(self, hits: Sequence[Mapping[str, Any]]) -> None:
        """It has none."""

    @cached_property
    def _all_fields(self) -> Capabilities:
        return Capabilities(self.engine, self.name)

    @cached_property
    def _paired_fields(self) -> list[str]:
        return bigrams.paired_fields(self.engine, self.name, self._fields)

    def _warn(self, message: str) -> None:
        self._warnings[message] = None


def _lack(indices: Sequence[str], fields: Sequence[str]) -> str:
    listed = ", ".join(indices[:5]) + (f" and {len(indices) - 5} more" if len(indices) > 5 else "")
    return (
        f"There is no field {' or '.join(fields)} in {listed}, so its text is not searched. "
        "Name its fields too, after a comma, or leave it out."
    )
