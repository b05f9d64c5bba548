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
from itertools import chain, islice
from typing import TypeVar

Batch = TypeVar("Batch")
Text = TypeVar("Text")
Result = TypeVar("Result")

_BATCHES_WORTH_A_POOL = 6
_THREADS, _PARTS, _LARGEST_PART = 2, 4, 100


@cache
def _threads(process: int) -> ThreadPoolExecutor:
    """One pool for each process, since threads do not survive a fork."""
    return ThreadPoolExecutor(_THREADS, "analysis")


def analyse_in_threads(
    function: Callable[[Sequence[Text]], list[Result]], texts: Sequence[Text]
) -> list[Result]:
    """`function(texts)`, in parts. Sudachi releases the GIL, so it overlaps with our Python."""
    size = min(-(-len(texts) // _PARTS), _LARGEST_PART) or 1
    parts = (texts[start : start + size] for start in range(0, len(texts), size))
    return list(chain.from_iterable(_threads(os.getpid()).map(function, parts)))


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
