"""What a search needs to know of a whole index. It is stored in the index's manifest, as JSON."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cluster_label.ranking.areas import Area
from cluster_label.ranking.dimensions import Dimensions, Floats
from cluster_label.ranking.linear_models import Spread
from cluster_label.ranking.packing import HALF, pack, unpack
from cluster_label.ranking.schema import Schema
from cluster_label.text import fold_name


@dataclass(frozen=True)
class Model:
    schema: Schema
    dimensions: Dimensions
    lambda_: float
    has_places: bool  # models may use where a number stands in its area
    areas: dict[str, Area]  # by key
    means: Floats  # of each area's vectors, and then of all
    spread: Spread
    is_names_only: bool  # no item has a value in any field of the schema

    def mean(self, area: str) -> Floats:
        """That of all areas stands in for an area that is newer than the fit."""
        row: Floats = self.means[self._rows.get(fold_name(area), -1)].astype(float)
        return row

    def area_name(self, spelt: str) -> str:
        area = self.areas.get(fold_name(spelt))
        return area.name if area else spelt

    @cached_property
    def areas_by_name(self) -> dict[str, Area]:
        return {area.name: area for area in self.areas.values()}

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {key: row for row, key in enumerate(self.areas)}

    def to_json(self) -> dict[str, Any]:
        return {
            "schema": self.schema.to_json(),
            "dimensions": pack(self.dimensions),
            "lambda": self.lambda_,
            "has_places": self.has_places,
            "areas": pack(self.areas),
            "means": pack(self.means.astype(HALF)),
            "spread": pack(self.spread),
            "is_names_only": self.is_names_only,
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Model":
        return cls(
            Schema.of(**data["schema"]),
            Dimensions(**data["dimensions"]),
            data["lambda"],
            data["has_places"],
            {key: Area.from_json(area) for key, area in data["areas"].items()},
            unpack(data["means"]),
            Spread(**unpack(data["spread"])),
            data["is_names_only"],
        )
