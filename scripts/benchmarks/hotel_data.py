"""Generated hotels in cities of different scales, with relative intents and absolute ones.

An intent's hotels are those that meet its rule, so the judgements are exact. One value in twenty is missing.

Usage: python scripts/benchmarks/hotel_data.py FOLDER [--count 400] [--seed 0]
It writes hotels.jsonl and judgements.tsv.
"""

import argparse
import random
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import orjson

NUMBERS = ("price", "size", "walk", "rating")
# The usual price in yen, room in square metres and walk to a station in minutes, and the position.
CITIES = {
    "東京": (16_000, 18, 5, (35.68, 139.76)),
    "札幌": (10_000, 27, 8, (43.07, 141.35)),
    "那覇": (8_000, 38, 14, (26.21, 127.68)),
}
TYPES = {
    "ビジネスホテル": (6, 0.8),
    "シティホテル": (3, 1.3),
    "旅館": (2, 1.3),
    "ゲストハウス": (1, 0.6),
}  # how many; how dear
FEATURES = "大浴場 朝食 サウナ 駐車場 夜景 庭園 ラウンジ ジム プール キッチン 温泉 送迎".split()  # noqa: SIM905
NAMES = "あおば かえで みなと こもれび つばさ しおさい はるか ひだまり すずらん あかつき".split()  # noqa: SIM905
MISSING = 0.05

Hotel = dict[str, Any]
# A rule sees a hotel's values, and the share of its city that each exceeds.
INTENTS: dict[str, Callable[[Hotel, Hotel], bool]] = {
    "relative: large and near the station": lambda _, share: share["size"] >= 0.8 and share["walk"] <= 0.25,
    "relative: the dearest": lambda _, share: share["price"] >= 0.88,
    "relative: cheap and well rated": lambda _, share: share["price"] <= 0.3 and share["rating"] >= 0.7,
    "relative: small and dear": lambda _, share: share["size"] <= 0.4 and share["price"] >= 0.65,
    "relative: mid-priced": lambda _, share: 0.42 <= share["price"] <= 0.58,
    "absolute: rated 4.4 within 8 minutes": lambda hotel, _: hotel["rating"] >= 4.4 and hotel["walk"] <= 8,
    "absolute: under 7,000 yen": lambda hotel, _: hotel["price"] < 7_000,
    "absolute: 35 m2 or more": lambda hotel, _: hotel["size"] >= 35,
    "absolute: an inn with a hot spring": lambda hotel, _: (
        hotel["type"] == "旅館" and "温泉" in hotel["about"]
    ),
    "absolute: 11,000 to 14,000 yen": lambda hotel, _: 11_000 <= hotel["price"] <= 14_000,
}


def generate(count: int = 400, seed: int = 0) -> Iterator[Hotel]:
    """`count` hotels in each city."""
    rng = random.Random(seed)
    for letter, (city, (price, size, walk, (lat, lon))) in zip("tsn", CITIES.items(), strict=True):
        for number in range(count):
            (kind,) = rng.choices(list(TYPES), [share for share, _ in TYPES.values()])
            grade, features = rng.gauss(0, 1), rng.sample(FEATURES, 3)
            if kind == "旅館" and "温泉" not in features and rng.random() < 0.4:
                features[0] = "温泉"
            numbers = {
                "price": int(round(price * TYPES[kind][1] * rng.lognormvariate(0.2 * grade, 0.3), -2)),
                "size": round(size * rng.lognormvariate(0.15 * grade, 0.3)),
                "walk": max(round(walk * rng.lognormvariate(0, 0.6)), 1),
                "rating": round(min(rng.gauss(3.9 + 0.1 * grade, 0.45), 5), 1),
            }
            yield {
                "id": f"{letter}{number:03}",
                "name": f"{'宿' if kind == '旅館' else 'ホテル'}{rng.choice(NAMES)} {number}号館",
                "area": city,
                "type": kind,
                "about": "{}と{}、{}があります。".format(*features),
                **{field: value for field, value in numbers.items() if rng.random() >= MISSING},
                "open": rng.random() >= 0.1,
                "lat": round(lat + rng.uniform(-0.03, 0.03), 4),
                "lon": round(lon + rng.uniform(-0.03, 0.03), 4),
            }


def judgements(hotels: list[Hotel]) -> Iterator[tuple[str, str]]:
    """Each intent with the id of each hotel that is known to meet it."""
    for city in CITIES:
        here = [dict.fromkeys(NUMBERS, np.nan) | hotel for hotel in hotels if hotel["area"] == city]
        known = {field: np.array([h[field] for h in here if not np.isnan(h[field])]) for field in NUMBERS}
        for hotel in here:
            shares = {field: (1 + np.sign(hotel[field] - known[field]).mean()) / 2 for field in NUMBERS}
            yield from ((intent, hotel["id"]) for intent, rule in INTENTS.items() if rule(hotel, shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--count", type=int, default=400, help="in each city")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    hotels = list(generate(arguments.count, arguments.seed))
    arguments.folder.mkdir(parents=True, exist_ok=True)
    (arguments.folder / "hotels.jsonl").write_bytes(b"".join(orjson.dumps(hotel) + b"\n" for hotel in hotels))
    rows = [("intent", "id"), *judgements(hotels)]
    (arguments.folder / "judgements.tsv").write_text("".join(f"{a}\t{b}\n" for a, b in rows), "utf-8")


if __name__ == "__main__":
    main()
