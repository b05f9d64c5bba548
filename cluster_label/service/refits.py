"""Refits after writes, in the background, so that no request waits for one."""

import logging
import threading
import time

from cluster_label.engine.live import LiveIndex
from cluster_label.errors import ClusterLabelError, NotFoundError

GATHER_SECONDS = 0.5  # one look covers all the writes of this long
PAUSE_AFTER_FAILURE = 30.0
_log = logging.getLogger(__name__)

_lock = threading.Lock()
_written: dict[tuple[str, str], LiveIndex | None] = {}  # a key has a thread; None: no write since its look


def refit_soon(index: LiveIndex) -> None:
    """With the latest writer's credentials. If the process ends first, the next write sees to it."""
    key = (index.engine.url, index.name)
    with _lock:
        if key not in _written:
            threading.Thread(target=_watch, args=(key,), name="refit", daemon=True).start()
        _written[key] = index


def _watch(key: tuple[str, str]) -> None:
    pause = GATHER_SECONDS
    while True:
        time.sleep(pause)
        with _lock:
            if (index := _written.pop(key)) is None:
                return
            _written[key] = None
        started = time.monotonic()
        try:
            index.refit_if_due()
            pause = max(GATHER_SECONDS, time.monotonic() - started)  # refits get half the time at most
        except NotFoundError:  # the index has been deleted
            pass
        except Exception as error:
            is_expected = isinstance(error, ClusterLabelError)
            _log.warning(
                "The index %s could not be refitted. %s", index.name, error, exc_info=not is_expected
            )
            pause = PAUSE_AFTER_FAILURE
