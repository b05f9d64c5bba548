"""What the API returns."""

from dataclasses import asdict, dataclass
from typing import Any

from cluster_label.ranking.areas import Area
from cluster_label.ranking.reasons import Reason
from cluster_label.ranking.stored import Restaurant

NAMES_ONLY = "There are only names to rank by: no categories, genre, description or budget."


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
    restaurants: list[Restaurant]

    def to_json(self) -> dict[str, Any]:
        return {"hits": _hits_json(self.total, [restaurant.to_json() for restaurant in self.restaurants])}


@dataclass(frozen=True)
class Hit:
    restaurant: Restaurant
    score: float
    contributions: dict[str, float]  # they add up to the score's lead over the area's mean score
    reasons: list[Reason]

    def to_json(self) -> dict[str, Any]:
        return self.restaurant.to_json() | {
            "_score": self.score,
            "reasons": [reason.text for reason in self.reasons],
            "reason_details": [reason.to_json() for reason in self.reasons],
            "contributions": self.contributions,
        }


@dataclass(frozen=True)
class Ranking:
    index: str
    method: str
    area: Area
    liked: list[Restaurant]
    disliked: list[Restaurant]
    total: int  # the places of the area that passed the filters
    hits: list[Hit]
    query: dict[str, Any]  # the body of POST /INDEX/_search that gave the hits
    notes: list[str]
    took: int  # milliseconds

    def to_json(self) -> dict[str, Any]:
        hits = [{"_index": self.index} | hit.to_json() for hit in self.hits]
        return {
            "took": self.took,
            "timed_out": False,
            "hits": _hits_json(self.total, hits) | {"max_score": self.hits[0].score if self.hits else None},
            "method": self.method,
            "to": self.area.name,
            "like": [example.to_json() for example in self.liked],
            "unlike": [example.to_json() for example in self.disliked],
            "notes": self.notes,
        }


def _hits_json(total: int, hits: list[dict[str, Any]]) -> dict[str, Any]:
    return {"total": {"value": total, "relation": "eq"}, "hits": hits}
