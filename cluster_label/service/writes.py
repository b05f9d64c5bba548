"""Elasticsearch's own routes for single records and bulk writes, on our indices. They need --allow-writes."""

import time
from collections import defaultdict
from collections.abc import Callable
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar
from fastapi import Query, Request, Response
from pydantic import BaseModel, Field

from cluster_label import facets, ranking
from cluster_label.documents.stored import KIND
from cluster_label.engine import Engine, EngineError
from cluster_label.engine.live import LiveIndex, kind_of
from cluster_label.engine.operations import Outcome, Refresh, Write
from cluster_label.engine.writer import RebuildingError
from cluster_label.errors import ClusterLabelError, InputError, UnavailableError
from cluster_label.service.access import access_of, writer
from cluster_label.service.load import count_as_heavy
from cluster_label.service.refits import refit_soon
from cluster_label.service.wire import Cause, ErrorEnvelope, is_on, json_response, new_router
from cluster_label.service.write_requests import (
    Action,
    BulkOptions,
    GetOptions,
    Update,
    WriteOptions,
    bulk_items,
    new_id,
    to_write,
)

router = new_router("Writes")

HEAVY_BYTES = 8 << 20
WRITING_THREADS = 32
_threads: RunVar[CapacityLimiter] = RunVar("writing threads")


class Versioned(BaseModel):
    index: str = Field(alias="_index")
    id: str = Field(alias="_id")
    version: int | None = Field(None, alias="_version")
    seq_no: int | None = Field(None, alias="_seq_no")
    primary_term: int | None = Field(None, alias="_primary_term")


class Written(Versioned):
    result: str = Field(description="created, updated, deleted, not_found or noop.")


class Found(Versioned):
    found: bool
    source: dict[str, Any] | None = Field(None, alias="_source")


class BulkItem(Versioned):
    status: int
    result: str | None = None
    error: Cause | None = None


class BulkAnswer(BaseModel):
    took: int
    errors: bool
    items: list[dict[Action, BulkItem]]


def _body(schema: dict[str, Any], media_type: str = "application/json") -> dict[str, Any]:
    return {"requestBody": {"required": True, "content": {media_type: {"schema": schema}}}}


_Options = Annotated[WriteOptions, Query()]
_ONE: dict[str, Any] = {"response_model": Written, "responses": {201: {"model": Written}}}
_RECORD = {**_ONE, "openapi_extra": _body({"type": "object"})}
_BULK: dict[str, Any] = {
    "response_model": BulkAnswer,
    "openapi_extra": _body({"type": "string"}, "application/x-ndjson"),
}


@router.put("/{index}/_doc/{id:path}", **_RECORD)
@router.post("/{index}/_doc/{id:path}", name="post_record", **_RECORD)
async def put_record(request: Request, index: str, id: str, options: _Options) -> Response:
    """Add a record, or replace the one that has this id."""
    is_without_id = not id and request.method == "POST"
    return await _write_one(request, index, options.op_type, new_id() if is_without_id else id, options)


@router.post("/{index}/_doc", **_RECORD)
async def add_record(request: Request, index: str, options: _Options) -> Response:
    """Add a record under a new id."""
    return await _write_one(request, index, "create", new_id(), options)


@router.put("/{index}/_create/{id:path}", **_RECORD)
@router.post("/{index}/_create/{id:path}", include_in_schema=False)
async def create_record(request: Request, index: str, id: str, options: _Options) -> Response:
    """Add a record, unless one has this id."""
    return await _write_one(request, index, "create", id, options)


@router.post("/{index}/_update/{id:path}", **_ONE, openapi_extra=_body(Update.model_json_schema()))
async def update_record(request: Request, index: str, id: str, options: _Options) -> Response:
    """Change some fields of a record."""
    return await _write_one(request, index, "update", id, options)


@router.delete(
    "/{index}/_doc/{id:path}", response_model=Written, responses={404: {"model": Written | ErrorEnvelope}}
)
async def delete_record(request: Request, index: str, id: str, options: _Options) -> Response:
    """Delete a record."""
    return await _write_one(request, index, "delete", id, options)


