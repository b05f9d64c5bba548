"""What a typed query matches: the documents with all its words, or else the best of the rest."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cluster_label.documents.query import (
    Item,
    Query,
    relaxed,
    sought_phrases,
    sought_terms,
    to_clauses,
)
from cluster_label.documents.relevance import meaningful_phrases, telling_words
from cluster_label.errors import InputError
from cluster_label.facets.corpus.protocol import Target

MATCH_MODES = ("auto", "all")
WEAKEST_MATCH = 0.5  # the share of the best score that a partial match must reach


@dataclass(frozen=True)
class Matching:
    search: dict[str, Any]
    """The part of a request that finds the matches and orders them."""
    sought: list[str]
    """No use as labels."""
    marked: list[str]
    """To highlight."""
    is_partial: bool = False


def check_match_mode(mode: str) -> None:
    if mode not in MATCH_MODES:
        raise InputError(f"match is {' or '.join(MATCH_MODES)}, not {mode!r:.100}.")


def all_words(
    target: Target, items: Sequence[Item], within: Sequence[str] = (), filters: Sequence[Query] = ()
) -> Matching:
    analyzer = target.analyzer
    sought = list(dict.fromkeys([*sought_phrases(items, analyzer), *within]))
    clauses = to_clauses(items, analyzer, target.typed)
    clauses["must"] += map(target.phrase, within)
    marked = [
        phrase
        for term in sought_terms(items, analyzer)
        for phrase in (term.text, *([] if term.quoted else analyzer.between_particles(term.text)))
    ]
    search = target.ranked({"bool": {**clauses, "filter": list(filters)}}, sought)
    return Matching(search, sought, list(dict.fromkeys([*marked, *within])))


def best_partial(
    target: Target,
    items: Sequence[Item],
    params: Mapping[str, Any],
    within: Sequence[str] = (),
    filters: Sequence[Query] = (),
) -> Matching | None:
    """The documents that have some of the words, and score at least `WEAKEST_MATCH` of the best one.

    The best score is taken without `within` and `filters`. So narrowing a search keeps exactly those of its
    matches that pass, and a label's total or a bucket's count is what a click on it finds. If none passes,
    the bar drops by the same share until one does: for a best score of 10 it is 5, 2.5, 1.25 and so on.
    """
    analyzer, terms = target.analyzer, sought_terms(items, target.analyzer)
    if all(term.quoted for term in terms):
        return None

    def any_word(text: str) -> Query:
        ways = [target.typed(word) for word in telling_words(analyzer, text)]
        return {"bool": {"should": ways}} if ways else {"match_none": {}}

    some_words = relaxed(items, analyzer, target.typed, any_word)
    scores = target.partial(" ".join(term.text for term in terms))
    narrowing = [*map(target.phrase, within), *filters]
    query = {"bool": {"filter": [some_words, *narrowing], "should": scores}}
    if not (best_passing := _best_score(target, query, params)):
        return None
    whole = {"bool": {"filter": some_words, "should": scores}}
    bar = WEAKEST_MATCH * (_best_score(target, whole, params) if narrowing else best_passing)
    while bar > best_passing:
        bar *= WEAKEST_MATCH
    marked = [
        phrase
        for term in terms
        for phrase in ([term.text] if term.quoted else meaningful_phrases(analyzer, term.text))
    ]
    phrases = list(dict.fromkeys([*marked, *within]))
    return Matching({**target.ranked(query, ()), "query": query, "min_score": bar}, phrases, phrases, True)


def _best_score(target: Target, query: Query, params: Mapping[str, Any]) -> float:
    request = {"query": query, "size": 1, "stored_fields": "_none_", "track_total_hits": False}
    return float(target.engine.search(target.name, request, params)["hits"]["max_score"] or 0)
