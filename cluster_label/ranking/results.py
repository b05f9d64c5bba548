"""What the API returns."""

from dataclasses import asdict, dataclass
from typing import Any

from cluster_label.ranking.areas import Area
from cluster_label.ranking.reasons import Reason
from cluster_label.ranking.stored import Item


@dataclass(frozen=True)
class IndexResult:
    name: str
    count: int
    areas: int
    notes: list[str]  # what the data lacks

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(frozen=True)
class Listing:
    total: int
    items: list[Item]

    @property
    def restaurants(self) -> list[Item]:
        return self.items

    def to_json(self) -> dict[str, Any]:
        return {"hits": _hits_json(self.total, [item.to_json() for item in self.items])}


@dataclass(frozen=True)
class Hit:
    item: Item
    score: float
    contributions: dict[str, float]  # they add up to the score's lead over its area's mean score
    reasons: list[Reason]

    @property
    def restaurant(self) -> Item:
        return self.item

    def to_json(self) -> dict[str, Any]:
        return self.item.to_json() | {
            "_score": self.score,
            "reasons": [reason.text for reason in self.reasons],
            "reason_details": [reason.to_json() for reason in self.reasons],
            "contributions": self.contributions,
        }


@dataclass(frozen=True)
class Ranking:
    index: str
    method: str
    areas: list[Area]  # none if it ranks whatever is near a position
    liked: list[Item]
    disliked: list[Item]
    missing: list[str]  # examples that were passed over
    total: int  # the items that passed the filters
    hits: list[Hit]
    query: dict[str, Any]  # the body of POST /INDEX/_search that gives the hits
    notes: list[str]
    took: int  # milliseconds

    @property
    def area(self) -> Area | None:
        return self.areas[0] if len(self.areas) == 1 else None

    def to_json(self) -> dict[str, Any]:
        hits = [{"_index": self.index} | hit.to_json() for hit in self.hits]
        return {
            "took": self.took,
            "timed_out": False,
            "hits": _hits_json(self.total, hits) | {"max_score": self.hits[0].score if self.hits else None},
            "method": self.method,
            "to": self.area.name if self.area else [area.name for area in self.areas],
            "like": [example.to_json() for example in self.liked],
            "unlike": [example.to_json() for example in self.disliked],
            "missing": self.missing,
            "notes": self.notes,
        }


def _hits_json(total: int, hits: list[dict[str, Any]]) -> dict[str, Any]:
    return {"total": {"value": total, "relation": "eq"}, "hits": hits}
