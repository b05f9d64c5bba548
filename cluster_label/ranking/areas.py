"""An area's points, in terms that a person can read."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class NumberSummary:
    """The three points are means, on a log scale if all values are positive. Items lie beyond them."""

    count: int  # of the items whose value is known
    min: float
    max: float
    low: float  # MIN: the lowest of twenty items, on average
    typical: float  # AVG
    high: float  # MAX
    histogram: list[dict[str, float]]  # "from", "to" and "count"; the bins are the same in every area


@dataclass(frozen=True)
class Area:
    name: str
    count: int
    numbers: dict[str, NumberSummary]  # those that any of its items has
    categories: dict[str, list[str]]  # for each field, the values that set FREQ most apart

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Area":
        numbers = {field: NumberSummary(**summary) for field, summary in data["numbers"].items()}
        return cls(data["name"], data["count"], numbers, data["categories"])

    @property
    def specialities(self) -> list[str]:
        return [label for labels in self.categories.values() for label in labels]

    @property
    def typical_budget(self) -> float | None:
        return self.numbers["budget"].typical if "budget" in self.numbers else None

    @property
    def cheapest_budget(self) -> float | None:
        return self.numbers["budget"].low if "budget" in self.numbers else None

    @property
    def dearest_budget(self) -> float | None:
        return self.numbers["budget"].high if "budget" in self.numbers else None

    @property
    def histogram(self) -> list[dict[str, float]]:
        return self.numbers["budget"].histogram if "budget" in self.numbers else []

    def to_json(self, *, with_budget: bool = True) -> dict[str, Any]:
        budget = ("typical_budget", "cheapest_budget", "dearest_budget", "histogram") if with_budget else ()
        return asdict(self) | {key: getattr(self, key) for key in ("specialities", *budget)}
