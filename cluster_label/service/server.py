"""Running the service, in this process or in several."""

import gc
import logging
import multiprocessing
import os
import signal
import socket
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import orjson
import uvicorn

from cluster_label.engine import Engine, connect
from cluster_label.errors import InputError
from cluster_label.service.settings import Settings

if TYPE_CHECKING:
    from fastapi import FastAPI

_WORKER_SETTINGS = "_CLUSTER_LABEL_WORKER"  # how the parent hands its arguments to the workers


def listening_port(host: str, port: int) -> int:
    """`port` if the service can listen on it, or a free one for 0."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as probe:
            return int(probe.getsockname()[1])
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise InputError(
            f"Cannot listen on {host}:{port} ({cause}). Choose another --port or --host."
        ) from None


def run(engine: Engine, settings: Settings, on_ready: Callable[[str], None]) -> None:
    """Serve in this process until interrupted. `on_ready` gets the service's URL once it answers."""
    _run_uvicorn(lambda: _warm_app(engine, settings), settings, 1, on_ready)


def run_workers(
    url: str | None, timeout: float, settings: Settings, workers: int, on_ready: Callable[[str], None]
) -> None:
    """Serve from several processes, each with a connection of its own to the engine at `url`."""
    with tempfile.TemporaryDirectory(prefix="cluster-label-metrics-") as folder:
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        os.environ[_WORKER_SETTINGS] = orjson.dumps([url, timeout, asdict(settings)]).decode()
        _run_uvicorn(f"{__name__}:worker_app", settings, workers, on_ready)


def worker_app() -> "FastAPI":
    url, timeout, settings = orjson.loads(os.environ[_WORKER_SETTINGS])
    threading.Thread(target=_stop_with_parent, daemon=True).start()
    return _warm_app(connect(url, timeout=timeout, progress=_say, lazy=True), Settings(**settings))


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _run_uvicorn(factory: Any, settings: Settings, workers: int, on_ready: Callable[[str], None]) -> None:
    # Requests are the unit of parallel work. Threads of the numeric libraries would only compete with them.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    threading.Thread(target=_announce, args=(settings, on_ready), daemon=True).start()
    uvicorn.run(
        factory,
        factory=True,
        host=settings.host,
        port=settings.port,
        workers=workers,
        ws="none",
        lifespan="off",
        log_level="warning",
        access_log=False,
        server_header=False,
        timeout_keep_alive=75,  # longer than proxies keep an idle connection
        timeout_graceful_shutdown=10,
    )


def _warm_app(engine: Engine, settings: Settings) -> "FastAPI":
    """Load the dictionary and the libraries now, so that no request waits for them."""
    from threadpoolctl import threadpool_limits

    from cluster_label.facets import FacetOptions, cluster_texts
    from cluster_label.facets.options import METHODS
    from cluster_label.service.app import create_app

    for method in METHODS:
        cluster_texts(["京都の寺", "京都の寺と庭", "garden stones"], options=FacetOptions(method))
    threadpool_limits(1)  # for libraries that were loaded before the environment said so
    log = logging.getLogger("cluster_label.requests")
    log.setLevel(logging.INFO)
    log.addHandler(logging.StreamHandler())
    app = create_app(engine, settings)
    gc.freeze()  # a full collection would otherwise walk all those modules in the middle of a request
    gc.set_threshold(50_000, 20, 50)  # and likewise the analyser's caches, which hold no cycles
    return app


def _announce(settings: Settings, on_ready: Callable[[str], None]) -> None:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(settings.host, settings.host)
    while True:
        try:
            socket.create_connection((host, settings.port), timeout=1).close()
            break
        except (ConnectionRefusedError, TimeoutError):
            time.sleep(0.05)
    on_ready(f"http://[{host}]:{settings.port}" if ":" in host else f"http://{host}:{settings.port}")


def _stop_with_parent() -> None:
    """A worker that outlived a killed parent would hold the port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.raise_signal(signal.SIGTERM)
