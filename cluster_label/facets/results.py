"""What a faceted search returns."""

from dataclasses import dataclass, field, replace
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
    """Of HTML, its readable text."""
    source: dict[str, Any]
    index: str = ""
    """With `id`, it tells apart the hits of an alias whose indices share ids."""
    highlight: dict[str, list[str]] = field(default_factory=dict)
    """Fragments of `title` and `body` as HTML, with the query's words in <em>."""

    @classmethod
    def of(cls, hit: dict[str, Any], text: tuple[str, str]) -> Self:
        return cls(hit["_id"], *text, hit.get("_source", {}), hit.get("_index", ""), hit.get("highlight", {}))


@dataclass(frozen=True)
class Notice:
    """Says that the matches are partial, or why there are none."""

    code: str
    message: str
    count: int | None = None
    words: tuple[str, ...] | None = None

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if value is not None}


@dataclass
class Cluster:
    label: str
    concordance: float
    total: int
    score: float
    documents: list[str]
    """Ids, in the order of the hits."""
    positions: list[int]
    """The same documents' places among the clustered hits, counted from 0."""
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

    def to_json(self, id: int, matches: int | None = None) -> dict[str, Any]:
        """A label `narrows` a search unless all of its `matches` have it."""

        def figures(label: Cluster | Label) -> dict[str, Any]:
            return {"concordance": label.concordance, "total": label.total, "narrows": label.total != matches}

        optional = {"filter": self.filter, "aggregations": self.aggregations}
        return {
            "id": id,
            "score": round(self.score, 6),
            "label": self.label,
            "phrases": [self.label],
            "documents": self.documents,
            "positions": self.positions,
            **figures(self),
            "runners_up": [{"label": other.text, **figures(other)} for other in self.runners_up],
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
    notices: list[Notice] = field(default_factory=list)
    unpaged: "Facets | None" = field(default=None, repr=False)
    """The same with the clustered hits, if `hits` are a page."""

    @cached_property
    def hits(self) -> list[Hit]:
        """The page that was asked for, or else the clustered hits."""
        return list(map(Hit.of, self.response["hits"]["hits"], self.texts))

    @property
    def clustered(self) -> list[Hit]:
        """The best matches, which `positions` count. Beside a page, they may have no `source`."""
        return (self.unpaged or self).hits

    @property
    def total(self) -> int:
        """All matches of the query."""
        total = self.response["hits"].get("total", len(self.texts))  # a number with rest_total_hits_as_int
        return int(total["value"] if isinstance(total, dict) else total)

    @property
    def match(self) -> str:
        """Either "all", or "partial" if the matches need not have all the words."""
        return "partial" if any(notice.code == "partial" for notice in self.notices) else "all"

    @property
    def aggregations(self) -> dict[str, Any]:
        """For each counted field, its `buckets`."""
        return dict(self.response.get("aggregations", {}))

    @property
    def ungrouped(self) -> list[Hit]:
        return [self.clustered[place] for place in self._ungrouped_places()]

    def with_page(self, hits: list[dict[str, Any]], texts: list[tuple[str, str]]) -> Self:
        response = {**self.response, "hits": {**self.response["hits"], "hits": hits}}
        return replace(self, response=response, texts=texts, unpaged=self)

    def to_json(self, *, max_hits: int | None = None, create_ungrouped: bool = False) -> dict[str, Any]:
        """The search response with `clusters` and `info`, as Carrot2's plugin gives it."""
        clusters = [cluster.to_json(id, self.total) for id, cluster in enumerate(self.clusters, 1)]
        if create_ungrouped:
            rest = {"id": len(clusters) + 1, "score": 0.0, "label": UNGROUPED, "phrases": [UNGROUPED]}
            members = {"documents": [hit.id for hit in self.ungrouped], "positions": self._ungrouped_places()}
            clusters.append({**rest, "other_topics": True, **(members if members["documents"] else {})})
        hits = {**self.response["hits"], "hits": self.response["hits"]["hits"][:max_hits]}
        info = {**self.info, "max-hits": "" if max_hits is None else str(max_hits)}
        notices = {"notices": [notice.to_json() for notice in self.notices]} if self.notices else {}
        return {**self.response, "hits": hits, "clusters": clusters, "info": info, **notices}

    def to_page_json(self, *, max_hits: int | None = None, create_ungrouped: bool = False) -> dict[str, Any]:
        """The same, with what a results page needs to know of a typed query."""
        answer = {"notices": [], **self.to_json(max_hits=max_hits, create_ungrouped=create_ungrouped)}
        clustered = len((self.unpaged or self).texts)
        return {**answer, "sought": self.sought, "match": self.match, "clustered": clustered}

    def _ungrouped_places(self) -> list[int]:
        grouped = {place for cluster in self.clusters for place in cluster.positions}
        return [place for place in range(len((self.unpaged or self).texts)) if place not in grouped]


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
