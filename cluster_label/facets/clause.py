"""The clause {"cluster_label": {"query": "..."}}, which matches in a search body as a typed query does."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from cluster_label.documents.query import Query, parse_query
from cluster_label.errors import InputError, check_range
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.matching import answer_query, check_match_mode
from cluster_label.facets.narrowing import finds_any
from cluster_label.facets.results import Notice

CLAUSE = "cluster_label"
MAX_CLAUSES = 20
MAX_DEPTH = 100

# Only under these keys does a query stand. Elsewhere, cluster_label is the name of someone's field.
_AGAINST = {"must_not", "negative"}
_HOLD_QUERIES = _AGAINST | {"query", "must", "should", "filter", "filters", "post_filter", "queries"}
_HOLD_QUERIES |= {"positive", "organic", "rescore_query", "highlight_query", "background_filter"}
_FIND_THE_HITS = ("query", "retriever", "knn")
_PASSED_ON = ("boost", "_name")
_SCORING_PARAMS = ("search_type", "routing", "preference")


class Expanded(NamedTuple):
    body: dict[str, Any]
    sought: list[str]
    """The words that found the hits, which are no use as labels."""
    notices: list[Notice]


def expand_clauses(
    target: Target, body: Mapping[str, Any], params: Mapping[str, Any] | None = None
) -> Expanded:
    """The same body in the engine's own query DSL."""
    expander = _Expander(
        target, {key: value for key, value in (params or {}).items() if key in _SCORING_PARAMS}
    )
    expanded = {key: expander.expanded(value, (key,)) for key, value in body.items()}
    return Expanded(expanded, list(dict.fromkeys(expander.sought)), expander.notices)


class _Expander:
    def __init__(self, target: Target, params: Mapping[str, Any]) -> None:
        self._target, self._params, self._clauses = target, params, 0
        self.sought: list[str] = []
        self.notices: list[Notice] = []

    def expanded(self, value: Any, path: tuple[str, ...]) -> Any:
        if not isinstance(value, dict | list):
            return value
        check_range("The depth of a search body", len(path), 0, MAX_DEPTH)
        if isinstance(value, list):
            return [self.expanded(item, (*path, path[-1])) for item in value]
        if value.keys() == {CLAUSE} and _is_a_query(value[CLAUSE], path):
            return self._clause(value[CLAUSE], path)
        return {key: self.expanded(inner, (*path, key)) for key, inner in value.items()}

    def _clause(self, given: Any, path: tuple[str, ...]) -> Query:
        self._clauses += 1
        check_range(f"The number of {CLAUSE} clauses", self._clauses, 0, MAX_CLAUSES)
        options = given if isinstance(given, dict) else {"query": given}
        if not isinstance(options.get("query"), str) or options.keys() - {"query", "match", *_PASSED_ON}:
            raise InputError(
                f'The clause {CLAUSE} takes "query", a string, and optionally match, boost and _name.'
            )
        check_match_mode(mode := options.get("match", "auto"))
        items, excludes = parse_query(options["query"]), not _AGAINST.isdisjoint(path)
        matching = answer_query(
            self._target,
            items,
            "all" if excludes else mode,
            self._params,
            answer=lambda matching: matching,
            has_matches=lambda matching: finds_any(self._target, matching.search["query"]),
        )
        if path[0] in _FIND_THE_HITS and not excludes:
            self.sought += matching.sought
        query = matching.search["query"]
        if matching.why_partial:
            self.notices = [matching.why_partial]
            query = {"function_score": {"query": query, "min_score": matching.search["min_score"]}}
        return {"bool": {"must": query, **{key: options[key] for key in _PASSED_ON if key in options}}}


def _is_a_query(value: Any, path: tuple[str, ...]) -> bool:
    if path[-2:] == ("filters", "filters") and isinstance(value, dict) and "query" not in value:
        return False  # a filter that someone named cluster_label
    return path[-1] in _HOLD_QUERIES or path[-3:-1] == ("filters", "filters")
