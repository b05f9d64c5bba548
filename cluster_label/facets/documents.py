"""The Python API for an index of documents."""

from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.documents.highlights import FRAGMENT_SIZE, MAX_FRAGMENT_SIZE, Highlighter
from cluster_label.documents.index import DocumentIndex
from cluster_label.documents.query import MAX_QUERY_LENGTH, MAX_TERMS, parse_query
from cluster_label.documents.stored import INDICES
from cluster_label.engine import NotOursError
from cluster_label.errors import InputError, check_range
from cluster_label.facets.corpus.capabilities import Capabilities
from cluster_label.facets.corpus.foreign_fields import typed_fields
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.corpus.own import OwnIndex
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.corpus.targets import on_target
from cluster_label.facets.counts import Counts
from cluster_label.facets.faceting import facets_of
from cluster_label.facets.matching import Matching, all_words, best_partial, check_match_mode
from cluster_label.facets.narrowing import filter_clause, sort_clause
from cluster_label.facets.notices import NO_CLUSTERS, PARTIAL, past_the_end, why_empty
from cluster_label.facets.options import MAX_HITS, FacetOptions
from cluster_label.facets.results import Facets
from cluster_label.facets.suggesting import MAX_SUGGESTIONS, Suggestion, suggestions_for

MAX_COUNTED_FIELDS = 20
MAX_SORT_FIELDS = 5
# Scores from the statistics of all shards, so that their number does not change the hits.
SEARCH_PARAMS = {"search_type": "dfs_query_then_fetch"}

Texts = str | Sequence[str]


class Documents(DocumentIndex):
    """The index `name` on an engine: its writes, and searches with facets."""

    def search(
        self,
        query: str,
        *,
        hits: int = 100,
        within: Texts = (),
        filters: Mapping[str, Any] | Sequence[tuple[str, Any]] = (),
        match: str = "auto",
        from_: int = 0,
        size: int | None = None,
        sort: Texts = (),
        count: Texts = (),
        mark: Texts = (),
        fragment_size: int = FRAGMENT_SIZE,
        method: str = "default",
        clusters: int | None = None,
        excluded_labels: Sequence[str] = (),
        title_field: str | None = None,
        body_field: str | None = None,
        cluster_aggs: Mapping[str, Any] | None = None,
    ) -> Facets:
        """Cluster the best `hits` matches of words, "phrases", -exclusions or a question.

        If nothing has all the words, the best partial matches come instead, unless `match` is "all".
        `within` drills down into labels. Every filter must hold; its value may be a range ("10..20", or a
        `Range`), or a list of which any will do.
        `from_`, `size` (default: `hits`) and `sort` ("FIELD:desc") choose the hits to return, and leave the
        clusters as they are. `count` names fields to count over all matches.
        Highlights also show the phrases in `mark`. A `fragment_size` of 0 gives them the whole body.
        `title_field` and `body_field` name the text of an index that cluster-label did not build.
        """
        options = FacetOptions(method, clusters, excluded_labels=excluded_labels)
        pairs = list(filters.items() if isinstance(filters, Mapping) else filters)
        labels, marked = _phrases("labels to search within", within), _phrases("phrases to mark", mark)
        orders, counted = (
            _names("fields to sort by", sort, MAX_SORT_FIELDS),
            _names("fields to count", count, MAX_COUNTED_FIELDS),
        )
        check_range("The number of hits", hits, 1, MAX_HITS)
        check_range("The number of filters", len(pairs), 0, MAX_TERMS)
        check_range("The size of a fragment", fragment_size, 0, MAX_FRAGMENT_SIZE)
        check_match_mode(match)
        size = _page_size(from_, size, hits)
        items = parse_query(query)

        def work(target: Target) -> Facets:
            clauses = [filter_clause(target, field, value) for field, value in pairs]
            by_fields, counts = [sort_clause(target, order) for order in orders], Counts(target, counted)

            def answer(matching: Matching) -> Facets:
                request = {**matching.search, "size": hits, "track_total_hits": True}
                if counted:
                    request["aggs"] = counts.aggregations()
                page = None
                if from_ or by_fields or size != hits:
                    page = {"from": from_, "size": size}
                    if by_fields or "sort" in request:
                        page["sort"] = [*by_fields, *request.get("sort", ["_score"])]
                highlighter = Highlighter(target.analyzer, matching.marked, marked, fragment_size)
                return facets_of(
                    target,
                    request,
                    matching.sought,
                    options,
                    cluster_aggs,
                    SEARCH_PARAMS,
                    page=page,
                    highlighter=highlighter,
                )

            facets = answer(matching := all_words(target, items, labels, clauses))
            if (
                match == "auto"
                and not facets.total
                and (partial := best_partial(target, items, SEARCH_PARAMS, labels, clauses))
            ):
                facets = answer(matching := partial)
                facets.notices.append(PARTIAL)
            if not facets.total:
                facets.notices = [why_empty(target, items, is_narrowed=bool(labels or clauses))]
            elif from_ >= facets.total:
                facets.notices.append(past_the_end(facets.total))
            elif facets.total > 1 and not facets.clusters:
                facets.notices.append(NO_CLUSTERS)
            aggregations = facets.response.pop("aggregations", {})
            if counted:
                facets.response["aggregations"] = counts.results(aggregations, matching.search, SEARCH_PARAMS)
            return facets

        return on_target(self.engine, self.name, FieldMapping.of_fields(title_field, body_field), work)

    def suggest(self, query: str, *, size: int = 10) -> list[Suggestion]:
        """Queries that complete the last word of `query` with the index's own phrases, by spelling or by
        reading. Each finds something, and the one that finds most comes first."""
        check_range("The number of suggestions", size, 1, MAX_SUGGESTIONS)
        parse_query(query)  # checks its length
        try:
            return INDICES.run(
                self.engine,
                self.name,
                lambda manifest, parsed: suggestions_for(
                    OwnIndex(self.engine, manifest, *parsed, None), query, size
                ),
            )
        except NotOursError:
            raise InputError(
                f"Suggestions need an index that cluster-label built, and {self.name!r} is not one."
            ) from None

    def fields(self) -> dict[str, str]:
        """The fields that can be counted and sorted, each with its type: number, date, boolean or keyword."""
        try:
            manifest, parsed = INDICES.get(self.engine, self.name, recheck=True)
            found = OwnIndex(self.engine, manifest, *parsed, None).fields()
        except NotOursError:
            found = typed_fields(Capabilities(self.engine, self.name))
        return {name: field.kind for name, field in found.items() if not field.is_nested}


def _names(what: str, given: Texts, most: int) -> list[str]:
    texts = [given] if isinstance(given, str) else given
    check_range(f"The number of {what}", len(texts), 0, most)
    return list(dict.fromkeys(stripped for text in texts if (stripped := text.strip())))


def _phrases(what: str, given: Texts) -> list[str]:
    phrases = _names(what, given, MAX_TERMS)
    check_range(f"The number of characters in the {what}", sum(map(len, phrases)), 0, MAX_QUERY_LENGTH)
    return phrases


def _page_size(start: int, size: int | None, hits: int) -> int:
    check_range("The first hit of a page", start, 0, MAX_HITS - 1)
    if size is None:
        return min(hits, MAX_HITS - start)
    check_range("The size of a page", size, 0, MAX_HITS)
    if start + size > MAX_HITS:
        raise InputError(f"Pages end with match {MAX_HITS:,}. Narrow the search, or sort it the other way.")
    return size
