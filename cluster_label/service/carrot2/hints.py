"""The user's own words in a query, for requests that give no `query_hint`."""

import re
from collections.abc import Iterator
from typing import Any

from cluster_label.documents.query import MAX_QUERY_LENGTH, MAX_TERMS

_BY_FIELD = ("match", "match_phrase", "match_phrase_prefix", "match_bool_prefix")
_BY_TEXT = ("multi_match", "combined_fields", "query_string", "simple_query_string")
_MAX_DEPTH = 40
_QUERY_STRING_SYNTAX = re.compile(r'[\w.]+:|\b(?:AND|OR|NOT)\b|[~^][\d.]*|["“”＂()+*|&]', re.ASCII)


def hint_from(query: Any) -> str:
    words = _QUERY_STRING_SYNTAX.sub(" ", " ".join(_texts(query, _MAX_DEPTH))).split()
    return " ".join(list(dict.fromkeys(words))[:MAX_TERMS])[:MAX_QUERY_LENGTH]


def _texts(node: Any, depth: int) -> Iterator[str]:
    if isinstance(node, list) and depth:
        for item in node:
            yield from _texts(item, depth - 1)
    elif isinstance(node, dict) and depth:
        for name, inner in node.items():
            if name in _BY_FIELD + _BY_TEXT and isinstance(inner, dict):
                for clause in inner.values() if name in _BY_FIELD else [inner]:
                    text = clause.get("query") if isinstance(clause, dict) else clause
                    if isinstance(text, str):
                        yield text
            elif name == "cluster_label":
                if isinstance(text := inner.get("query") if isinstance(inner, dict) else inner, str):
                    yield text
            elif name not in ("must_not", "negative"):
                yield from _texts(inner, depth - 1)
