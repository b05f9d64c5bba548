"""The shapes of responses, for the OpenAPI description. Responses are not validated against them."""

from typing import Any

from pydantic import BaseModel, Field

_CONCORDANCE = "The share of the cluster that the query AND the label finds."
_TOTAL = "All matches of the query AND the label, among the hits or not."


class Label(BaseModel):
    label: str
    concordance: float = Field(description=_CONCORDANCE)
    total: int = Field(description=_TOTAL)


class Cluster(BaseModel):
    id: int
    score: float
    label: str
    phrases: list[str]
    documents: list[str] = Field([], description="The ids of its hits.")
    concordance: float | None = Field(None, description=_CONCORDANCE)
    total: int | None = Field(None, description=_TOTAL)
    runners_up: list[Label] = []
    filter: dict[str, Any] = Field({}, description="Query DSL that finds the label.")
    aggregations: dict[str, Any] = Field({}, description="The answers to `cluster_aggs`.")
    other_topics: bool = Field(False, description="Marks the group of hits that are in no cluster.")


class Hits(BaseModel):
    total: dict[str, Any] | int = {}
    hits: list[dict[str, Any]]


class ClusteredSearch(BaseModel):
    took: int
    timed_out: bool
    hits: Hits
    clusters: list[Cluster]
    info: dict[str, str]


class FacetedSearch(ClusteredSearch):
    sought: list[str] = Field(description="The words and phrases that were searched for, to highlight.")


class Index(BaseModel):
    name: str
    kind: str = Field(description="documents, restaurants, or foreign for one that we did not build.")
    count: int | None


class Indices(BaseModel):
    indices: list[Index]


class Listing(BaseModel):
    hits: Hits


class Ranking(Listing):
    took: int
    method: str
    to: str
    like: list[dict[str, Any]]
    unlike: list[dict[str, Any]]
    notes: list[str]
