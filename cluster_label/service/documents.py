"""`cluster-label search` over HTTP."""

from typing import Annotated, Literal

from fastapi import Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from cluster_label.documents.query import MAX_QUERY_LENGTH
from cluster_label.errors import InputError
from cluster_label.facets import Documents
from cluster_label.facets.options import MAX_CLUSTERS, MAX_HITS
from cluster_label.service import shapes
from cluster_label.service.access import grant
from cluster_label.service.wire import is_on, json_response, new_router

router = new_router("Facets")


class FacetSearch(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field(
        "", max_length=MAX_QUERY_LENGTH, description='Words (all must match), "phrases" and -exclusions.'
    )
    hits: int = Field(100, ge=1, le=MAX_HITS, description="How many of the best matches to cluster.")
    max_hits: int | None = Field(None, ge=0, description="How many of those to return. Default: all.")
    within: list[str] = Field([], description="Labels to drill down into.")
    filter: list[str] = Field([], description="FIELD=VALUE. All must hold.")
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
    filters = [_field_and_value(text) for text in search.filter]
    with grant(request, index) as (engine, _):
        found = Documents(engine, index).search(
            search.q,
            hits=search.hits,
            within=search.within,
            filters=filters,
            method=search.method,
            clusters=search.clusters,
            excluded_labels=search.exclude_label,
            title_field=search.title_field,
            body_field=search.body_field,
        )
    answer = found.to_json(max_hits=search.max_hits, create_ungrouped=search.create_ungrouped)
    return json_response({**answer, "sought": found.sought}, pretty=is_on(search.pretty))


def _field_and_value(text: str) -> tuple[str, str]:
    field, equals, value = text.partition("=")
    if not (field and equals):
        raise InputError(f"filter takes FIELD=VALUE, not {text!r:.100}.")
    return field, value
