"""What a typed query matches: the documents with all its words, or else the best of the rest."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from cluster_label.documents.query import (
    Item,
    Query,
    is_sentence,
    relaxed,
    sought_phrases,
    sought_terms,
    to_clauses,
)
from cluster_label.documents.relevance import meaningful_phrases, telling_words
from cluster_label.engine import EngineError
from cluster_label.errors import InputError
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.notices import ANY_WORD, PARTIAL, SENTENCE, TOO_LONG, with_missing_words
from cluster_label.facets.results import Notice

MATCH_MODES = ("auto", "all", "any")
WEAKEST_MATCH = 0.5  # the share of the best score that a partial match must reach
FIRST_PAGE, WEAKEST_FILLER = 10, 0.25  # or this share, to be one of the first ten

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Matching:
    search: dict[str, Any]
    """The part of a request that finds the matches and orders them."""
    sought: list[str]
    """No use as labels."""
    marked: list[str]
    """To highlight."""
    why_partial: Notice | None = None


def check_match_mode(mode: str) -> None:
    if mode not in MATCH_MODES:
        raise InputError(f"match is auto, all or any, not {mode!r:.100}.")


def answer_query(
    target: Target,
    items: Sequence[Item],
    mode: str,
    params: Mapping[str, Any],
    *,
    answer: Callable[[Matching], Answer],
    has_matches: Callable[[Answer], bool],
    within: Sequence[str] = (),
    filters: Sequence[Query] = (),
) -> Answer:
    """The `answer` for the documents with all the words or, where `mode` allows, for the partial matches."""

    def partial(why: Notice) -> Answer | None:
        matching = mode != "all" and _best_partial(target, items, params, within, filters)
        if not matching:
            return None
        return answer(replace(matching, why_partial=with_missing_words(target, items, why)))

    if mode == "any" and (found := partial(ANY_WORD)):
        return found
    try:
        if mode == "auto" and _wants_more(target, items) and (found := partial(SENTENCE)):
            return found
        found = answer(_all_words(target, items, within, filters))
        if mode != "auto" or has_matches(found):
            return found
    except EngineError as error:
        # A pasted paragraph needs more clauses than OpenSearch allows. Its partial matches need few.
        if "maxClauseCount" not in str(error):
            raise
        if found := partial(TOO_LONG):
            return found
        raise InputError("The query is too long for this engine to match in full. Shorten it.") from None
    return partial(PARTIAL) or found


def _all_words(
    target: Target, items: Sequence[Item], within: Sequence[str], filters: Sequence[Query]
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


def _wants_more(target: Target, items: Sequence[Item]) -> bool:
    """Whether this is a sentence that few documents match in full. Those often just quote it or have its
    words by chance, while its answer lacks one. Filters play no part, so that they only ever narrow."""
    if not is_sentence(items, target.analyzer):
        return False
    query = {"bool": to_clauses(items, target.analyzer, target.typed)}
    request = target.visible({"query": query, "size": 0, "track_total_hits": FIRST_PAGE})
    matches: int = target.engine.search(target.name, request)["hits"].get("total", {}).get("value", 0)
    return matches < FIRST_PAGE


def _best_partial(
    target: Target,
    items: Sequence[Item],
    params: Mapping[str, Any],
    within: Sequence[str],
    filters: Sequence[Query],
) -> Matching | None:
    """The documents that have some of the words, and score above a bar that the best one sets.

    The bar is set without `within` and `filters`. So narrowing a search keeps exactly those of its
    matches that pass, and a label's total or a bucket's count is what a click on it finds. If none passes,
    the bar is halved until one does.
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
    if not any(passing := _best_scores(target, query, params)):
        return None
    whole = {"bool": {"filter": some_words, "should": scores}}
    bar = lowest_score(_best_scores(target, whole, params) if narrowing else passing)
    while bar > passing[0]:
        bar *= WEAKEST_MATCH
    marked = [
        phrase
        for term in terms
        for phrase in ([term.text] if term.quoted else meaningful_phrases(analyzer, term.text))
    ]
    phrases = list(dict.fromkeys([*marked, *within]))
    return Matching({**target.ranked(query, ()), "query": query, "min_score": bar}, phrases, phrases)


def lowest_score(best: Sequence[float]) -> float:
    """The bar, given the best scores in order. It is half of the first or, if that leaves the first page
    short, the lowest gap on that page above a quarter: 20, 9, 7, 7, 4, ... gives 5.5."""
    top = max(best, default=0)
    page = zip(best[:FIRST_PAGE], [*best[1:], 0], strict=False)
    gaps = [(score + below) / 2 for score, below in page if score > below and score >= WEAKEST_FILLER * top]
    return min([WEAKEST_MATCH * top, *gaps])


def _best_scores(target: Target, query: Query, params: Mapping[str, Any]) -> list[float]:
    request = {"query": query, "size": FIRST_PAGE + 1, "stored_fields": "_none_", "track_total_hits": False}
    return [hit["_score"] for hit in target.engine.search(target.name, request, params)["hits"]["hits"]]
