"""Fetching hits without exhausting the engine, which holds an answer whole, several times over.

100 hits of 2 kB are one plain search. 10,000 hits of 12 kB are a search for their ids, order and
aggregations, and then about thirty pages of 4 MB. What a hit weighs is known from the last answer.
"""

import copy
from collections.abc import Callable, Collection, Iterable, Mapping
from contextvars import ContextVar
from typing import Any

import orjson

from cluster_label.engine import Engine, EngineError
from cluster_label.errors import InputError, UnavailableError

MAX_FETCHED_BYTES = 256 << 20
PAGE_BYTES = 4 << 20
PAGE_HITS = 1_000
MANY_HITS_BYTES = 16 << 20  # in one answer to a search for more than PAGE_HITS, since those take turns
SAMPLE_HITS = 3
GROWTH = 10  # from one page to the next at most, since a few hits say little about the rest
DEFAULT_SIZE = 10
ATTEMPTS = 3
REMEMBERED_WEIGHTS = 1_000
FADING = 0.95  # of a remembered weight with each lighter answer, since heavy hits may come again

# What a request asks of each hit, and where the hit has it.
_ASKED = ("_source", "fields", "docvalue_fields", "stored_fields", "script_fields")
_ANSWERED = ("_source", "fields", "highlight")
_DEFINITIONS = ("runtime_mappings", "derived", "pit", "timeout")
_AGGREGATIONS = ("aggs", "aggregations")

before_heavy_fetch: ContextVar[Callable[[], None]] = ContextVar("before_heavy_fetch", default=lambda: None)
"""Called before more than a page is fetched. The service waits for its turn here."""

Hit = dict[str, Any]
Search = Callable[[Mapping[str, Any]], dict[str, Any]]
_weights: dict[tuple[str, str, str], float] = {}


def bounded_search(
    engine: Engine,
    index: str,
    request: Mapping[str, Any],
    params: Mapping[str, Any] | None = None,
    search: Search | None = None,
) -> dict[str, Any]:
    """What `engine.search(index, request, params)` answers. `search` may send each body in its place."""
    size = int(request.get("size", DEFAULT_SIZE))
    if is_many := size > PAGE_HITS:
        before_heavy_fetch.get()()
        # Even for an id, the engine unpacks the whole document, so it gets the time of as many pages.
        engine = copy.copy(engine)
        engine.timeout *= size / PAGE_HITS
    search = search or (lambda body: engine.search(index, body, params))
    if size <= SAMPLE_HITS:
        return search(request)
    # The best hits are often the shortest, so what a few weigh says nothing about thousands.
    key = (engine.url, index, repr([is_many, "highlight" in request, *map(request.get, _ASKED)]))
    weight = _weights.get(key)
    if weight is None and not is_many:
        weight = _weigh(search({**_without(request, _AGGREGATIONS), "size": SAMPLE_HITS})["hits"]["hits"])
    response = None
    if weight is not None and size * weight <= (MANY_HITS_BYTES if is_many else PAGE_BYTES):
        response = _unless_too_large(search, request)
    if response is None:
        response, weight = _in_pages(search, request, index)
    else:
        weight = _weigh(response["hits"]["hits"])
    if len(response["hits"]["hits"]) > (PAGE_HITS if is_many else 0):
        _remember(key, weight)
    return response


def _unless_too_large(search: Search, request: Mapping[str, Any]) -> dict[str, Any] | None:
    try:
        return search(request)
    except EngineError as error:
        if "circuit_breaking_exception" not in str(error.envelope):
            raise
        return None


def _in_pages(search: Search, request: Mapping[str, Any], index: str) -> tuple[dict[str, Any], float]:
    contents = _only(request, _ASKED)
    if isinstance(request.get("highlight"), dict) and "query" in request:
        contents["highlight"] = {"highlight_query": request["query"], **request["highlight"]}
    bare = {**_without(request, contents), "_source": False}
    if contents.get("stored_fields") in ("_none_", ["_none_"]):  # which would leave out the ids too
        contents = {**_without(contents, ["stored_fields"]), "_source": False}
    for _ in range(ATTEMPTS):
        response = search(bare)
        weight = _fill(response["hits"]["hits"], search, contents | _only(request, _DEFINITIONS))
        if weight is not None:
            return response, weight
    raise UnavailableError(f"{index!r} kept changing while its hits were fetched. Try again.")


def _fill(hits: list[Hit], search: Search, contents: Mapping[str, Any]) -> float | None:
    """Give each hit its contents, and drop those that were deleted meanwhile. Returns the weight of a hit
    in the heaviest page, or None if a whole page is gone, as when an alias has moved."""
    done, fetched_bytes, heaviest, size = 0, 0.0, 0.0, SAMPLE_HITS
    filled = []
    while page := hits[done : done + size]:
        answer = search({**contents, "query": these_hits(page), "size": len(page), "track_total_hits": False})
        found = {(hit["_index"], hit["_id"]): hit for hit in answer["hits"]["hits"]}
        present = [hit for hit in page if (hit["_index"], hit["_id"]) in found]
        if not present:
            return None
        for hit in present:
            whole = _only(found[hit["_index"], hit["_id"]], _ANSWERED)
            if "fields" in whole:  # beside the value that the hits were collapsed by
                whole["fields"] = hit.get("fields", {}) | whole["fields"]
            filled.append(hit | whole)
        weight = _weigh(answer["hits"]["hits"])
        done, fetched_bytes = done + len(page), fetched_bytes + weight * len(found)
        if fetched_bytes > MAX_FETCHED_BYTES:
            raise InputError(
                f"The first {done:,} of these {len(hits):,} hits already have more than the "
                f"{MAX_FETCHED_BYTES >> 20} MiB that one search may fetch. Ask for fewer hits or fields."
            )
        heaviest = max(heaviest, weight)
        size = max(1, min(PAGE_HITS, int(PAGE_BYTES / heaviest), size * GROWTH))
        if len(hits) * heaviest > PAGE_BYTES:
            before_heavy_fetch.get()()
    hits[:] = filled
    return heaviest


def these_hits(hits: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """A query for them. `ids` alone would also match an equal id in another index."""
    ids: dict[str, list[str]] = {}
    for hit in hits:
        ids.setdefault(hit["_index"], []).append(hit["_id"])
    each = [
        {"bool": {"filter": [{"term": {"_index": index}}, {"ids": {"values": values}}]}}
        for index, values in ids.items()
    ]
    return each[0] if len(each) == 1 else {"bool": {"should": each}}


def _weigh(hits: list[Hit]) -> float:
    """The bytes of an average hit."""
    return len(orjson.dumps(hits)) / len(hits) if hits else 0.0


def _remember(key: tuple[str, str, str], weight: float) -> None:
    if len(_weights) > REMEMBERED_WEIGHTS:
        _weights.clear()
    _weights[key] = max(weight, FADING * _weights.get(key, 0))


def _only(mapping: Mapping[str, Any], keys: tuple[str, ...]) -> dict[str, Any]:
    return {key: mapping[key] for key in keys if key in mapping}


def _without(mapping: Mapping[str, Any], keys: Collection[str]) -> dict[str, Any]:
    return {key: value for key, value in mapping.items() if key not in keys}
