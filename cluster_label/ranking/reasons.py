"""Why a place ranks where it does, from what each part of the linear model adds to its score."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from cluster_label.ranking.areas import Area
from cluster_label.ranking.layout import Floats, Layout
from cluster_label.ranking.stored import Restaurant, lookup_key

PARTS = ("text", "categories", "budget", "speciality")
_SMALLEST_SHARE = 0.1  # of all that speaks for a place
_MOST_VALUES = 4
_CHEAP, _DEAR = 0.25, 0.75
_SIMILAR_BUDGET_RATIO = 1.3

SENTENCES = {
    "dearest": "among the dearest here",
    "cheapest": "among the cheapest here",
    "typical": "mid-priced for this area",
    "similar_budget": "about the same budget as your examples",
    "nearer_budget": "nearer your examples in budget than most here",
    "speciality": "local speciality: {}",
    "categories": "same category as your examples: {}",
    "related_categories": "a category related to your examples': {}",
    "words": "shared words: {}",
    "related_words": "described much like your examples",
    "weak": "little in common with your examples",
}


@dataclass(frozen=True)
class Reason:
    kind: str  # a key of SENTENCES
    contribution: float
    values: Sequence[str] = ()  # the words or categories that it names
    like_examples: bool = False  # the examples hold the same place in their own areas

    @property
    def text(self) -> str:
        sentence = SENTENCES[self.kind].format(", ".join(self.values))
        return f"{sentence}, like your examples" if self.like_examples else sentence

    def to_json(self) -> dict[str, Any]:
        return {**vars(self), "values": list(self.values)}


def contributions(
    vectors: Floats, area_mean: Floats, weights: Floats, layout: Layout
) -> list[dict[str, float]]:
    """For each vector, what each of PARTS adds to its score beyond the mean score of the area."""
    part = np.where((layout.point == "FREQ") & (layout.aspect != "budget"), "speciality", layout.aspect)
    sums = (vectors - area_mean) @ (weights[:, None] * (part[:, None] == np.array(PARTS)))
    return [dict(zip(PARTS, row, strict=True)) for row in sums.round(6).tolist()]


class Explainer:
    """Puts contributions into words. A reason is given only where its part really raised the score."""

    def __init__(
        self, liked: Sequence[Restaurant], disliked: Sequence[Restaurant], area: Area, *, is_relative: bool
    ) -> None:
        self._is_relative = is_relative
        self._specialities = set(map(lookup_key, area.specialities))
        self._words = _count(place.keywords for place in liked) - _count(place.keywords for place in disliked)
        self._categories = _count(place.categories for place in liked)
        self._budgets = [place.budget for place in liked if place.budget]
        bands = Counter(
            _band(place.budget_percentile) for place in liked if place.budget_percentile is not None
        )
        self._band = next((band for band, count in bands.items() if count > bands.total() / 2), None)

    def reasons(self, place: Restaurant, parts: dict[str, float]) -> list[Reason]:
        least = max(_SMALLEST_SHARE * sum(value for value in parts.values() if value > 0), 1e-6)
        explain = {
            "text": self._text,
            "categories": self._category,
            "budget": self._budget,
            "speciality": self._speciality,
        }
        strongest_first = sorted(parts.items(), key=lambda part: -part[1])
        tried = (explain[part](place, value) for part, value in strongest_first if value >= least)
        found = [reason for reason in tried if reason]
        specialities = [reason.values for reason in found if reason.kind == "speciality"]
        found = [r for r in found if not (r.kind == "related_categories" and r.values in specialities)]
        return found or [Reason("weak", round(sum(parts.values()), 6))]

    def _text(self, place: Restaurant, contribution: float) -> Reason | None:
        shared = [word for word in place.keywords if word in self._words]
        shared.sort(key=lambda word: -self._words[word])
        return Reason("words" if shared else "related_words", contribution, shared[:_MOST_VALUES])

    def _category(self, place: Restaurant, contribution: float) -> Reason | None:
        if not place.categories:
            return None
        shared = [name for name in place.categories if name in self._categories]
        kind = "categories" if shared else "related_categories"
        return Reason(kind, contribution, (shared or place.categories)[:_MOST_VALUES])

    def _budget(self, place: Restaurant, contribution: float) -> Reason | None:
        if place.budget is None or place.budget_percentile is None:
            return None
        band = _band(place.budget_percentile)
        if self._is_relative and band == self._band:
            return Reason(band, contribution, like_examples=True)
        ratios = (max(place.budget / budget, budget / place.budget) for budget in self._budgets)
        if any(ratio <= _SIMILAR_BUDGET_RATIO for ratio in ratios):
            return Reason("similar_budget", contribution)
        if self._is_relative:
            return Reason(band, contribution)
        return Reason("nearer_budget", contribution) if self._budgets else None

    def _speciality(self, place: Restaurant, contribution: float) -> Reason | None:
        local = [name for name in place.categories if lookup_key(name) in self._specialities]
        return Reason("speciality", contribution, local[:_MOST_VALUES]) if local else None


def _count(lists: Iterable[Iterable[str]]) -> Counter[str]:
    return Counter(name for names in lists for name in names)


def _band(percentile: float) -> str:
    if percentile >= _DEAR:
        return "dearest"
    return "cheapest" if percentile <= _CHEAP else "typical"
