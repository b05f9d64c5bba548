"""Examples of different tastes each get a share of the first page.

One weight vector points between a ramen shop, a sushi bar and a café, and may rank ten cafés first. So where
a taste has fewer than its quota among the first ten, its best items are lifted just enough to take the places
of the last ones that another taste can spare.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from cluster_label.documents.query import Query
from cluster_label.ranking.attributes import Categories
from cluster_label.ranking.filters import ids_filter
from cluster_label.ranking.stored import EngineHit, Item
from cluster_label.text import fold_name

PAGE = 10
QUOTAS = {2: 2, 3: 2, 4: 1, 5: 1}  # by the number of tastes. More than these are variety, not tastes.
_MARGIN = 1e-5  # more than the rounding of an engine's score


class Tastes:
    """Examples are of one taste if they share a value of `attribute`, directly or through other examples."""

    def __init__(self, attribute: Categories, liked: Sequence[Item]) -> None:
        self._attribute = attribute
        each = [labels for item in liked if (labels := set(map(fold_name, item.facts[attribute.name])))]
        tastes: list[set[str]] = []
        for labels in each:
            related = [taste for taste in tastes if taste & labels]
            tastes = [taste for taste in tastes if not taste & labels] + [labels.union(*related)]
        # No taste gets more of the page than it has of the examples, so one stray among forty gets none.
        shares = [PAGE * sum(labels <= taste for labels in each) // len(each) for taste in tastes]
        most = QUOTAS.get(len(tastes), 0)
        quotas = [(taste, min(share, most)) for taste, share in zip(tastes, shares, strict=True)]
        self._quotas = [(taste, quota) for taste, quota in quotas if quota]

    def __bool__(self) -> bool:
        return len(self._quotas) > 1

    def aggregations(self, of_each_hit: Mapping[str, Any]) -> dict[str, Any]:
        """The best of each taste, from the same pass that scores the page."""
        each = [self._attribute.filter(sorted(labels)) for labels, _ in self._quotas]
        size = max(quota for _, quota in self._quotas)
        best = {"top_hits": {"size": size, "track_scores": True, **of_each_hit}}
        return {"tastes": {"filters": {"filters": each}, "aggs": {"best": best}}}

    def lifted(
        self, page: Sequence[EngineHit], aggregations: Mapping[str, Any]
    ) -> list[tuple[EngineHit, float]]:
        """The hits to lift onto the first page, each with what to add to its score."""
        page = page[:PAGE]
        best = {
            hit["_id"]: hit
            for bucket, (_, quota) in zip(aggregations["tastes"]["buckets"], self._quotas, strict=True)
            for hit in bucket["best"]["hits"]["hits"][:quota]
        }
        if not (missing := len(best.keys() - {hit["_id"] for hit in page})):
            return []
        # The score of the best hit that must make room. All of `best` are to stand above it.
        floor = [hit for hit in page if hit["_id"] not in best][-missing]["_score"]
        below = sorted(
            (hit for hit in best.values() if hit["_score"] <= floor), key=lambda hit: hit["_score"]
        )
        return [(hit, round(floor + _MARGIN * n - hit["_score"], 6)) for n, hit in enumerate(below, 1)]


def with_lifts(query: Query, lifts: Mapping[str, float]) -> Query:
    if not lifts:
        return query
    added = [{"constant_score": {"filter": ids_filter([id]), "boost": lift}} for id, lift in lifts.items()]
    return {"bool": {"must": query, "should": added}}
