"""A few examples that share only a number find items at the same place in the other area."""

import math
import random
from functools import cache
from statistics import NormalDist

import numpy as np
import pytest

from cluster_label.ranking import Schema, linear_models
from cluster_label.ranking.attributes.text import Words
from cluster_label.ranking.fit import fit
from cluster_label.ranking.profiles import Profile

COUNT = 200
DEVIATES = np.array([NormalDist().inv_cdf((n + 0.5) / COUNT) for n in range(COUNT)])


@cache
def space_of(level, step):
    """Areas from cheap to dear. The target is `level` times as dear. Prices are multiples of `step`."""
    profiles = [
        Profile(f"{area}{n:03}", area, (Words(), step * math.ceil(usual * math.exp(deviate / 2) / step)))
        for area, usual in (("source", 3000), ("target", 3000 * level))
        for n, deviate in enumerate(DEVIATES)
    ]
    return fit(profiles, Schema.of("items", ["price"]))


def top_ten(space, rows):
    """The rows of the target, best first."""
    model = space.model
    liked = linear_models.Examples(space.vectors[rows], np.tile(model.mean("source"), (len(rows), 1)))
    weights = linear_models.default(liked, liked[[]], model.dimensions, model.spread, has_places=True)
    return np.argsort(-space.vectors[COUNT:] @ weights, kind="stable")[:10]


@pytest.mark.parametrize("count", [1, 2, 3, 4])
@pytest.mark.parametrize("level", [0.25, 0.6, 1, 1.5, 4])
def test_the_top_ten_stand_where_the_examples_do(level, count):
    rng = random.Random(0)
    for low, high in ((0, 3), (18, 25), (25, 35), (45, 55), (65, 75), (97, 100)):
        for _ in range(5):
            rows = rng.sample(range(COUNT * low // 100, COUNT * high // 100), count)
            percentiles = 100 * top_ten(space_of(level, 1), rows) / COUNT
            margin = 2 if low == 0 or high == 100 else 8
            assert low - margin <= percentiles.min() <= percentiles.max() <= high + margin, (low, rows)


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("level", [0.6, 0.8, 1.5, 2])
def test_listed_price_ranges_do_not_lead_to_the_cheapest(level, count):
    space = space_of(level, 1000)
    prices = np.array([profile.values[1] for profile in space.profiles[COUNT:]])
    found = prices[top_ten(space, [60, 64, 68][:count])]  # 3,000, as from the 21st to the 50th percentile
    assert prices[COUNT // 5] <= found.min() <= found.max() <= prices[COUNT // 2]
