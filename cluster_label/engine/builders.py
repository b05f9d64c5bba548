"""Who is building a generation, and clearing what dead runs have left.

A run signs its generation's `_meta`. On the run's own machine its process shows whether it is alive.
Other machines go by its heartbeat.
"""

import contextlib
import math
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import EngineError, MissingIndexError
from cluster_label.engine.names import LAST_RESORT, build_alias, home_of, is_helper_alias, retired_alias
from cluster_label.errors import ClusterLabelError

HEARTBEAT_SECONDS = 10.0
STALLED_AFTER_SECONDS = 60
DEAD_AFTER_SECONDS = 30 * 60
_building_here: set[str] = set()


def signature(generation: str) -> dict[str, Any]:
    """The `_meta` that marks an index as ours and names the run that is building it."""
    run = {"generation": generation, "machine": _machine(), "pid": os.getpid(), "heartbeat": time.time()}
    return {"cluster_label": run}


def sign(engine: Engine, generation: str) -> None:
    engine.request("PUT", generation, "_mapping", body={"_meta": signature(generation)})


@contextlib.contextmanager
def alive(engine: Engine, names: list[str], chosen: Callable[[], str]) -> Iterator[None]:
    """Keep other runs from clearing a generation, which will have one of `names`, until the block ends."""
    ended = threading.Event()

    def beat() -> None:
        while not ended.wait(HEARTBEAT_SECONDS):
            with contextlib.suppress(ClusterLabelError):  # the run itself will meet the same fault
                sign(engine, chosen())

    _building_here.update(names)
    threading.Thread(target=beat, name="heartbeat", daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        _building_here.difference_update(names)


@dataclass(frozen=True)
class Found:
    """A generation as the cluster has it now."""

    index: str
    aliases: dict[str, Any]
    run: dict[str, Any]

    @property
    def is_unfinished(self) -> bool:
        return build_alias(self.index) in self.aliases

    @property
    def is_being_built(self) -> bool:
        """Others wait for such a run, so they give up on it long before they would clear it."""
        return self.is_unfinished and _is_running(self.index, self.run, STALLED_AFTER_SECONDS)

    @property
    def is_leftover(self) -> bool:
        """A finished generation that nobody replaced, such as one restored from a snapshot, is none."""
        if self.is_unfinished:
            is_elsewhere = self.run["machine"] != _machine()
            return not _is_running(self.index, self.run, DEAD_AFTER_SECONDS if is_elsewhere else math.inf)
        return retired_alias(self.index) in self.aliases and all(map(is_helper_alias, self.aliases))


def generations_of(engine: Engine, name: str) -> list[Found]:
    params = {"expand_wildcards": "open,hidden", "filter_path": "*.mappings._meta,*.aliases"}
    found = engine.request("GET", f"{name}*", params=params)
    with contextlib.suppress(EngineError):  # an account may have no rights to such names, and so no index
        found |= engine.request("GET", f"{LAST_RESORT}{name}.*", params=params)
    return [
        Found(index, details.get("aliases", {}), run)
        for index, details in found.items()
        if home_of(index) == name
        and (run := details.get("mappings", {}).get("_meta", {}).get("cluster_label"))
    ]


def is_being_rebuilt(engine: Engine, name: str) -> bool:
    return any(found.is_being_built for found in generations_of(engine, name))


def clear_leftovers(engine: Engine, name: str) -> None:
    """Delete the generations that dead runs had not finished, or had replaced."""
    for found in generations_of(engine, name):
        if found.is_leftover:
            (drop_unfinished if found.is_unfinished else drop)(engine, found.index)


def drop_unfinished(engine: Engine, generation: str) -> None:
    """Look at the aliases only now: a run that has ended may have published just before."""
    with contextlib.suppress(MissingIndexError):
        if build_alias(generation) in aliases_of(engine, generation):
            drop(engine, generation)


def drop(engine: Engine, generation: str) -> None:
    with contextlib.suppress(MissingIndexError):
        engine.request("DELETE", generation)


def aliases_of(engine: Engine, generation: str) -> dict[str, Any]:
    aliases: dict[str, Any] = engine.request("GET", generation)[generation]["aliases"]
    return aliases


def _is_running(generation: str, run: dict[str, Any], longest_silence: float) -> bool:
    import psutil

    if time.time() - run["heartbeat"] > longest_silence:
        return False
    if run["machine"] != _machine():
        return True
    if run["pid"] == os.getpid():
        return generation in _building_here
    try:
        process = psutil.Process(run["pid"])
        is_another_process = process.create_time() > run["heartbeat"] + STALLED_AFTER_SECONDS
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
