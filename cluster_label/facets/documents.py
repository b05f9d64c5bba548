"""The Python API for an index of documents."""

from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.documents.highlights import FRAGMENT_SIZE
from cluster_label.documents.index import DocumentIndex
from cluster_label.documents.query import parse_query
from cluster_label.documents.stored import INDICES
from cluster_label.engine import NotOursError
from cluster_label.errors import InputError, check_range
from cluster_label.facets.corpus.capabilities import Capabilities
from cluster_label.facets.corpus.foreign_fields import typed_fields
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.corpus.own import OwnIndex
from cluster_label.facets.corpus.targets import on_target
from cluster_label.facets.options import MAX_HITS, FacetOptions
from cluster_label.facets.results import Facets
from cluster_label.facets.searching import Search
from cluster_label.facets.suggesting import MAX_SUGGESTIONS, Suggestion, suggestions_for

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

        If nothing has all the words, the best partial matches come instead. With `match="all"` they never
        do, and with "any" they always do.
        `within` drills down into labels. Every filter must hold; its value may be a range ("10..20", or a
        `Range`), or a list of which any will do.
        `from_`, `size` (default: `hits`) and `sort` ("FIELD:desc") choose the hits to return, and leave the
        clusters as they are. `count` names fields to count over all matches.
        Highlights also show the phrases in `mark`. A `fragment_size` of 0 gives them the whole body.
        `title_field` and `body_field` name the text of an index that cluster-label did not build.
        """
        search = Search(
            items=parse_query(query),
            hits=hits,
            within=_listed(within),
            filters=list(filters.items() if isinstance(filters, Mapping) else filters),
            match=match,
            start=from_,
            size=min(hits, MAX_HITS - from_) if size is None else size,
            sort=_listed(sort),
            count=_listed(count),
            mark=_listed(mark),
            fragment_size=fragment_size,
            options=FacetOptions(method, clusters, excluded_labels=excluded_labels),
            cluster_aggs=cluster_aggs,
        )
        return on_target(self.engine, self.name, FieldMapping.of_fields(title_field, body_field), search.run)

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


def _listed(given: Texts) -> list[str]:
    texts = [given] if isinstance(given, str) else given
    return list(dict.fromkeys(stripped for text in texts if (stripped := text.strip())))
