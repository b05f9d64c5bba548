"""A search's hits, with what they are clustered by."""

from typing import Any, NamedTuple

from cluster_label.facets.summaries import Summariser, Summary
from cluster_label.text import Analyzer, analyse_in_threads


class Fetched(NamedTuple):
    response: dict[str, Any]
    texts: list[tuple[str, str]]
    summaries: list[Summary]


def analysed(
    response: dict[str, Any], texts: list[tuple[str, str]], analyzer: Analyzer, summariser: Summariser
) -> Fetched:
    """For hits that have no stored analysis."""
    texts = [(analyzer.readable(title), analyzer.readable(body)) for title, body in texts]
    return Fetched(response, texts, analyse_in_threads(summariser.from_texts, texts))


def as_list(value: Any) -> list[Any]:
    return [] if value is None else list(value) if isinstance(value, list | tuple) else [value]
