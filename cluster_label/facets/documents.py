"""The Python API for an index of documents."""

from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.documents.index import DocumentIndex
from cluster_label.documents.query import (
    MAX_QUERY_LENGTH,
    MAX_TERMS,
    Term,
    parse_query,
    sought_phrases,
    to_clauses,
)
from cluster_label.errors import check_range
from cluster_label.facets.corpus.mapping import FieldMapping
from cluster_label.facets.corpus.targets import Target, on_target
from cluster_label.facets.faceting import facets_of
from cluster_label.facets.options import MAX_HITS, FacetOptions
from cluster_label.facets.results import Facets


class Documents(DocumentIndex):
    """The index `name` on an engine: its writes, and searches with facets."""

    def search(
        self,
        query: str,
        *,
        hits: int = 100,
        within: str | Sequence[str] = (),
        filters: Mapping[str, Any] | Sequence[tuple[str, Any]] = (),
        method: str = "default",
        clusters: int | None = None,
        excluded_labels: Sequence[str] = (),
        title_field: str | None = None,
        body_field: str | None = None,
        cluster_aggs: Mapping[str, Any] | None = None,
    ) -> Facets:
        """Cluster the best `hits` matches of words, "phrases" and -exclusions.

        `within` drills down into labels. Every filter must hold; one whose value is a list takes any of them.
        `title_field` and `body_field` name the text of an index that cluster-label did not build.
        """
        options = FacetOptions(method, clusters, excluded_labels=excluded_labels)
        labels = [within] if isinstance(within, str) else within
        pairs = list(filters.items() if isinstance(filters, Mapping) else filters)
        check_range("The number of hits", hits, 1, MAX_HITS)
        check_range("The number of filters", len(pairs), 0, MAX_TERMS)
        check_range("The number of labels to search within", len(labels), 0, MAX_TERMS)
        check_range(
            "The number of characters in the labels to search within",
            sum(map(len, labels)),
            0,
            MAX_QUERY_LENGTH,
        )
        terms = parse_query(query)
        drilled = [Term(text, quoted=True) for label in labels if (text := label.strip())]
        mapping = None
        if title_field or body_field:
            mapping = FieldMapping(
                *([f"_source.{name}"] if name else [] for name in (title_field, body_field))
            )

        def work(target: Target) -> Facets:
            sought = sought_phrases(terms + drilled, target.analyzer)
            clauses = to_clauses(terms, target.analyzer, target.phrase)
            clauses["must"] += [target.phrase(term.text) for term in drilled]
            clauses["filter"] = [target.field_filter(field, value) for field, value in pairs]
            request = {**target.ranked({"bool": clauses}, sought), "size": hits, "track_total_hits": True}
            # Scores from the statistics of all shards, so that their number does not change the hits.
            return facets_of(
                target, request, sought, options, cluster_aggs, {"search_type": "dfs_query_then_fetch"}
            )

        return on_target(self.engine, self.name, mapping, work)
