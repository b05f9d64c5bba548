"""Which of a search's matches are returned. The clusters are of the best matches, whatever the page."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from cluster_label.documents.highlights import Highlighter
from cluster_label.facets.corpus.fetched import Fetched
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.summaries import Summariser

_NO_MENTIONS = np.empty(0, np.uint64)


def fetch_with_page(
    target: Target,
    request: Mapping[str, Any],
    page: Mapping[str, Any],
    params: Mapping[str, Any],
    summariser: Summariser,
) -> tuple[Fetched, Fetched]:
    """The hits to cluster, and those to return. `page` has the latter's `from`, `size` and `sort`."""
    clustered, returned = target.fetch_with_page(request, page, params, summariser)
    if returned:
        return clustered, returned
    hits, places = clustered.response["hits"]["hits"], slice(page["from"], page["from"] + page["size"])
    is_among_them = page.get("sort") == request.get("sort") and places.stop <= request["size"]
    if not (hits and page["size"]) or (is_among_them and all("_source" in hit for hit in hits)):
        return clustered, Fetched(
            {"hits": {"hits": hits[places]}}, clustered.texts[places], clustered.summaries[places]
        )
    again = {key: value for key, value in request.items() if key != "aggs"}
    return clustered, target.fetch({**again, **page, "track_total_hits": False}, params, summariser)


def add_highlights(fetched: Fetched, highlighter: Highlighter) -> None:
    # The summary of a long text that was analysed just now is an extract, with places of its own.
    known = [
        summary.mentions if len(summary.text) == len(title) + 1 + len(body) else _NO_MENTIONS
        for (title, body), summary in zip(fetched.texts, fetched.summaries, strict=True)
    ]
    for hit, highlight in zip(
        fetched.response["hits"]["hits"], highlighter.highlights(fetched.texts, known), strict=True
    ):
        hit["highlight"] = highlight
