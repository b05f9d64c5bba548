"""The routes of Carrot2's Elasticsearch plugin."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Any

from fastapi import Query, Request, Response

from cluster_label.engine import Engine, EngineError, NotOursError
from cluster_label.engine.manifest import current_generation
from cluster_label.errors import InputError
from cluster_label.facets import search_with_clusters
from cluster_label.service import shapes
from cluster_label.service.access import grant
from cluster_label.service.carrot2.attributes import ALGORITHMS, Attributes, Choice
from cluster_label.service.carrot2.forms import SearchWithClusters, UriSearch, UrlOptions
from cluster_label.service.carrot2.hints import hint_from
from cluster_label.service.confinement import confine
from cluster_label.service.wire import is_on, json_response, new_router

router = new_router("Carrot2 plugin")
_ROUTE = "/{index}/_search_with_clusters"
_NO_ATTRIBUTES = Attributes()


@router.post(_ROUTE, response_model=shapes.ClusteredSearch)
def search_by_body(
    request: Request, index: str, body: SearchWithClusters, url: Annotated[UrlOptions, Query()]
) -> Response:
    """Run any search on any index, and cluster its hits."""
    return _search(request, index, body, url)


@router.get(_ROUTE, response_model=shapes.ClusteredSearch)
def search_by_url(request: Request, index: str, url: Annotated[UriSearch, Query()]) -> Response:
    """The same, with Elasticsearch's URI search parameters."""
    body = url.as_body()
    if body.query_hint is None and url.q is not None:
        body.query_hint = hint_from(body.search_request["query"])
    return _search(request, index, body, url)


def _search_all_by_body(
    request: Request, body: SearchWithClusters, url: Annotated[UrlOptions, Query()]
) -> Response:
    return search_by_body(request, "_all", body, url)


def _search_all_by_url(request: Request, url: Annotated[UriSearch, Query()]) -> Response:
    return search_by_url(request, "_all", url)


# Elasticsearch has dropped types, so the one in a path is ignored.
router.post("/{index}/{type}/_search_with_clusters", include_in_schema=False)(search_by_body)
router.get("/{index}/{type}/_search_with_clusters", include_in_schema=False)(search_by_url)
router.post("/_search_with_clusters", include_in_schema=False)(_search_all_by_body)
router.get("/_search_with_clusters", include_in_schema=False)(_search_all_by_url)


@router.get("/_algorithms", response_model=dict[str, list[str]])
@router.post("/_algorithms", include_in_schema=False)
async def algorithms(request: Request) -> Response:
    """The names that `algorithm` takes. The first is the default."""
    if await request.body():
        raise InputError("/_algorithms takes no body.")
    return json_response({"algorithms": list(ALGORITHMS)})


def _search(request: Request, index: str, body: SearchWithClusters, url: UrlOptions) -> Response:
    choice = Choice(body.algorithm, body.language, body.attributes or _NO_ATTRIBUTES)
    options, mapping = choice.options(body.excluded_labels), body.field_mapping.to_mapping()
    search, page = _window(body.search_request, body.cluster_hits)
    hint = body.query_hint if body.query_hint is not None else choice.attributes.queryHint
    with grant(request, index) as (engine, is_public), _blaming_the_request(engine, index):
        if is_public:
            confine(search, body.cluster_aggs, url.for_engine())
        if hint is None and mapping is not None:
            _require_ours(engine, index)
        facets = search_with_clusters(
            engine,
            index,
            search,
            query_hint=hint_from(search.get("query")) if hint is None else hint,
            mapping=mapping,
            options=options,
            cluster_aggs=body.cluster_aggs,
            params=url.for_engine(),
        )
    choice.finish(facets, ["field_mapping.language"] if body.field_mapping.language else [])
    max_hits = body.max_hits if body.include_hits else 0
    answer = facets.to_json(max_hits=max_hits, create_ungrouped=body.create_ungrouped)
    answer["hits"]["hits"] = facets.response["hits"]["hits"][page][:max_hits]
    return json_response(answer, pretty=is_on(url.pretty))


def _window(search: dict[str, Any], cluster_hits: int | None) -> tuple[dict[str, Any], slice]:
    """The search for the hits to cluster, and which of those to return."""
    if cluster_hits is None:
        return search, slice(None)
    start, size = search.get("from", 0), search.get("size", 10)
    if not (type(start) is type(size) is int and min(start, size) >= 0):
        raise InputError("With cluster_hits, `from` and `size` must be whole numbers, 0 or more.")
    return {**search, "from": 0, "size": max(cluster_hits, start + size)}, slice(start, start + size)


def _require_ours(engine: Engine, index: str) -> None:
    try:
        current_generation(engine, index)
    except NotOursError:
        raise InputError(
            'query_hint is required on an index that cluster-label did not build. It may be "".'
        ) from None


@contextmanager
def _blaming_the_request(engine: Engine, index: str) -> Iterator[None]:
    """The engines answer some malformed searches with 500. The caller is at fault if a plain one works."""
    try:
        yield
    except EngineError as error:
        if error.status != 500:
            raise
        engine.search(index, {"size": 1})
        raise EngineError(str(error), 400, error.type, {**error.envelope, "status": 400}) from None
