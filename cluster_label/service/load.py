"""Heavy work takes turns, so that a worker's memory is that of one heavy request however many come."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar

from cluster_label.errors import ClusterLabelError
from cluster_label.facets.corpus.bounded import before_heavy_fetch

MAX_WAITING = 8  # each holds one of the 40 threads that light requests need too
MAX_WAIT_SECONDS = 120

_places = threading.Semaphore(1 + MAX_WAITING)
_turn = threading.Lock()
_request: ContextVar["_Request | None"] = ContextVar("request", default=None)


class OverloadedError(ClusterLabelError):
    status = 429
    type = "rejected_execution_exception"

    def __init__(self) -> None:
        super().__init__("The service is busy with other large requests. Try again shortly.")


@contextmanager
def heavy() -> Iterator[None]:
    """Wait for this process's turn, and hold it. It blocks, so it belongs in a thread."""
    with ExitStack() as held:
        if not _places.acquire(blocking=False):
            raise OverloadedError
        held.callback(_places.release)
        if not _turn.acquire(timeout=MAX_WAIT_SECONDS):
            raise OverloadedError
        held.callback(_turn.release)
        yield


class _Request(ExitStack):
    is_heavy = False


def count_as_heavy() -> None:
    """As `heavy`, until the current request has been answered. A second call changes nothing."""
    request = _request.get()
    if request is not None and not request.is_heavy:
        request.enter_context(heavy())
        request.is_heavy = True


@contextmanager
def one_request() -> Iterator[None]:
    with _Request() as request:
        request.callback(_request.reset, _request.set(request))
        request.callback(before_heavy_fetch.reset, before_heavy_fetch.set(count_as_heavy))
        yield
