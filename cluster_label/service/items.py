"""`cluster-label items rank`, `areas` and `find` over HTTP."""

from typing import Annotated

from fastapi import Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field

from cluster_label.ranking import Items, Method, limits
from cluster_label.ranking.reasons import preferred_language
from cluster_label.service import shapes
from cluster_label.service.access import grant
from cluster_label.service.wire import is_on, json_response, new_router

router = new_router("Ranking by example")
_FILTERS = "FIELD=VALUE or FIELD=A..B. All must hold."
Examples = Annotated[list[str], Field(max_length=limits.MAX_EXAMPLES)] | str


class RankByExample(BaseModel):
    model_config = ConfigDict(
        extra="forbid",
        coerce_numbers_to_str=True,
        json_schema_extra={"examples": [{"like": ["kyoto-010", "kyoto-018"], "to": "札幌"}]},
    )

    like: Examples = Field(description="Ids or names of items that you like.")
    to: list[str] | str | None = Field(None, description="The area or areas to rank. Optional with `near`.")
    unlike: Examples = Field([], description="Ids or names of items that you dislike.")
    size: int = Field(10, ge=1, le=limits.MAX_SIZE)
    from_: int = Field(0, alias="from", ge=0, le=limits.MAX_OFFSET, description="Hits to pass over.")
    filters: list[str] | str = Field([], alias="filter", description=_FILTERS)
    exclude: list[str] | str = Field([], description="Ids to leave out.")
    skip_missing: bool = Field(False, description="Pass over examples that do not exist.")
    lang: str | None = Field(
        None, description="en or ja, for reasons and notes. Default: by Accept-Language."
    )
    method: Method | None = Field(None, description=f"Default: {limits.DEFAULT_METHOD}.")
    max_budget: float | str | None = None
    category: list[str] | str | None = Field(None, description="Only items with one of these.")
    text: str | None = Field(None, description="Only items that have all these words.")
    near: tuple[float, float] | str | None = Field(None, description='[LAT, LON] or "LAT,LON".')
    radius: float | str | None = Field(None, description='Metres, or a distance such as "2km".')
    show_query: bool = Field(False, description="Add `query`, the search body that gave the hits.")


class Finding(BaseModel):
    model_config = ConfigDict(extra="forbid")

    q: str = Field("", description="Words of the name, categories or texts. The last may be unfinished.")
    area: str | None = None
    size: int = Field(20, ge=1, le=limits.MAX_SIZE)
    offset: int = Field(0, ge=0, le=limits.MAX_OFFSET)
    filter: list[str] = Field([], description=_FILTERS)
    sort: str | None = Field(None, description="FIELD:asc or FIELD:desc.")
    id: list[str] = Field([], description="Fetch these items instead of searching.")


@router.post("/{index}/_rank_by_example", response_model=shapes.Ranking)
def rank_by_example(request: Request, index: str, body: RankByExample, pretty: str | None = None) -> Response:
    """Rank the items of an area by examples from any other."""
    lang = body.lang or preferred_language(request.headers.get("accept-language", ""))
    with grant(request, index) as (engine, _):
        ranking = Items(engine, index).rank(**body.model_dump(exclude={"show_query", "lang"}), lang=lang)
    answer = ranking.to_json() | ({"query": ranking.query} if body.show_query else {})
    return json_response(answer, pretty=is_on(pretty), headers={"vary": "Accept-Language"})


@router.get("/{index}/_areas", response_model=shapes.Areas)
def areas(request: Request, index: str) -> Response:
    """The schema, and each area with its numbers' points and histograms, and its specialities."""
    with grant(request, index) as (engine, _):
        return json_response(Items(engine, index).overview())


@router.get("/{index}/_items", response_model=shapes.Listing)
@router.get("/{index}/_restaurants", response_model=shapes.Listing, name="find_restaurants")
def find_items(request: Request, index: str, finding: Annotated[Finding, Query()]) -> Response:
    """Find items to use as examples."""
    with grant(request, index) as (engine, _):
        items = Items(engine, index)
        if finding.id:
            return json_response(items.get(finding.id).to_json())
        listing = items.find(
            finding.q,
            finding.area,
            size=finding.size,
            offset=finding.offset,
            filters=finding.filter,
            sort=finding.sort,
        )
    return json_response(listing.to_json())
