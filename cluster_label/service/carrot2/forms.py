"""The two forms of a request to `_search_with_clusters`: a JSON body, and URL parameters."""

from typing import Annotated, Any, Literal

from pydantic import AliasChoices, BaseModel, BeforeValidator, ConfigDict, Field

from cluster_label.documents.query import MAX_QUERY_LENGTH
from cluster_label.facets import FieldMapping
from cluster_label.facets.options import MAX_HITS
from cluster_label.service.carrot2.attributes import ALGORITHMS, Attributes

MaxHits = Annotated[
    Annotated[int, Field(ge=0)] | None,
    BeforeValidator(lambda value: None if value == "" else value),
    Field(description="Return at most this many hits. The clusters still name them all."),
]
Algorithm = Annotated[str | None, Field(description=f"One of: {', '.join(ALGORITHMS)}.")]
QueryHint = Annotated[
    str | None, Field(max_length=MAX_QUERY_LENGTH, description="The user's words, which never become labels.")
]
ClusterHits = Annotated[
    int | None,
    Field(ge=1, le=MAX_HITS, description="Cluster this many of the best hits. `from` and `size` then page."),
]


def _sources(name: str) -> Any:
    return Field([], validation_alias=AliasChoices(name, name.upper()))


class Sources(BaseModel):
    """Each entry is `_source.NAME`, `highlight.NAME` or `fields.NAME`."""

    title: list[str] = _sources("title")
    content: list[str] = _sources("content")
    language: list[str] = _sources("language")

    def to_mapping(self) -> FieldMapping | None:
        return FieldMapping(self.title, self.content) if self.title or self.content else None


class SearchWithClusters(BaseModel):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "search_request": {"query": {"match_phrase": {"body": "ウイルス"}}, "size": 100},
                    "query_hint": "ウイルス",
                    "field_mapping": {"title": ["_source.title"], "content": ["_source.body"]},
                    "max_hits": 10,
                }
            ]
        }
    )

    search_request: dict[str, Any] = Field({}, description="An ordinary search body.")
    query_hint: QueryHint = None
    field_mapping: Sources = Sources()
    algorithm: Algorithm = None
    language: str | None = None
    max_hits: MaxHits = None
    include_hits: bool = Field(True, description="False is the same as `max_hits: 0`.")
    create_ungrouped: bool = False
    attributes: Attributes | None = None
    cluster_aggs: dict[str, Any] | None = Field(None, description="Aggregations over each cluster's hits.")
    cluster_hits: ClusterHits = None
    excluded_labels: list[str] = []


class UrlOptions(BaseModel):
    """What both forms take from the URL."""

    routing: str | None = Field(None, max_length=200)
    preference: str | None = Field(None, max_length=100, pattern=r"^[^_]", description="A session's id.")
    search_type: Literal["query_then_fetch", "dfs_query_then_fetch"] | None = None
    search_pipeline: str | None = Field(None, max_length=200, description="OpenSearch's, for `hybrid`.")
    rest_total_hits_as_int: bool | None = None
    pretty: str | None = None

    def for_engine(self) -> dict[str, Any]:
        return self.model_dump(include=UrlOptions.model_fields.keys() - {"pretty"}, exclude_none=True)


class UriSearch(UrlOptions):
    """Lists are separated by commas."""

    model_config = ConfigDict(extra="forbid")

    q: str | None = Field(None, max_length=MAX_QUERY_LENGTH, description="In Lucene's query syntax.")
    df: str | None = None
    default_operator: str | None = None
    analyzer: str | None = None
    analyze_wildcard: bool | None = None
    lenient: bool | None = None
    size: int | None = Field(None, ge=0, le=MAX_HITS)
    start: int | None = Field(None, ge=0, alias="from")
    sort: str | None = Field(None, description="FIELD or FIELD:desc.")
    source: str | None = Field(None, alias="_source")
    source_includes: str | None = Field(None, alias="_source_includes")
    source_excludes: str | None = Field(None, alias="_source_excludes")
    stored_fields: str | None = None
    docvalue_fields: str | None = None
    track_total_hits: int | bool | None = None
    track_scores: bool | None = None
    version: bool | None = None
    seq_no_primary_term: bool | None = None
    explain: bool | None = None
    terminate_after: int | None = None
    timeout: str | None = None

    query_hint: QueryHint = None
    field_mapping_title: str | None = None
    field_mapping_content: str | None = None
    field_mapping_language: str | None = None
    field_mapping_url: str | None = None
    algorithm: Algorithm = None
    language: str | None = None
    max_hits: MaxHits = None
    include_hits: bool = True
    create_ungrouped: bool = False
    cluster_hits: ClusterHits = None
    excluded_labels: str | None = None

    def as_body(self) -> SearchWithClusters:
        sources = Sources(
            title=_items(self.field_mapping_title),
            content=_items(self.field_mapping_content),
            language=_items(self.field_mapping_language),
        )
        return SearchWithClusters(
            search_request=self._search(),
            field_mapping=sources,
            excluded_labels=_items(self.excluded_labels),
            **self._given(
                "query_hint algorithm language max_hits include_hits create_ungrouped cluster_hits"
            ),
        )

    def _search(self) -> dict[str, Any]:
        """A body, since the AND queries must repeat the query."""
        search = self._given(
            "size start track_total_hits track_scores version seq_no_primary_term explain "
            "terminate_after timeout"
        )
        if self.q is not None:
            text = {"query": self.q, **self._given("default_operator analyzer analyze_wildcard lenient")}
            search["query"] = {"query_string": text | ({"default_field": self.df} if self.df else {})}
        if self.sort:
            orders = (item.partition(":") for item in _items(self.sort))
            search["sort"] = [{field: order} if order else field for field, _, order in orders]
        if self.source in ("true", "false"):
            search["_source"] = self.source == "true"
        elif self.source or self.source_includes or self.source_excludes:
            includes = _items(self.source) + _items(self.source_includes)
            search["_source"] = {"includes": includes, "excludes": _items(self.source_excludes)}
        return search | {
            name: _items(text) for name, text in self._given("stored_fields docvalue_fields").items()
        }

    def _given(self, names: str) -> dict[str, Any]:
        return self.model_dump(include=set(names.split()), exclude_none=True, by_alias=True)


def _items(text: str | None) -> list[str]:
    return [item.strip() for item in (text or "").split(",") if item.strip()]
