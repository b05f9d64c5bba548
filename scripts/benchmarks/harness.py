"""What the benchmarks share: clocks, memory, clients, the service, and tables."""

import argparse
import gzip
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import orjson
import psutil
import urllib3

from cluster_label.engine import Engine, connect

COMMAND = [str(Path(sys.executable).with_name("cluster-label"))]
PREFIX = "benchmark"
CJK = {"type": "text", "analyzer": "cjk"}


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=description, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.epilog = "The engine is CLUSTER_LABEL_URL, without security, or else the local node."
    return parser


def open_engine() -> Engine:
    engine = connect(timeout=600)
    print(engine.describe(), flush=True)
    return engine


def read_lines(path: Path) -> Iterator[dict[str, Any]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as file:
        yield from map(orjson.loads, file)


def write_lines(path: Path, records: Iterable[Mapping[str, Any]]) -> Path:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(record, option=orjson.OPT_APPEND_NEWLINE) for record in records)
    return path


class Client:
    """The same client calls the engine and the service: one kept connection, and the answer parsed."""

    def __init__(self, url: str, authorization: str | None = None) -> None:
        headers = {
            "content-type": "application/json",
            **({"authorization": authorization} if authorization else {}),
        }
        self._pool = urllib3.connection_from_url(url, timeout=120, retries=False, headers=headers)

    def __call__(self, path: str, body: Any = None, **query: Any) -> Any:
        if body is None:
            answer = self._pool.request("GET", path, fields=query)
        else:
            answer = self._pool.request("POST", path, orjson.dumps(body))
        if answer.status != 200:
            raise RuntimeError(f"{path}: {answer.status} {answer.data[:300]!r}")
        return orjson.loads(answer.data)


class Service(NamedTuple):
    url: str
    process: psutil.Process


@contextmanager
def service(engine: Engine, *options: str) -> Iterator[Service]:
    """`cluster-label serve` with its defaults, but for the options."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    process = psutil.Popen(
        [*COMMAND, "serve", "--port", str(port), "--url", engine.url, *options], stderr=subprocess.DEVNULL
    )
    try:
        for _ in range(600):
            with suppress(urllib3.exceptions.HTTPError):
                Client(f"http://127.0.0.1:{port}")("/health")
                break
            time.sleep(0.1)
        time.sleep(3)  # for the other workers
        yield Service(f"http://127.0.0.1:{port}", process)
    finally:
        process.terminate()
        process.wait()


def interleaved(
    calls: Mapping[str, Callable[[Any], object]], inputs: Mapping[str, Sequence[Any]]
) -> dict[str, list[float]]:
    """Milliseconds of each call on each of its inputs. Taking turns spreads any drift over all."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for turn in zip(*(inputs[name] for name in calls), strict=True):
        for (name, call), value in zip(calls.items(), turn, strict=True):
            started = time.perf_counter()
            call(value)
            times[name].append(1000 * (time.perf_counter() - started))
    return times


def report(title: str, times: Mapping[str, Sequence[float]], peer: str) -> None:
    print(f"\n{title:64} {'median ms':>10} {'p95 ms':>9}  x {peer}")
    for name, values in times.items():
        median = np.median(values)
        ratio = median / np.median(times[peer])
        print(f"  {name:62} {median:10.1f} {np.percentile(values, 95):9.1f}  {ratio:.2f}", flush=True)


def megabytes(process: psutil.Process) -> float:
    """Of a process and its children, with shared pages counted once where the system can tell."""
    total = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            memory = member.memory_full_info()
            total += getattr(memory, "pss", memory.rss)
    return total / 1e6


def run_command(*words: object) -> tuple[float, float]:
    """Seconds and peak megabytes of a `cluster-label` command."""
    started, peak = time.perf_counter(), 0.0
    process = psutil.Popen([*COMMAND, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while True:
        try:
            status = process.wait(0.5)
            break
        except psutil.TimeoutExpired:
            peak = max(peak, megabytes(process))
    if status:
        raise RuntimeError(process.stderr.read().decode())
    return time.perf_counter() - started, peak


def bulk_load(
    engine: Engine, name: str, definition: Mapping[str, Any], documents: Iterable[tuple[str, Any]]
) -> float:
    """Seconds that the official client's `helpers.bulk` takes to fill a new index and refresh it."""
    headers = {"authorization": engine.caller} if engine.caller else {}
    if engine.is_opensearch:
        from opensearchpy import OpenSearch, helpers

        client = OpenSearch(engine.url, timeout=600, headers=headers)
    else:
        from elasticsearch import Elasticsearch, helpers

        client = Elasticsearch(engine.url, request_timeout=600, headers=headers)
    drop(engine, name)
    started = time.perf_counter()
    engine.request("PUT", name, body=definition)
    helpers.bulk(client, ({"_index": name, "_id": id, "_source": source} for id, source in documents))
    engine.request("POST", name, "_refresh")
    return time.perf_counter() - started


def bulk_load_text(engine: Engine, name: str, documents: Path) -> float:
    """Title and body with the `cjk` analyzer, as an engineer would index them without cluster-label."""
    texts = ((d["id"], {"title": d["title"], "body": d["body"]}) for d in read_lines(documents))
    return bulk_load(engine, name, {"mappings": {"properties": {"title": CJK, "body": CJK}}}, texts)


def drop(engine: Engine, name: str) -> None:
    engine.request("DELETE", name, params={"ignore_unavailable": True})
