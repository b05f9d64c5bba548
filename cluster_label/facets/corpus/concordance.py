"""AND queries on the engine: R(q, t) for every candidate label, in one request."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.documents.query import Query
from cluster_label.facets.corpus.targets import Target
from cluster_label.facets.steps.labels import Answer, Question

# Parts of a search request that decide what it matches, besides its query.
_KEPT = ("min_score", "runtime_mappings", "derived", "indices_boost", "timeout")
_FINDS_NEIGHBOURS = ("knn", "retriever", "sub_searches")


class EngineQueries:
    def __init__(
        self,
        target: Target,
        request: Mapping[str, Any],
        params: Mapping[str, Any],
        hits: Sequence[Mapping[str, Any]],
    ) -> None:
        self._target, self._hits = target, hits
        self._phrases: dict[str, Query] = {}
        # These requests seldom recur, and would push the caller's own out of the engine's cache.
        self._params = {**params, "request_cache": False}
        if "min_score" not in request:
            self._params.pop("search_type", None)
        self._request = {key: request[key] for key in _KEPT if key in request}
        if any(key in request for key in _FINDS_NEIGHBOURS):  # such a search matches its hits and no more
            self._request.pop("min_score", None)
            query = self._these(range(len(hits)))
        else:
            query = request.get("query") or {"match_all": {}}
        clauses: dict[str, list[Query]] = {"must": [], "filter": []}
        clauses["must" if "min_score" in self._request else "filter"].append(query)
        if "post_filter" in request:  # aggregations would not see it where it stands
            clauses["filter"].append(request["post_filter"])
        if target.is_one_index and hits:  # cheaper here than beside each cluster's ids
            clauses["filter"].append({"term": {"_index": hits[0]["_index"]}})
        self._request["query"] = {"bool": clauses}

    def __call__(self, questions: list[Question]) -> list[list[Answer]]:
        """Each label's bucket is R(q, t), and holds one for the part of the cluster that is in it."""
        answer = self._aggregate(
            {
                str(number): {
                    "filters": {"filters": [self.phrase(label) for label in labels]},
                    "aggs": {"members": {"filter": self._these(members)}},
                }
                for number, (members, labels) in enumerate(questions)
            }
        )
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
        request = {**self._request, "size": 0, "track_total_hits": False, "aggs": aggregations}
        answer = self._target.engine.search(self._target.name, request, self._params)
        return dict(answer["aggregations"])

    def _check_generation(self, found_a_hit: bool) -> None:
        """Hits are named with their index, so another generation can find none of them."""
        if not found_a_hit:
            self._target.check_generation([])

    def _these(self, places: Sequence[int]) -> Query:
        if self._target.is_one_index:
            return {"ids": {"values": [self._hits[place]["_id"] for place in places]}}
        ids = defaultdict(list)  # `ids` alone would also match an equal id in another index
        for place in places:
            ids[self._hits[place]["_index"]].append(self._hits[place]["_id"])
        per_index = [
            {"bool": {"filter": [{"term": {"_index": index}}, {"ids": {"values": values}}]}}
            for index, values in ids.items()
        ]
        return per_index[0] if len(per_index) == 1 else {"bool": {"should": per_index}}
