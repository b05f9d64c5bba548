"""What ranking needs to know of a whole index. It is stored in the index's manifest, as JSON."""

import base64
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from cluster_label.ranking.areas import Area
from cluster_label.ranking.layout import Floats, Layout
from cluster_label.ranking.learners import Spread

# Three significant digits are enough for statistics, and halve the manifest.
_STORED_TYPE = "<f2"


@dataclass(frozen=True)
class Model:
    layout: Layout
    lambda_: float
    areas: dict[str, Area]
    means: dict[str, Floats]  # of each area's vectors
    spread: Spread

    def to_json(self) -> dict[str, Any]:
        return {
            "layout": asdict(self.layout),
            "lambda": self.lambda_,
            "areas": [area.to_json() for area in self.areas.values()],
            "means": _pack(np.array([self.means[name] for name in self.areas])),
            "scale": self.spread.scale.tolist(),
            "axes": _pack(self.spread.axes),
            "variances": self.spread.variances.tolist(),
        }

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Model":
        layout = Layout(**data["layout"] | {"points": tuple(data["layout"]["points"])})
        areas = {area["name"]: Area(**area) for area in data["areas"]}
        means = dict(zip(areas, _unpack(data["means"], layout), strict=True))
        spread = Spread(np.array(data["scale"]), _unpack(data["axes"], layout), np.array(data["variances"]))
        return cls(layout, data["lambda"], areas, means, spread)


def _pack(rows: Floats) -> str:
    return base64.b64encode(rows.astype(_STORED_TYPE).tobytes()).decode()


def _unpack(text: str, layout: Layout) -> Floats:
    return np.frombuffer(base64.b64decode(text), _STORED_TYPE).astype(float).reshape(-1, layout.dimensions)
