import random

import pytest

from cluster_label.engine import delete_index
from cluster_label.ranking import Restaurants

DISHES = {
    "寿司": "新鮮な鮪と穴子の握り",
    "ラーメン": "濃厚なスープと細い麺",
    "居酒屋": "地酒と焼き鳥で宴会",
    "カフェ": "珈琲とケーキが人気",
    "イタリアン": "手打ちのパスタとワイン",
}
ROOMS = ["静かな個室がある。", "広いテラスがある。", "カウンターが中心。", "夜景が見える。"]
# Each area's price level, speciality and latitude.
AREAS = {"札幌": (1, "ジンギスカン", 43.0), "東京": (3, "もんじゃ", 35.0), "京都": (2, "湯豆腐", 34.0)}


@pytest.fixture(scope="session")
def records():
    """Sixty places in each area, from cheap (札幌-00) to dear (札幌-59). Every sixth is local."""
    rng = random.Random(0)
    made = []
    for area, (level, speciality, lat) in AREAS.items():
        for number in range(60):
            category = speciality if number % 6 == 2 else list(DISHES)[number % 5]
            made.append(
                {
                    "id": f"{area}-{number:02}",
                    "name": f"{area[0]}{number}番館",
                    "area": area,
                    "categories": [category],
                    "description": f"{DISHES.get(category, category + 'の名店')}。{rng.choice(ROOMS)}",
                    "budget": round(1000 * (10 * level) ** (number / 59)),
                    "lat": lat + number / 1000,
                    "lon": 140.0,
                }
            )
    return made


@pytest.fixture(scope="session")
def indexed(engine, records):
    """For tests that only read."""
    restaurants = Restaurants(engine, f"test-ranking-{random.SystemRandom().getrandbits(48):x}")
    restaurants.index(records)
    yield restaurants
    delete_index(engine, restaurants.name)


@pytest.fixture
def restaurants(engine, index_name):
    return Restaurants(engine, index_name)
