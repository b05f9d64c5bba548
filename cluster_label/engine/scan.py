"""Reading every hit of a query."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

from cluster_label.engine.connection import Engine
from cluster_label.engine.manifest import RESERVED_IDS
from cluster_label.errors import ClusterLabelError, UnavailableError

PAGE_SIZE = 500
KEEP_ALIVE = "10m"


def scan(
    engine: Engine, index: str, body: Mapping[str, Any] | None = None, params: Mapping[str, Any] | None = None
) -> Iterator[dict[str, Any]]:
    """Stream all hits from one snapshot of the index. `size` in `body` is the size of a page."""
    request = {"size": PAGE_SIZE, "sort": ["_doc"], **(body or {}), "track_total_hits": True}
    page = engine.search(index, request, {**(params or {}), "scroll": KEEP_ALIVE})
    remaining = page["hits"]["total"]["value"]
    scroll_id = page.get("_scroll_id")
    try:
        while hits := page["hits"]["hits"]:
            yield from (hit for hit in hits if hit.get("_id") not in RESERVED_IDS)
            remaining -= len(hits)
            if remaining <= 0:
                return
            next_page = {"scroll": KEEP_ALIVE, "scroll_id": scroll_id}
            page = engine.check_complete(engine.request("POST", "_search", "scroll", body=next_page))
            scroll_id = page.get("_scroll_id", scroll_id)
        if remaining > 0:
            raise UnavailableError(f"{engine.url} stopped {remaining} records short of the end. Try again.")
    finally:
        if scroll_id:
            with contextlib.suppress(ClusterLabelError):  # it expires by itself
                engine.request("DELETE", "_search", "scroll", body={"scroll_id": [scroll_id]})
