"""`cluster-label search` over HTTP."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from cluster_label.documents.filters import split_filter
from cluster_label.documents.highlights import FRAGMENT_SIZE, MAX_FRAGMENT_SIZE
from cluster_label.documents.query import MAX_QUERY_LENGTH
from cluster_label.facets import Documents
from cluster_label.facets.options import MAX_CLUSTERS, MAX_HITS
from cluster_label.facets.suggesting import MAX_SUGGESTIONS
from cluster_label.service import shapes
from cluster_label.service.access import grant
from cluster_label.service.wire import is_on, json_response, new_router

router = new_router("Facets")


class FacetSearch(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field(
        "", max_length=MAX_QUERY_LENGTH, description='Words, "phrases" and -exclusions, or a question.'
    )
    hits: int = Field(100, ge=1, le=MAX_HITS, description="How many of the best matches to cluster.")
    max_hits: int | None = Field(None, ge=0, description="How many of those to return. Default: all.")
    match: Literal["auto", "all", "any"] = Field(
        "auto", description="Partial matches come if there are no others, never, or always."
    )
    from_: int = Field(0, alias="from", ge=0, description="How many matches to skip.")
    size: int | None = Field(None, ge=0, description="How many matches to return. Default: `hits`.")
    sort: list[str] = Field([], description="FIELD:asc or FIELD:desc. The clusters stay the same.")
    count: list[str] = Field([], description="Fields to count over all matches.")
    mark: list[str] = Field([], description="Further phrases to highlight, in <mark>.")
    fragment_size: int = Field(
        FRAGMENT_SIZE, ge=0, le=MAX_FRAGMENT_SIZE, description="Of a highlight. 0 gives the whole body."
    )
    within: list[str] = Field([], description="Labels to drill down into.")
    filter: list[str] = Field([], description="FIELD=VALUE or FIELD=A..B. All must hold.")
    method: Literal["default", "paper"] = "default"
    clusters: int | None = Field(None, ge=1, le=MAX_CLUSTERS, description="Make this many clusters.")
    exclude_label: list[str] = Field([], description="Labels never to use.")
    create_ungrouped: bool = Field(False, description="Add a group of the hits that are in no cluster.")
    title_field: str | None = Field(None, description="For an index that cluster-label did not build.")
    body_field: str | None = Field(None, description="For an index that cluster-label did not build.")
    pretty: str | None = None


@router.get("/{index}/_facets", response_model=shapes.FacetedSearch)
def facets(request: Request, index: str, search: Annotated[FacetSearch, Query()]) -> Response:
    """Search, and group the hits under labels."""
    filters, size = list(map(split_filter, search.filter)), search.size
    if size is None and search.max_hits is not None:
        size = min(search.max_hits, search.hits)
    with grant(request, index) as (engine, _):
        found = Documents(engine, index).search(
            search.q,
            hits=search.hits,
            within=search.within,
            filters=filters,
            match=search.match,
            from_=search.from_,
            size=size,
            sort=search.sort,
            count=search.count,
            mark=search.mark,
            fragment_size=search.fragment_size,
            method=search.method,
            clusters=search.clusters,
            excluded_labels=search.exclude_label,
            title_field=search.title_field,
            body_field=search.body_field,
        )
    answer = found.to_page_json(max_hits=search.max_hits, create_ungrouped=search.create_ungrouped)
    return json_response(answer, pretty=is_on(search.pretty))


@router.get("/{index}/_suggest", response_model=shapes.Suggestions)
def suggest(
    request: Request,
    index: str,
    q: Annotated[str, Query(max_length=MAX_QUERY_LENGTH, description="What has been typed so far.")] = "",
    size: Annotated[int, Query(ge=1, le=MAX_SUGGESTIONS)] = 10,
    pretty: str | None = None,
) -> Response:
    """Complete the last word with the index's own phrases, by spelling or by reading."""
    with grant(request, index) as (engine, _):
        found = Documents(engine, index).suggest(q, size=size)
    return json_response({"suggestions": list(map(vars, found))}, pretty=is_on(pretty))


@router.get("/{index}/_fields", response_model=shapes.Fields)
def fields(request: Request, index: str, pretty: str | None = None) -> Response:
    """The fields that can be counted and sorted. Numbers and dates also take ranges."""
    with grant(request, index) as (engine, _):
        found = Documents(engine, index).fields()
    listed = [{"name": name, "type": kind} for name, kind in found.items()]
    return json_response({"fields": listed}, pretty=is_on(pretty))
