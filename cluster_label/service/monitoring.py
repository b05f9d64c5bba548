"""Health, Prometheus metrics and the request log."""

import logging
import os
import threading
import time

import orjson
from fastapi import Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from cluster_label.errors import ClusterLabelError, UnavailableError
from cluster_label.local.node import LocalNode
from cluster_label.service.access import access_of, status_of
from cluster_label.service.wire import json_response, new_router

HEALTH_TIMEOUT = 2.0
_METHODS = ("GET", "POST", "PUT", "DELETE", "HEAD", "OPTIONS")

_log = logging.getLogger("cluster_label.requests")
_restarting = threading.Lock()
_registry = CollectorRegistry()
_requests = Counter(
    "cluster_label_requests", "Requests answered.", ["method", "route", "status"], registry=_registry
)
_seconds = Histogram(
    "cluster_label_request_seconds",
    "Time to answer.",
    ["route"],
    buckets=(0.0025, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10),
    registry=_registry,
)
router = new_router("Operation")


@router.get("/health", response_model=dict[str, str])
def health(request: Request) -> Response:
    """200 while the engine answers or has yet to be needed, and 503 otherwise. It needs no credentials."""
    access = access_of(request)
    engine, node = access.engine, access.local_node
    if node is not None and node.has_crashed:  # whatever waits for a 200 would otherwise wait for ever
        if _restarting.acquire(blocking=False):
            threading.Thread(target=_restart, args=(node,), daemon=True).start()
        raise UnavailableError("The local node has ended, and is being started again.")
    if node is not None and not node.url():
        if node.is_starting:
            raise UnavailableError("The local node is starting.")
    else:
        status_of(engine if engine.link.identity else engine.with_authorization(None), HEALTH_TIMEOUT)
    return json_response({"status": "ok"})


def _restart(node: LocalNode) -> None:
    try:
        node.start(_log.info)
    except ClusterLabelError as error:
        _log.error(str(error))
    finally:
        _restarting.release()


@router.get("/metrics", response_class=Response, responses={200: {"content": {"text/plain": {}}}})
def metrics() -> Response:
    """Counts and times of requests in Prometheus's format, summed over all workers."""
    registry = _registry
    if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
        MultiProcessCollector(registry := CollectorRegistry())  # type: ignore[no-untyped-call]
    return Response(generate_latest(registry), media_type=CONTENT_TYPE_LATEST)


class Recorder:
    """Counts and logs each request. The log has no header, URL parameter or body, and so no credentials."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        started, status = time.perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, note_status)
        finally:
            _record(scope, status, time.perf_counter() - started)


def _record(scope: Scope, status: int, seconds: float) -> None:
    # Labels come from fixed sets, so callers can neither add series nor learn index names from them.
    route = getattr(scope.get("route"), "path", "other")
    method = scope["method"] if scope["method"] in _METHODS else "other"
    _requests.labels(method, route, status).inc()
    _seconds.labels(route).observe(seconds)
    entry = {
        "time": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
        "client": (scope.get("client") or [None])[0],
        "method": method,
        "path": scope["raw_path"][:300].decode("ascii", "backslashreplace"),
        "status": status,
        "millis": round(seconds * 1000, 1),
    }
    _log.info(orjson.dumps(entry).decode())
