"""The shapes of responses, for the OpenAPI description. Responses are not validated against them."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from cluster_label.ranking import Area, Schema

_CONCORDANCE = "The share of the cluster that the query AND the label finds."
_TOTAL = "All matches of the query AND the label, among the hits or not."
_NARROWS = "False if every match has the label, so that a drill-down would change nothing."


class Label(BaseModel):
    label: str
    concordance: float = Field(description=_CONCORDANCE)
    total: int = Field(description=_TOTAL)
    narrows: bool = Field(description=_NARROWS)


class Cluster(BaseModel):
    id: int
    score: float
    label: str
    phrases: list[str]
    documents: list[str] = Field([], description="The ids of its hits.")
    positions: list[int] = Field([], description="Their places among the clustered hits, from 0.")
    concordance: float | None = Field(None, description=_CONCORDANCE)
    total: int | None = Field(None, description=_TOTAL)
    narrows: bool | None = Field(None, description=_NARROWS)
    runners_up: list[Label] = []
    filter: dict[str, Any] = Field({}, description="Query DSL that finds the label.")
    aggregations: dict[str, Any] = Field({}, description="The answers to `cluster_aggs`.")
    other_topics: bool = Field(False, description="Marks the group of hits that are in no cluster.")


class Hits(BaseModel):
    total: dict[str, Any] | int = {}
    hits: list[dict[str, Any]]


class Notice(BaseModel):
    code: str = Field(
        description="partial, no_clusters, past_the_end, or why nothing matches: no_documents, "
        "narrowed_away, excluded_away, missing_words or not_together."
    )
    message: str
    count: int | None = None
    words: list[str] = []


class ClusteredSearch(BaseModel):
    took: int
    timed_out: bool
    hits: Hits
    clusters: list[Cluster]
    info: dict[str, str]
    notices: list[Notice] = []


class Bucket(BaseModel):
    key: str | float
    key_as_string: str | None = None
    doc_count: int
    from_: str | float | None = Field(None, alias="from")
    to: str | float | None = Field(None, description="Where the next range begins.")
    filter: str = Field(description="The `filter` that narrows the search to these matches.")


class Counts(BaseModel):
    buckets: list[Bucket]
    sum_other_doc_count: int


class FacetedSearch(ClusteredSearch):
    sought: list[str] = Field(description="The words and phrases that were searched for.")
    match: Literal["all", "partial"]
    clustered: int = Field(description="How many of the best matches were clustered.")
    aggregations: dict[str, Counts] = Field({}, description="For each field in `count`.")


class Suggestion(BaseModel):
    text: str = Field(description="The whole query, with its last word completed.")
    count: int = Field(description="How many documents it finds.")


class Suggestions(BaseModel):
    suggestions: list[Suggestion]


class TypedField(BaseModel):
    name: str
    type: Literal["number", "date", "boolean", "keyword"]


class Fields(BaseModel):
    fields: list[TypedField]


class Index(BaseModel):
    name: str
    kind: str = Field(description="documents, restaurants, items, or foreign for one that we did not build.")
    count: int | None


class Indices(BaseModel):
    indices: list[Index]


class Areas(BaseModel):
    schema_: Schema = Field(alias="schema")
    areas: list[Area]


class Listing(BaseModel):
    hits: Hits


class Ranking(Listing):
    took: int
    method: str
    to: str | list[str] = Field(description="A list unless exactly one area was ranked.")
    like: list[dict[str, Any]]
    unlike: list[dict[str, Any]]
    missing: list[str] = Field(description="Examples that were passed over.")
    notes: list[str]
