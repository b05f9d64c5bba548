import random

import pytest
from fastapi.testclient import TestClient

from cluster_label.engine import delete_index
from cluster_label.files import ReadOptions
from cluster_label.ranking import Items, Restaurants, Schema
from cluster_label.ranking.profiles import analyse
from cluster_label.service.app import create_app
from cluster_label.service.settings import Settings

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
def schema():
    return Schema.of("restaurants")


@pytest.fixture(scope="session")
def profiles_of(schema):
    return lambda rows: analyse([(one.id, one.fields) for one in schema.read(rows, ReadOptions())], schema)


@pytest.fixture(scope="session")
def profiles(profiles_of, records):
    return profiles_of(records)


@pytest.fixture(scope="session")
def indexed(engine, records):
    """For tests that only read."""
    restaurants = Restaurants(engine, f"test-ranking-{random.SystemRandom().getrandbits(48):x}")
    restaurants.index(records)
    yield restaurants
    delete_index(engine, restaurants.name)


@pytest.fixture(scope="session")
def hotel_rows():
    """Two cities of different scales. Every seventeenth hotel has no rating, and every third is closed."""
    rng = random.Random(0)
    return [
        {
            "id": f"{area[0]}{n:03}",
            "name": f"ホテル{area[0]}{n}",
            "area": spellings[n % len(spellings)],
            "size": round(size * rng.lognormvariate(0, 0.35), 1),
            "walk": round(walk * rng.lognormvariate(0, 0.6), 1),
            "評価": round(rng.uniform(3, 5), 1) if n % 17 else None,
            "type": rng.choice(["ビジネス", "旅館", "Resort"]),
            "about": rng.choice(["温泉と露天風呂", "朝食が人気", "夜景が見える"]),
            "open": n % 3 > 0,
            "opened": f"{2000 + n % 25}-04-01",
            "rooms": 10 + n,
            "chain": "AB"[n % 2],
            "lat": lat + n / 1000,
            "lon": 140.0,
        }
        for area, spellings, size, walk, lat in (
            ("Tokyo", ["Tokyo", "Tokyo", "tokyo", "ＴＯＫＹＯ"], 16, 4, 35),
            ("Sapporo", ["Sapporo"], 35, 12, 43),
        )
        for n in range(300)
    ]


@pytest.fixture(scope="session")
def hotels(engine, hotel_rows):
    """For tests that only read."""
    items = Items(engine, f"test-hotels-{random.SystemRandom().getrandbits(48):x}")
    items.index(hotel_rows, numbers=["size", "walk", "評価"], categories="type", texts="about")
    yield items
    delete_index(engine, items.name)


@pytest.fixture(scope="session")
def service(engine):
    return TestClient(create_app(engine, Settings(allow_writes=True)), base_url="http://localhost:8080")


@pytest.fixture
def restaurants(engine, index_name):
    return Restaurants(engine, index_name)
