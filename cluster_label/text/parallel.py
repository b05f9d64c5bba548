"""Analysis on all cores."""

import gc
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from itertools import islice
from typing import TypeVar

Batch = TypeVar("Batch")
Result = TypeVar("Result")

_BATCHES_WORTH_A_POOL = 6


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(3, "analysis")


def analyse_in_threads(function: Callable[[Batch], Result], texts: Sequence[Batch]) -> list[Result]:
    """`map` for one request's texts. Sudachi releases the GIL, so it overlaps with our Python."""
    parts = (texts[start : start + 10] for start in range(0, len(texts), 10))
    return [
        result
        for part in _threads(os.getpid()).map(lambda part: list(map(function, part)), parts)
        for result in part
    ]


def analyse_in_parallel(function: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """`map`, in order and with few batches in flight. Small inputs stay in this process."""
    batches = iter(batches)
    first = list(islice(batches, _BATCHES_WORTH_A_POOL))
    if len(first) < _BATCHES_WORTH_A_POOL:
        yield from map(function, first)
        return

    # Unlike multiprocessing, loky neither forks a threaded process nor reruns the caller's script.
    from loky import ProcessPoolExecutor, cpu_count

    workers = cpu_count()
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(os.getpid(),))
    try:
        running = deque(pool.submit(function, batch) for batch in first)
        for batch in batches:
            running.append(pool.submit(function, batch))
            if len(running) > 3 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and do not outlive it if it is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    gc.disable()  # analysis makes no cycles, and scanning its caches would cost a tenth of the time
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
