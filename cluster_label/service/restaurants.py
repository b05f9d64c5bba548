"""`cluster-label restaurants rank`, `areas` and `find` over HTTP."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from cluster_label.ranking import Area, Method, Restaurants, limits
from cluster_label.service import shapes
from cluster_label.service.access import grant
from cluster_label.service.wire import is_on, json_response, new_router

router = new_router("Ranking by example")
Examples = Annotated[list[str], Field(max_length=limits.MAX_EXAMPLES)] | str


class RankByExample(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        coerce_numbers_to_str=True,
        json_schema_extra={"examples": [{"like": ["kyoto-010", "kyoto-018"], "to": "札幌"}]},
    )

    like: Examples = Field(description="Ids or names of places that you like.")
    to: str = Field(description="The area to rank.")
    unlike: Examples = Field([], description="Ids or names of places that you dislike.")
    size: int = Field(10, ge=1, le=limits.MAX_SIZE)
    method: Method | None = Field(None, description=f"Default: {limits.DEFAULT_METHOD}.")
    max_budget: float | str | None = None
    category: list[str] | str | None = Field(None, description="Only places with one of these.")
    text: str | None = Field(None, description="Only places that have all these words.")
    near: tuple[float, float] | str | None = Field(None, description='[LAT, LON] or "LAT,LON".')
    radius: float | str | None = Field(None, description='Metres, or a distance such as "2km".')
    show_query: bool = Field(False, description="Add `query`, the search body that gave the hits.")


class Finding(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field("", description="Words of the name, categories, genre or description.")
    area: str | None = None
    size: int = Field(20, ge=1, le=limits.MAX_SIZE)
    offset: int = Field(0, ge=0, le=limits.MAX_OFFSET)
    id: list[str] = Field([], description="Fetch these places instead of searching.")


@router.post("/{index}/_rank_by_example", response_model=shapes.Ranking)
def rank_by_example(request: Request, index: str, body: RankByExample, pretty: str | None = None) -> Response:
    """Rank the restaurants of one area by examples from any other."""
    with grant(request, index) as (engine, _):
        ranking = Restaurants(engine, index).rank(**body.model_dump(exclude={"show_query"}))
    answer = ranking.to_json() | ({"query": ranking.query} if body.show_query else {})
    return json_response(answer, pretty=is_on(pretty))


@router.get("/{index}/_areas", response_model=dict[str, list[Area]])
def areas(request: Request, index: str) -> Response:
    """Each area with its cheapest, typical and dearest budgets, their histogram, and its specialities."""
    with grant(request, index) as (engine, _):
        return json_response({"areas": [area.to_json() for area in Restaurants(engine, index).areas()]})


@router.get("/{index}/_restaurants", response_model=shapes.Listing)
def find_restaurants(request: Request, index: str, finding: Annotated[Finding, Query()]) -> Response:
    """Find places to use as examples."""
    with grant(request, index) as (engine, _):
        restaurants = Restaurants(engine, index)
        if finding.id:
            return json_response(restaurants.get(finding.id).to_json())
        listing = restaurants.find(finding.q, finding.area, size=finding.size, offset=finding.offset)
    return json_response(listing.to_json())
