"""Streamed, concurrent bulk requests that lose nothing silently."""

import threading
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import orjson

from cluster_label.engine.connection import Engine
from cluster_label.engine.errors import BusyError, EngineError, FullDiskError, UnreachableError, engine_error
from cluster_label.errors import ClusterLabelError, InputError

BATCH_BYTES = 4 << 20
BATCH_ACTIONS = 2000
CONCURRENT_BATCHES = 3
TIMEOUT = 300.0
# Seconds between attempts: about two minutes for an overloaded engine, two seconds for one that is down.
BUSY_PAUSES = (0.05, 0.1, 0.2, 0.5, 1, 2, 4, 8, 15, 30, 30, 30)
UNREACHABLE_ATTEMPTS = 5
_PARAMS = {"require_alias": True, "filter_path": "items.*.result,items.*.status,items.*.error"}


class Action(NamedTuple):
    id: str
    lines: bytes


def index_action(
    id: str, source: Mapping[str, Any] | bytes, verb: str = "index", **conditions: int
) -> Action:
    try:
        if not isinstance(source, bytes):
            source = orjson.dumps(source, option=orjson.OPT_SERIALIZE_NUMPY)
        return Action(id, b"%b\n%b\n" % (orjson.dumps({verb: {"_id": id, **conditions}}), source))
    except orjson.JSONEncodeError as error:
        raise InputError(f"The record {id!r} cannot be stored as JSON: {error}.") from None


def delete_action(id: str, **conditions: int) -> Action:
    return Action(id, orjson.dumps({"delete": {"_id": id, **conditions}}) + b"\n")


@dataclass
class Tally:
    """What the engine said of each action. Where an answer was lost and the actions were sent again,
    "updated" may hide a creation and "not_found" a deletion: those are counted in `unsure` too."""

    results: Counter[str] = field(default_factory=Counter)
    unsure: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.results += other.results
        self.unsure += other.unsure

    def explains(self, growth: int) -> bool:
        """Whether an index that took these actions may have grown by so many records."""
        certain = self.results["created"] - self.results["deleted"]
        return certain - self.unsure["not_found"] <= growth <= certain + self.unsure["updated"]


def send_all(
    engine: Engine, alias: str, actions: Iterable[Action], tally: Tally, *, refresh: bool = False
) -> None:
    """Apply every action or raise. Memory holds a few batches at a time.

    `tally` takes whole batches in their order, so after an error it tells how many leading actions are done.
    """
    sender = _Sender(engine, alias, refresh)
    in_flight: deque[Future[Tally]] = deque()
    try:
        for batch in batches(actions):
            while in_flight and (in_flight[0].done() or len(in_flight) >= CONCURRENT_BATCHES):
                tally.add(in_flight.popleft().result())
            in_flight.append(sender.send_in_background(batch))
        for future in in_flight:
            tally.add(future.result())
    finally:
        sender.stopped.set()


def batches(actions: Iterable[Action]) -> Iterator[list[Action]]:
    batch: list[Action] = []
    size = 0
    for action in actions:
        batch.append(action)
        size += len(action.lines)
        if size >= BATCH_BYTES or len(batch) >= BATCH_ACTIONS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


class _Sender:
    def __init__(self, engine: Engine, alias: str, refresh: bool) -> None:
        self._engine = engine
        self._params = {**_PARAMS, "refresh": True} if refresh else _PARAMS
        self._alias = alias
        self.stopped = threading.Event()

    def send_in_background(self, batch: list[Action]) -> Future[Tally]:
        """In a daemon thread: with an executor, Ctrl-C would wait for as long as the engine is silent."""
        future: Future[Tally] = Future()

        def run() -> None:
            try:
                future.set_result(self.send(batch))
            except BaseException as error:
                future.set_exception(error)

        threading.Thread(target=run, name="bulk", daemon=True).start()
        return future

    def send(self, batch: list[Action], resent: bool = False) -> Tally:
        tally = Tally()
        attempt = 0
        while True:
            try:
                rejected, failure = self._attempt(batch, tally, resent)
            except (EngineError, UnreachableError) as error:
                # An engine short of memory may never take the whole batch, so persistent 429s split it too.
                too_large = error.status == 413 or (error.status == 429 and attempt >= 4)
                if too_large and len(batch) > 1 and not isinstance(error, FullDiskError):
                    tally.add(self.send(batch[: len(batch) // 2], resent))
                    tally.add(self.send(batch[len(batch) // 2 :], resent))
                    return tally
                if error.status == 413:
                    raise InputError(
                        f"The record {batch[0].id!r} ({len(batch[0].lines):,} bytes) is too large for "
                        f"{self._engine.url}. Shorten it, or raise the limit (http.max_content_length)."
                    ) from None
                if not isinstance(error, BusyError | UnreachableError):
                    raise
                rejected, failure = batch, error
            if failure is None:
                return tally
            resent = resent or failure.status != 429
            attempt = 0 if len(rejected) < len(batch) else attempt  # progress earns more patience
            limit = UNREACHABLE_ATTEMPTS if isinstance(failure, UnreachableError) else len(BUSY_PAUSES)
            if attempt >= limit or self.stopped.wait(BUSY_PAUSES[attempt]):
                raise failure
            batch = rejected
            attempt += 1

    def _attempt(
        self, batch: list[Action], tally: Tally, resent: bool
    ) -> tuple[list[Action], ClusterLabelError | None]:
        """Send once. Return the actions to send again, and why."""
        body = b"".join(action.lines for action in batch)
        answer = self._engine.request(
            "POST", self._alias, "_bulk", params=self._params, body=body, timeout=TIMEOUT
        )
        rejected = []
        failure = None
        for action, item in zip(batch, answer["items"], strict=True):
            (outcome,) = item.values()
            if "error" not in outcome:
                tally.results[outcome["result"]] += 1
                tally.unsure[outcome["result"]] += resent
                continue
            failure = engine_error(self._engine.url, outcome["status"], outcome)
            if failure.status == 400:
                raise InputError(f"The record {action.id!r} cannot be indexed. {failure}")
            if not isinstance(failure, BusyError):
                raise failure
            rejected.append(action)
        return rejected, failure
