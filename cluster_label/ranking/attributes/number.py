"""A number, such as a price, a floor area or a rating: its size, and its place in its area.

A place is a percentile, spread over the two nearest of KNOTS dimensions. With five knots, 0.3 would be
(0, 0.8, 0.2, 0, 0). A dot product with that reads a curve at 0.3, so a model can favour any band of values.
An unknown value gets the mean of its area's, which is neither high nor low.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from cluster_label.ranking import points
from cluster_label.ranking.areas import NumberSummary
from cluster_label.ranking.attributes.base import Attribute, Comparison, Features
from cluster_label.ranking.budgets import parse_budget, parse_number
from cluster_label.ranking.dimensions import KNOTS, Floats
from cluster_label.ranking.reasons import Reason
from cluster_label.ranking.stored import Item

REACH = 0.25  # values this far apart in percentile have a similarity of 1/e
LOW_QUARTER, HIGH_QUARTER = 0.25, 0.75
HISTOGRAM_BINS = 16
_CLIPPED_TO = (1, 99)  # percentiles
_USUAL_SAMPLE = 64
_SHARE_DECIMALS = 4
_SIGNIFICANT_DIGITS, _ALL_DIGITS = 3, 9
_TYPO_FACTOR, _FEWEST_TO_TELL_A_TYPO = 10, 5
_SIMILAR_BUDGET_RATIO = 1.3
_SIMILAR_RATIO, _SIMILAR_SHARE_OF_SPREAD = 1.1, 0.15

Values = Sequence[float | None]


@dataclass(frozen=True)
class NumberState:
    by_area: dict[str, Floats]  # the known values, sorted
    overall: Floats
    is_logarithmic: bool  # all values are positive, so ratios matter and not differences
    low: float  # the ends of the scale of x
    high: float

    def of(self, area: str) -> Floats:
        values = self.by_area.get(area)
        return values if values is not None and len(values) else self.overall

    def scaled(self, values: Any) -> Floats:
        scaled: Floats = np.log(values) if self.is_logarithmic else np.asarray(values)
        return scaled

    def unscaled(self, scaled: Any) -> Floats:
        values: Floats = np.exp(scaled) if self.is_logarithmic else np.asarray(scaled)
        return values

    def rounded(self, amount: Any) -> float:
        """Three significant digits, or more where the values lie close together, as years do."""
        low, high = self.overall[[0, -1]]
        shared_digits = int(np.log10(max(abs(low), abs(high)) / (high - low))) if high > low else _ALL_DIGITS
        return float(f"{amount:.{_SIGNIFICANT_DIGITS + max(shared_digits, 0)}g}")


@dataclass(frozen=True)
class Number(Attribute[float | None, NumberState]):
    name: str
    kind = "number"
    length = 0.7
    state_type = NumberState
    reason_kinds: ClassVar = {"high": "highest", "low": "lowest", "mid": "middle", "near": "similar_number"}

    def parse(self, listed: object) -> float | None:
        return parse_number(listed)

    def fit(self, values: Values, areas: Mapping[str, slice]) -> NumberState:
        listed = np.array(values, float)
        everywhere = _sorted(listed)
        by_area = {
            area: _sorted(self._believed(listed[rows], _sorted(listed[rows]), everywhere))
            for area, rows in areas.items()
        }
        overall = np.sort(np.concatenate(list(by_area.values())))
        ends = [end for known in by_area.values() if len(known) for end in _clipping(known)] or [1.0]
        return NumberState(by_area, overall, bool((overall > 0).all()), min(ends), max(ends))

    def transform(self, state: NumberState, values: Values, area: str) -> Features:
        usual = state.of(area)
        numbers = self._read(state, values, area)
        if not len(usual):  # the fit saw no value at all
            nothing = np.zeros((len(numbers), 2 * KNOTS), np.float32)
            return Features(
                nothing[:, :2], np.full((len(numbers), 1), np.nan), [None] * len(numbers), nothing
            )

        def encoded(known: Floats) -> Floats:
            # x is a point on a quarter circle, so that a dot product measures the closeness of two values.
            low, high = state.scaled([state.low, state.high])
            angles = (state.scaled(np.clip(known, *_clipping(usual))) - low) / (high - low or 1) * np.pi / 2
            places = (_on_knots(_place(known, among)) for among in (usual, state.overall))
            return np.column_stack([np.cos(angles), np.sin(angles), *places]).astype(np.float32)

        rows, unknown = encoded(numbers), np.isnan(numbers)
        if unknown.any():
            rows[unknown] = encoded(_sample(usual)).mean(axis=0)
        has_standing = ~unknown & (usual is not state.overall)
        shares = np.column_stack(_shares(numbers, usual)).round(_SHARE_DECIMALS).tolist()
        facts = [pair if known else None for pair, known in zip(shares, has_standing, strict=True)]
        return Features(rows[:, :2], _place(numbers, usual)[:, None], facts, rows[:, 2:])

    def similarity(self, state: NumberState, area: str, positions: Floats, points: Floats) -> Floats:
        """The closeness of two places."""

        def closeness(places: Floats) -> Floats:
            return np.exp(-np.abs(places - np.nan_to_num(points.T, nan=0.5)) / REACH)

        rows, unknown, usual = closeness(positions), np.isnan(positions[:, 0]), state.of(area)
        if unknown.any():
            rows[unknown] = (
                closeness(_place(_sample(usual), usual)[:, None]).mean(axis=0) if len(usual) else 0.4
            )
        return rows

    def point_weights(self, state: NumberState, values: Values, area: str) -> dict[str, Floats]:
        numbers = self._read(state, values, area)
        return {"MAX": points.p_max(numbers), "MIN": points.p_min(numbers)}

    def summary(self, state: NumberState, area: str) -> NumberSummary | None:
        if not len(known := state.by_area[area]):
            return None
        clipped = np.clip(known, *_clipping(known))
        weights = points.p_min(known), points.p_avg(len(known)), points.p_max(known)
        low, typical, high = (state.rounded(state.unscaled(w @ state.scaled(clipped))) for w in weights)
        edges = _histogram_edges(state)
        counts = np.histogram(known, edges)[0].tolist()
        bins = [{"from": a, "to": b, "count": n} for a, b, n in zip(edges, edges[1:], counts, strict=False)]
        return NumberSummary(len(known), float(known[0]), float(known[-1]), low, typical, high, bins)

    def reason(self, item: Item, contribution: float, comparison: Comparison) -> Reason | None:
        if (value := item.number(self.name)) is None:
            return None
        kinds, most = self.reason_kinds, len(comparison.liked) / 2
        band = _band(item.facts[self.name]) if comparison.is_relative else None
        in_band = (
            Counter(_band(example.facts[self.name]) for example in comparison.liked)[band] if band else 0
        )
        area = comparison.areas.get(item.area)
        spread = area.numbers.get(self.name) if area else None
        others = [example.number(self.name) for example in comparison.liked]
        near = sum(other is not None and self._is_similar(value, other, spread) for other in others)
        if band and in_band and (in_band > most or near <= most):
            return Reason(kinds[band], contribution, (), in_band > most, self.name)
        return Reason(kinds["near"], contribution, (), near > most, self.name) if near else None

    def _is_similar(self, value: float, other: float, spread: NumberSummary | None) -> bool:
        """Ratings of 4.2 and 4.6 are within a tenth of each other, but far apart among ratings."""
        low, high = sorted((abs(value), abs(other)))
        room = _SIMILAR_SHARE_OF_SPREAD * (spread.high - spread.low) if spread else 0
        return high <= low * _SIMILAR_RATIO and abs(value - other) <= room

    def _read(self, state: NumberState, values: Values, area: str) -> Floats:
        return self._believed(np.array(values, float), state.of(area), state.overall)

    def _believed(self, values: Floats, here: Floats, everywhere: Floats) -> Floats:
        return values


@dataclass(frozen=True)
class Budget(Number):
    """What a person spends at a restaurant."""

    name: str = "budget"
    reason_kinds: ClassVar = {
        "high": "dearest",
        "low": "cheapest",
        "mid": "typical",
        "near": "similar_budget",
    }

    def parse(self, listed: object) -> float | None:
        return parse_budget(listed)

    def _is_similar(self, value: float, other: float, spread: NumberSummary | None) -> bool:
        return max(value, other) <= min(value, other) * _SIMILAR_BUDGET_RATIO

    def _believed(self, values: Floats, here: Floats, everywhere: Floats) -> Floats:
        """A budget ten times beyond all the usual ones is a typo, and unknown."""
        usual = here if len(here) >= _FEWEST_TO_TELL_A_TYPO else everywhere
        if len(usual) < _FEWEST_TO_TELL_A_TYPO:
            return values
        # Rounded inwards, so that even in a small area the typo itself has no say.
        inwards = int(np.ceil((len(usual) - 1) * _CLIPPED_TO[0] / 100))
        low, high = usual[inwards] / _TYPO_FACTOR, usual[-1 - inwards] * _TYPO_FACTOR
        return np.where((values > high) | (values < low), np.nan, values)


def _sorted(values: Floats) -> Floats:
    return np.sort(values[np.isfinite(values)])


def _clipping(known: Floats) -> tuple[float, float]:
    """The 1st and 99th percentiles of sorted values, without reading them all."""
    ends = []
    for percentile in _CLIPPED_TO:
        row, part = divmod((len(known) - 1) * percentile / 100, 1)
        ends.append(float(np.interp(part, [0, 1], known[[int(row), min(int(row) + 1, len(known) - 1)]])))
    return ends[0], ends[1]


def _sample(known: Floats) -> Floats:
    """Values spread evenly through the sorted ones."""
    count = min(len(known), _USUAL_SAMPLE)
    sample: Floats = known[((np.arange(count) + 0.5) * len(known) / count).astype(int)]
    return sample


def _shares(values: Floats, among: Floats) -> tuple[Floats, Floats]:
    """The shares of `among` that are lower, and higher. Equal values are in neither."""
    lower, not_higher = np.searchsorted(among, values, "left"), np.searchsorted(among, values, "right")
    return lower / len(among), 1 - not_higher / len(among)


def _place(values: Floats, among: Floats) -> Floats:
    """From 0 to 1, counting half of the equal values. NaN stays NaN."""
    lower, higher = _shares(values, among)
    return np.where(np.isnan(values), np.nan, (1 + lower - higher) / 2)


def _on_knots(places: Floats) -> Floats:
    knots: Floats = np.maximum(1 - np.abs(places[:, None] * (KNOTS - 1) - np.arange(KNOTS)), 0)
    return knots


def _band(shares: Sequence[float] | None) -> str | None:
    """A price that most of an area shares is in no band, unless some are on each side of it."""
    if shares is None:
        return None
    lower, higher = shares
    place = round((1 + lower - higher) / 2, _SHARE_DECIMALS - 1)  # so that a quarter stays a quarter
    if place >= HIGH_QUARTER or place <= LOW_QUARTER:
        return "high" if place >= HIGH_QUARTER else "low"
    return "mid" if lower and higher else None


def _histogram_edges(state: NumberState) -> list[float]:
    """The same in every area, and wide enough for every value."""
    low, high = float(state.overall[0]), float(state.overall[-1])
    if low == high:
        return [low - (abs(low) or 1) / 20, high + (abs(high) or 1) / 20]
    start, stop = state.scaled([low, high])
    inner = map(state.rounded, state.unscaled(np.linspace(start, stop, HISTOGRAM_BINS + 1)[1:-1]))
    return sorted({low, *(edge for edge in inner if low < edge < high), high})
