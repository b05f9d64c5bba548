"""The application: routes, middleware, and the answer to each kind of failure."""

from importlib.metadata import version
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.cors import CORSMiddleware
from starlette.exceptions import HTTPException

from cluster_label.engine import Engine, EngineError
from cluster_label.errors import ClusterLabelError, InputError, UnavailableError
from cluster_label.service import documents, indices, items, monitoring, topics, writes
from cluster_label.service.access import Access, access_of
from cluster_label.service.assets import add_assets
from cluster_label.service.carrot2 import dcs, plugin
from cluster_label.service.gate import Gate
from cluster_label.service.settings import Settings
from cluster_label.service.wire import error_response, json_response

_ASK_FOR_CREDENTIALS = {"www-authenticate": 'Basic realm="cluster-label", charset="UTF-8"'}


def create_app(engine: Engine, settings: Settings | None = None) -> FastAPI:
    """An ASGI application on `engine`, whose credentials it uses for `settings.public` only."""
    settings = settings or Settings()
    app = FastAPI(
        title="cluster-label",
        version=version("cluster-label"),
        summary="Search with labelled facets, topics of a file, and ranking by example.",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={
            ClusterLabelError: _on_expected_error,
            RequestValidationError: _on_invalid_request,
            HTTPException: _on_no_route,
            Exception: _on_fault,
        },
    )
    app.state.access = Access(engine, settings)
    for module in (topics, documents, plugin, items, dcs, indices, monitoring, writes):
        app.include_router(module.router)
    add_assets(app)

    app.add_middleware(Gate, settings=settings)
    if settings.allowed_origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=settings.allowed_origins,
            allow_methods=["GET", "POST"],
            allow_headers=["Authorization", "Content-Type"],
        )
    app.add_middleware(monitoring.Recorder)
    return app


async def _on_expected_error(request: Request, error: ClusterLabelError) -> Response:
    if isinstance(error, EngineError) and error.status < 500 and not isinstance(error, UnavailableError):
        headers = _ASK_FOR_CREDENTIALS if error.status == 401 else None
        return json_response(error.envelope, error.status, headers=headers)
    access = access_of(request)
    reason = (
        str(error) if access.settings.is_private else str(error).replace(access.engine.url, "the cluster")
    )
    # An engine that fails has not failed this service, which answers again as soon as the engine does.
    status = 503 if isinstance(error, EngineError) else error.status
    return error_response(request.scope["path"], status, error.type, reason)


async def _on_invalid_request(request: Request, error: RequestValidationError) -> Response:
    reason = " ".join(map(_describe, error.errors()[:3]))
    return error_response(request.scope["path"], InputError.status, InputError.type, reason)


def _describe(problem: dict[str, Any]) -> str:
    source, *place = problem["loc"]
    if problem["type"] == "json_invalid":
        return f"The body is not JSON: {problem['ctx']['error']}, at character {place[0]}."
    message = "There is no such option" if problem["type"] == "extra_forbidden" else problem["msg"]
    return f"{'.'.join(map(str, place)) or source:.200}: {message}."


async def _on_no_route(request: Request, error: HTTPException) -> Response:
    reason = f"{request.method} {request.scope['path']:.200}: {error.detail}. /docs lists the routes."
    return error_response(request.scope["path"], error.status_code, "http_exception", reason, error.headers)


async def _on_fault(request: Request, error: Exception) -> Response:
    return error_response(request.scope["path"], 500, "exception", "The service failed. Its log says why.")
