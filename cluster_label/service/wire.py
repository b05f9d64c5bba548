"""JSON in and out, and errors in the form that the caller's protocol has."""

from collections.abc import Callable, Coroutine, Mapping
from typing import Any

import orjson
from fastapi import APIRouter, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel

DCS_PREFIX = "/service/"


class Cause(BaseModel):
    type: str
    reason: str


class Error(Cause):
    root_cause: list[Cause] = []


class ErrorEnvelope(BaseModel):
    error: Error
    status: int


class DcsError(BaseModel):
    type: str
    message: str


class _OrjsonRequest(Request):
    async def json(self) -> Any:
        return orjson.loads(await self.body())  # it also refuses NaN and lone surrogates


class _OrjsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_with_orjson(request: Request) -> Response:
            return await handle(_OrjsonRequest(request.scope, request.receive))

        return handle_with_orjson


def new_router(tag: str, error_model: type[BaseModel] = ErrorEnvelope) -> APIRouter:
    return APIRouter(
        tags=[tag],
        route_class=_OrjsonRoute,
        responses={
            "4XX": {"model": error_model, "description": "The request is wrong, too large or not allowed."},
            503: {"model": error_model, "description": "The engine is down, timed out or lost shards."},
        },
    )


def json_response(
    value: Any, status: int = 200, *, pretty: bool = False, headers: Mapping[str, str] | None = None
) -> Response:
    """A route that returns this skips FastAPI's validation and encoding, which cost more than the search."""
    options = orjson.OPT_SERIALIZE_NUMPY | (orjson.OPT_INDENT_2 if pretty else 0)
    return Response(orjson.dumps(value, option=options), status, headers, "application/json")


def error_response(
    path: str, status: int, type: str, reason: str, headers: Mapping[str, str] | None = None
) -> Response:
    reason = reason.encode(errors="replace").decode()
    if path in (f"{DCS_PREFIX}cluster", f"{DCS_PREFIX}list"):
        kind = "BAD_REQUEST" if status < 500 else "UNHANDLED_ERROR"
        return json_response({"type": kind, "message": reason}, status, headers=headers)
    cause = {"type": type, "reason": reason}
    return json_response(
        {"error": {"root_cause": [cause], **cause}, "status": status}, status, headers=headers
    )


def is_on(flag: str | None) -> bool:
    """A switch in a URL, which may stand without a value: `?pretty`."""
    return flag is not None and flag.lower() != "false"
