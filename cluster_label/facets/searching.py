"""A typed query to its results page: matches, a page of them, counts, facets and notices."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from cluster_label.documents.highlights import MAX_FRAGMENT_SIZE, Highlighter
from cluster_label.documents.query import MAX_QUERY_LENGTH, MAX_TERMS, Item
from cluster_label.errors import InputError, check_range
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.counts import Counts
from cluster_label.facets.faceting import facets_of
from cluster_label.facets.matching import Matching, answer_query, check_match_mode
from cluster_label.facets.narrowing import filter_clause, sort_clause
from cluster_label.facets.notices import NO_CLUSTERS, past_the_end, why_empty
from cluster_label.facets.options import MAX_HITS, FacetOptions
from cluster_label.facets.results import Facets

MAX_COUNTED_FIELDS = 20
MAX_SORT_FIELDS = 5
# Scores from the statistics of all shards, so that their number does not change the hits.
SEARCH_PARAMS = {"search_type": "dfs_query_then_fetch"}


@dataclass(frozen=True)
class Search:
    """The arguments of `Documents.search`, checked."""

    items: Sequence[Item]
    hits: int
    within: Sequence[str]
    filters: Sequence[tuple[str, Any]]
    match: str
    start: int
    size: int
    sort: Sequence[str]
    count: Sequence[str]
    mark: Sequence[str]
    fragment_size: int
    options: FacetOptions
    cluster_aggs: Mapping[str, Any] | None

    def __post_init__(self) -> None:
        check_match_mode(self.match)
        check_range("The number of hits", self.hits, 1, MAX_HITS)
        check_range("The first hit of a page", self.start, 0, MAX_HITS - 1)
        check_range("The size of a page", self.size, 0, MAX_HITS)
        if self.start + self.size > MAX_HITS:
            raise InputError(
                f"Pages end with match {MAX_HITS:,}. Narrow the search, or sort it the other way."
            )
        check_range("The number of filters", len(self.filters), 0, MAX_TERMS)
        check_range("The number of fields to sort by", len(self.sort), 0, MAX_SORT_FIELDS)
        check_range("The number of fields to count", len(self.count), 0, MAX_COUNTED_FIELDS)
        check_range("The size of a fragment", self.fragment_size, 0, MAX_FRAGMENT_SIZE)
        for what, phrases in (("labels to search within", self.within), ("phrases to mark", self.mark)):
            check_range(f"The number of {what}", len(phrases), 0, MAX_TERMS)
            check_range(
                f"The number of characters in the {what}", sum(map(len, phrases)), 0, MAX_QUERY_LENGTH
            )

    def run(self, target: Target) -> Facets:
        filters = [filter_clause(target, field, value) for field, value in self.filters]
        facets = answer_query(
            target,
            self.items,
            self.match,
            SEARCH_PARAMS,
            answer=lambda matching: self._answer(target, matching),
            has_matches=lambda facets: facets.total > 0,
            within=self.within,
            filters=filters,
        )
        if not facets.total:
            facets.notices = [why_empty(target, self.items, is_narrowed=bool(self.within or filters))]
        elif self.start >= facets.total:
            facets.notices.append(past_the_end(facets.total))
        elif facets.total > 1 and not facets.clusters:
            facets.notices.append(NO_CLUSTERS)
        return facets

    def _answer(self, target: Target, matching: Matching) -> Facets:
        counts = Counts(target, self.count)
        request = {**matching.search, "size": self.hits, "track_total_hits": True}
        if self.count:
            request["aggs"] = counts.aggregations()
        facets = facets_of(
            target,
            request,
            matching.sought,
            self.options,
            self.cluster_aggs,
            SEARCH_PARAMS,
            page=self._page(target, request.get("sort")),
            highlighter=Highlighter(target.analyzer, matching.marked, self.mark, self.fragment_size),
        )
        facets.notices = [matching.why_partial] if matching.why_partial else []
        answers = facets.response.pop("aggregations", {})
        if self.count:
            facets.response["aggregations"] = counts.results(answers, matching.search, SEARCH_PARAMS)
        return facets

    def _page(self, target: Target, by_relevance: list[Any] | None) -> dict[str, Any] | None:
        """None if the clustered hits are the page."""
        page: dict[str, Any] = {"from": self.start, "size": self.size}
        if not self.sort and page == {"from": 0, "size": self.hits}:
            return None
        if self.sort or by_relevance:
            page["sort"] = [
                *(sort_clause(target, order) for order in self.sort),
                *(by_relevance or ["_score"]),
            ]
        return page
