"""Who is building a generation, and clearing what dead runs have left.

A run signs its generation's `_meta`. On the run's own machine its process shows whether it is alive.
Other machines go by its heartbeat.
"""

import contextlib
import os
import socket
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import MissingIndexError
from cluster_label.engine.names import build_alias, is_generation_of
from cluster_label.errors import ClusterLabelError

HEARTBEAT_SECONDS = 30.0
DEAD_AFTER_SECONDS = 30 * 60
_building_here: set[str] = set()


def signature(generation: str) -> dict[str, Any]:
    """The `_meta` that marks an index as ours and names the run that is building it."""
    run = {"generation": generation, "machine": _machine(), "pid": os.getpid(), "heartbeat": time.time()}
    return {"cluster_label": run}


def sign(engine: Engine, generation: str) -> None:
    engine.request("PUT", generation, "_mapping", body={"_meta": signature(generation)})


@contextlib.contextmanager
def alive(engine: Engine, generation: str) -> Iterator[None]:
    """Keep other runs from clearing `generation` until the block ends."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with contextlib.suppress(ClusterLabelError):  # the run itself will meet the same fault
                sign(engine, generation)

    _building_here.add(generation)
    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        _building_here.discard(generation)


def clear_leftovers(engine: Engine, name: str) -> None:
    """Delete the generations of `name` that are neither published nor being built."""
    found = engine.request(
        "GET",
        f"{name}-*",
        params={
            "expand_wildcards": "open,hidden",
            "filter_path": "*.mappings._meta,*.settings.index.creation_date",
        },
    )
    for index, details in found.items():
        run = details.get("mappings", {}).get("_meta", {}).get("cluster_label")
        if run and is_generation_of(name, index):
            created = int(details["settings"]["index"]["creation_date"]) / 1000
            if not _is_running(index, run, created):
                drop_unless_published(engine, index)


def drop_unless_published(engine: Engine, generation: str) -> None:
    """Look at the aliases only now: a run that has ended may have published just before."""
    with contextlib.suppress(MissingIndexError):
        if not aliases_of(engine, generation).keys() - {build_alias(generation)}:
            engine.request("DELETE", generation)


def aliases_of(engine: Engine, generation: str) -> dict[str, Any]:
    aliases: dict[str, Any] = engine.request("GET", generation)[generation]["aliases"]
    return aliases


def _is_running(generation: str, run: dict[str, Any], created: float) -> bool:
    import psutil

    if run["generation"] != generation:  # a clone that still bears the signature of its source
        return time.time() - created < DEAD_AFTER_SECONDS
    if run["machine"] != _machine():
        return bool(time.time() - run["heartbeat"] < DEAD_AFTER_SECONDS)
    if run["pid"] == os.getpid():
        return generation in _building_here
    try:
        process = psutil.Process(run["pid"])
        is_another_process = process.create_time() > run["heartbeat"] + 2 * HEARTBEAT_SECONDS
        return process.status() != psutil.STATUS_ZOMBIE and not is_another_process
    except psutil.NoSuchProcess:
        return False
    except psutil.AccessDenied:
        return True


def _machine() -> str:
    """Names the space in which a pid means something. Containers may share a host name, but not this."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        return f"{boot} {Path('/proc/self/ns/pid').readlink()} {os.getuid()}"
    except OSError:
        import uuid

        return f"{socket.gethostname()} {uuid.getnode()}"
