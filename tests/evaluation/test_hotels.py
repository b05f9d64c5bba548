"""Generated hotels: a standing carries over to a city of another scale, and an amount stays an amount."""

import json
import random
import uuid
from itertools import permutations

import pandas as pd
import pytest

from cluster_label import Items
from cluster_label.engine import delete_index
from cluster_label.errors import InputError
from cluster_label.evaluation import open_judged

CITIES = {"大阪": (15, 4), "釧路": (40, 9)}  # the usual room in square metres, and walk in minutes
FEATURES = ["朝食", "サウナ", "駐車場", "夜景", "庭園", "プール", "温泉", "送迎"]
DRAWS = 12


@pytest.fixture(scope="module")
def rows():
    rng = random.Random(0)
    return [
        {
            "id": f"{city}{number}",
            "name": f"ホテル {number}",
            "area": city,
            "size": round(size * rng.lognormvariate(0, 0.3)),
            "walk": round(walk * rng.lognormvariate(0, 0.7), 1),
            "rating": round(rng.uniform(3, 5), 1),
            "type": rng.choice(["ビジネス", "旅館", "リゾート"]),
            "about": "{}と{}があります。".format(*rng.sample(FEATURES, 2)),
        }
        for city, (size, walk) in CITIES.items()
        for number in range(500)
    ]


@pytest.fixture(scope="module")
def hotels(rows):
    """With the percentile of each size and walk in its city."""
    table = pd.DataFrame(rows).set_index("id")
    return table.join(table.groupby("area")[["size", "walk"]].rank(pct=True).add_suffix("_place"))


@pytest.fixture(scope="module")
def index(engine, rows):
    items = Items(engine, f"test-{uuid.uuid4().hex[:12]}")
    items.index(rows, numbers=["size", "walk", "rating"], categories=["type"], texts=["about"])
    yield items
    delete_index(engine, items.name)


@pytest.mark.parametrize(
    ("rule", "share"),
    [
        ("size_place > 0.8 and walk_place <= 0.25", 0.8),
        # Five minutes is an ordinary walk in 大阪, so its examples hardly show that the walk matters.
        ("rating >= 4.6 and walk <= 5", 0.7),
        ("rating >= 4.6", 0.9),
        ("about.str.contains('サウナ')", 0.8),
    ],
)
@pytest.mark.parametrize(("source", "target"), list(permutations(CITIES)))
def test_five_examples_give_a_top_ten_that_meets_their_rule(index, hotels, rule, share, source, target):
    meeting = hotels.query(rule)
    liked = list(meeting.index[meeting["area"] == source])
    rankings = [index.rank(random.Random(seed).sample(liked, 5), target) for seed in range(DRAWS)]
    found = [hit.item.id in meeting.index for ranking in rankings for hit in ranking.hits]
    assert sum(found) >= share * 10 * DRAWS


def test_the_command_shows_what_the_points_add(run_cli, engine_url, hotels, tmp_path):
    hotels[["name", "area", "size", "type", "about"]].to_csv(tmp_path / "hotels.csv")
    judged = [("middling", id) for id in hotels.query("0.4 < size_place < 0.6").index] + [("rare", "大阪1")]
    pd.DataFrame(judged, columns=["intent", "id"]).to_csv(tmp_path / "judgements.csv", index=False)
    arguments = [tmp_path / "hotels.csv", "--judgements", tmp_path / "judgements.csv", "--json"]
    arguments += ["--number", "size", "--category", "type", "--text", "about", "--experiment", "ablation"]
    result = run_cli("evaluate", "ranking", *arguments, url=engine_url)
    assert result.returncode == 0, result.stderr
    (row,) = json.loads(result.stdout)["ablation_by_intent"]
    assert row["default, none"] < 0.5 and row["default, all"] > 0.9
    assert "(--min-relevant): rare." in result.stderr


def test_fields_cannot_be_named_for_an_existing_index(engine, index):
    with (
        pytest.raises(InputError, match="only for files"),
        open_judged(engine, index=index.name, judgements=[], numbers=["size"]),
    ):
        pass
