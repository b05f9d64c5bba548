"""What a faceted search returns."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

from cluster_label.facets.pipeline import Group

UNGROUPED = "Ungrouped documents"


@dataclass(frozen=True)
class Label:
    text: str
    concordance: float
    """The share of the cluster that the query AND this label finds, from 0 to 1."""
    total: int
    """All matches of the query AND this label, among the hits or not."""


@dataclass(frozen=True)
class Hit:
    id: str
    title: str
    body: str
    source: dict[str, Any]


@dataclass
class Cluster:
    label: str
    concordance: float
    total: int
    score: float
    documents: list[str]
    """Ids, in the order of the hits."""
    positions: list[int]
    """The same documents' places among the hits, counted from 0."""
    runners_up: list[Label]
    filter: dict[str, Any] | None = None
    """Query DSL that finds the label in the index."""
    aggregations: dict[str, Any] | None = None

    @classmethod
    def of(cls, group: Group, ids: list[str]) -> Self:
        best, *others = group.labels
        runners_up = [Label(other.text, other.concordance, other.total) for other in others]
        documents = [ids[place] for place in group.members]
        return cls(best.text, best.concordance, best.total, best.score, documents, group.members, runners_up)

    def to_json(self, id: int) -> dict[str, Any]:
        optional = {"filter": self.filter, "aggregations": self.aggregations}
        return {
            "id": id,
            "score": round(self.score, 6),
            "label": self.label,
            "phrases": [self.label],
            "documents": self.documents,
            "concordance": self.concordance,
            "total": self.total,
            "runners_up": [
                {"label": r.text, "concordance": r.concordance, "total": r.total} for r in self.runners_up
            ],
            **{key: value for key, value in optional.items() if value is not None},
        }


@dataclass
class Facets:
    clusters: list[Cluster]
    """Largest first. A hit is in one at most."""
    response: dict[str, Any] = field(repr=False)
    """The engine's answer to the search."""
    texts: list[tuple[str, str]] = field(repr=False)
    """The title and body of each hit."""
    sought: list[str]
    """The query's words and phrases."""
    info: dict[str, str]

    @cached_property
    def hits(self) -> list[Hit]:
        found = zip(self.response["hits"]["hits"], self.texts, strict=True)
        return [Hit(hit["_id"], title, body, hit.get("_source", {})) for hit, (title, body) in found]

    @property
    def total(self) -> int:
        """All matches of the query."""
        return int(self.response["hits"].get("total", {}).get("value", len(self.texts)))

    @property
    def ungrouped(self) -> list[Hit]:
        grouped = {place for cluster in self.clusters for place in cluster.positions}
        return [hit for place, hit in enumerate(self.hits) if place not in grouped]

    def to_json(self, *, max_hits: int | None = None, create_ungrouped: bool = False) -> dict[str, Any]:
        """The search response with `clusters` and `info`, as Carrot2's plugin gives it."""
        clusters = [cluster.to_json(id) for id, cluster in enumerate(self.clusters, 1)]
        if create_ungrouped:
            rest = {"id": len(clusters) + 1, "score": 0.0, "label": UNGROUPED, "phrases": [UNGROUPED]}
            ids = [hit.id for hit in self.ungrouped]
            clusters.append({**rest, "other_topics": True, **({"documents": ids} if ids else {})})
        hits = {**self.response["hits"], "hits": self.response["hits"]["hits"][:max_hits]}
        info = {**self.info, "max-hits": "" if max_hits is None else str(max_hits)}
        return {**self.response, "hits": hits, "clusters": clusters, "info": info}


def describe_run(method: str, search_seconds: float, total_seconds: float) -> dict[str, str]:
    """The `info` of a response. Carrot2's clients expect strings."""
    search, total = round(search_seconds * 1000), round(total_seconds * 1000)
    return {
        "algorithm": method,
        "search-millis": str(search),
        "clustering-millis": str(total - search),
        "total-millis": str(total),
        "languages": "Japanese, English",
    }
