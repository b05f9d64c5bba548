"""An area's points, in terms that a person can read."""

from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True)
class Area:
    name: str
    count: int
    typical_budget: float | None  # AVG, on a log scale
    cheapest_budget: float | None  # MIN
    dearest_budget: float | None  # MAX
    specialities: list[str]  # the categories that set FREQ most apart
    histogram: list[dict[str, float]]  # "from", "to" and "count"; the bins are the same in every area

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
