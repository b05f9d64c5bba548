"""AND queries on the engine: R(q, t) for every candidate label, in one request."""

from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.documents.query import Query
from cluster_label.facets.corpus.bounded import these_hits
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.steps.candidates import Answer, Question

# The parts of a search request that decide what it matches.
_MATCHING = {"query", "knn", "retriever", "sub_searches", "rank", "min_score", "terminate_after", "pit"}
_MATCHING |= {"runtime_mappings", "derived", "indices_boost", "timeout", "search_pipeline", "ext"}
_TOP_LEVEL_ONLY = ("knn", "retriever", "sub_searches", "search_pipeline")


class EngineQueries:
    def __init__(
        self,
        target: Target,
        request: Mapping[str, Any],
        params: Mapping[str, Any],
        hits: Sequence[Mapping[str, Any]],
    ) -> None:
        self._target, self._hits = target, hits
        self.has_lost_hits = False  # a write has taken a hit out of the matches
        self._phrases: dict[str, Query] = {}
        # These requests seldom recur, and would push the caller's own out of the engine's cache.
        self._params = {**params, "request_cache": False}
        if "min_score" not in request:
            self._params.pop("search_type", None)
        self._request = {key: value for key, value in request.items() if key in _MATCHING}
        self._request["track_total_hits"] = False
        # Aggregations do not see the post filter where it stands.
        self._narrowing: list[Query] = [request["post_filter"]] if "post_filter" in request else []
        query = request.get("query") or {"match_all": {}}
        if target.is_one_index and "hybrid" not in query and not any(k in request for k in _TOP_LEVEL_ONLY):
            scoring = "must" if "min_score" in request else "filter"
            clauses: dict[str, list[Query]] = {"must": [], "filter": self._narrowing + self._same_index()}
            clauses[scoring].append(query)
            self._request |= {"query": {"bool": clauses}, "size": 0}
            self._narrowing = []
        else:
            # The search runs again as it is. How many neighbours a vector query finds follows `size`, even
            # where it is a plain `match` on a semantic field, and some queries may not stand inside another.
            self._request |= {key: request[key] for key in ("size", "from") if key in request}
            if "search_pipeline" not in {**request, **params}:  # whose processors may read the source
                self._request["_source"] = False
            self._narrowing += self._same_index()

    def __call__(self, questions: list[Question]) -> list[list[Answer]]:
        """Each label's bucket is R(q, t), and holds one for the part of the cluster that is in it."""
        aggregations: dict[str, Any] = {
            str(number): {
                "filters": {"filters": [self.phrase(label) for label in labels]},
                "aggs": {"members": {"filter": self._these(members)}},
            }
            for number, (members, labels) in enumerate(questions)
        }
        answer = self._aggregate({**aggregations, "left": {"filter": self._these(range(len(self._hits)))}})
        self.has_lost_hits |= answer["left"]["doc_count"] < len(self._hits)
        answers = [
            [
                Answer(bucket["members"]["doc_count"], bucket["doc_count"])
                for bucket in answer[str(number)]["buckets"]
            ]
            for number in range(len(questions))
        ]
        self._check_generation(any(found_again for row in answers for found_again, _ in row))
        return answers

    def phrase(self, label: str) -> Query:
        if label not in self._phrases:
            self._phrases[label] = self._target.phrase(label)
        return self._phrases[label]

    def aggregate_each(
        self, clusters: list[list[int]], aggregations: Mapping[str, Any]
    ) -> list[dict[str, Any]]:
        """The caller's aggregations over each cluster's hits."""
        each = {"filters": {"filters": [self._these(members) for members in clusters]}, "aggs": aggregations}
        buckets = self._aggregate({"clusters": each})["clusters"]["buckets"]
        self._check_generation(any(bucket["doc_count"] for bucket in buckets))
        return [{name: value for name, value in bucket.items() if name != "doc_count"} for bucket in buckets]

    def _aggregate(self, aggregations: dict[str, Any]) -> dict[str, Any]:
        if self._narrowing:
            aggregations = {
                "narrowed": {"filter": {"bool": {"filter": self._narrowing}}, "aggs": aggregations}
            }
        request = {**self._request, "aggs": aggregations}
        answer = self._target.engine.search(self._target.name, request, self._params)["aggregations"]
        return dict(answer["narrowed"] if self._narrowing else answer)

    def _same_index(self) -> list[Query]:
        """Naming our one index once is cheaper than beside each cluster's ids."""
        return (
            [{"term": {"_index": self._hits[0]["_index"]}}]
            if self._target.is_one_index and self._hits
            else []
        )

    def _check_generation(self, found_a_hit: bool) -> None:
        """Hits are named with their index, so another generation can find none of them."""
        if not found_a_hit:
            self._target.check_generation([])

    def _these(self, places: Sequence[int]) -> Query:
        if self._target.is_one_index:
            return {"ids": {"values": [self._hits[place]["_id"] for place in places]}}
        return these_hits([self._hits[place] for place in places])