@router.get(
    "/{index}/_doc/{id:path}", response_model=Found, responses={404: {"model": Found | ErrorEnvelope}}
)
@router.head("/{index}/_doc/{id:path}", include_in_schema=False)
def get_record(request: Request, index: str, id: str, options: Annotated[GetOptions, Query()]) -> Response:
    """A record as it was last written, with the version to give as `if_seq_no` and `if_primary_term`."""
    found = _live(writer(request), index).get(id)
    answer = found or {"_index": index, "_id": id, "found": False}
    return json_response(answer, 200 if found else 404, pretty=is_on(options.pretty))


@router.post("/_bulk", **_BULK)
@router.put("/_bulk", include_in_schema=False)
async def bulk(request: Request, options: Annotated[BulkOptions, Query()]) -> Response:
    """Many writes, each with its own outcome."""
    return await _write_many(request, None, options)


@router.post("/{index}/_bulk", **_BULK)
@router.put("/{index}/_bulk", include_in_schema=False)
async def bulk_into(request: Request, index: str, options: Annotated[BulkOptions, Query()]) -> Response:
    """The same, to this index where an action names none."""
    return await _write_many(request, index, options)


async def _write_one(
    request: Request, index: str, action: Action, id: str, options: WriteOptions
) -> Response:
    engine, body = writer(request), await request.body()

    def work() -> Response:
        (outcome,) = _write(engine, index, [to_write(action, id, body, options)], options.refresh or "true")
        if isinstance(outcome, ClusterLabelError):
            raise outcome
        status = outcome.pop("status")
        return json_response(outcome, status, pretty=is_on(options.pretty))

    return await _in_a_thread(work, len(body))


async def _write_many(request: Request, default_index: str | None, options: BulkOptions) -> Response:
    engine, body, started = writer(request), await request.body(), time.monotonic()

    def work() -> Response:
        if not (items := list(bulk_items(body, default_index))):
            raise InputError("The body of a bulk request holds no actions.")
        outcomes: dict[int, Outcome] = {}
        by_index: defaultdict[str, dict[int, Write]] = defaultdict(dict)
        for place, item in enumerate(items):
            if isinstance(item.write, Write):
                by_index[item.index][place] = item.write
            else:
                outcomes[place] = item.write
        for index, writes in by_index.items():
            try:
                written = _write(engine, index, list(writes.values()), options.refresh or "true")
            except ClusterLabelError as error:
                # Clients send a whole request again after a 503, which is right if none of it was written.
                if error.status == 401 or (isinstance(error, UnavailableError) and len(by_index) == 1):
                    raise
                written = [error] * len(writes)
            outcomes.update(zip(writes, written, strict=True))
        shown = [
            {item.action: {"_index": item.index, "_id": item.id, **_as_item(request, outcomes[place])}}
            for place, item in enumerate(items)
        ]
        took = round(1000 * (time.monotonic() - started))
        errors = any(isinstance(outcome, ClusterLabelError) for outcome in outcomes.values())
        return json_response({"took": took, "errors": errors, "items": shown}, pretty=is_on(options.pretty))

    return await _in_a_thread(work, len(body))


def _write(engine: Engine, index: str, writes: list[Write], refresh: Refresh) -> list[Outcome]:
    live = _live(engine, index)
    outcomes = live.write(writes, refresh=refresh)
    if any(isinstance(outcome, dict) for outcome in outcomes):
        refit_soon(live)
    return outcomes


def _live(engine: Engine, index: str) -> LiveIndex:
    return (facets.Documents if kind_of(engine, index) == KIND else ranking.Items)(engine, index).live


def _as_item(request: Request, outcome: Outcome) -> dict[str, Any]:
    if isinstance(outcome, dict):
        return outcome
    if isinstance(outcome, EngineError) and outcome.status < 500:
        return {"status": outcome.status, "error": outcome.envelope["error"]}
    access, reason = access_of(request), str(outcome)
    if not access.settings.is_private:
        reason = reason.replace(access.engine.url, "the cluster")
    # The clients' bulk helpers retry an item only after a 429.
    status = 429 if isinstance(outcome, RebuildingError) else outcome.status
    return {"status": status, "error": {"type": outcome.type, "reason": reason}}


async def _in_a_thread(work: Callable[[], Response], size: int) -> Response:
    """Writes have threads of their own, so that those who wait for a rebuild leave searches theirs."""

    def run() -> Response:
        if size > HEAVY_BYTES:
            count_as_heavy()
        return work()

    if (limiter := _threads.get(None)) is None:
        _threads.set(limiter := CapacityLimiter(WRITING_THREADS))
    return await to_thread.run_sync(run, limiter=limiter)
