"""Generated restaurants with a realistic Japanese vocabulary, for measuring speed and memory.

Each description uses the nouns of one real document, so words are as rare, and occur together as often, as
in real text. The places themselves mean nothing.

Usage: python scripts/benchmarks/restaurant_data.py DOCUMENTS [--count 46945] [--areas 5] > restaurants.jsonl
"""

import argparse
import random
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import orjson

from cluster_label.files import read_documents
from cluster_label.text import Analyzer

PAPER_SIZE = 46_945
MOST_TOPICS = 60_000
FEWEST_NOUNS, MOST_NOUNS = 8, 30

# Each with its usual budget in yen.
GENRES = {
    "居酒屋": 3000, "和食": 5000, "ラーメン": 900, "カフェ": 1000, "イタリアン": 4000, "焼肉": 4500,
    "寿司": 7000, "中華": 2500, "焼き鳥": 3000, "バー": 3500, "フレンチ": 9000, "そば": 1200,
    "うどん": 800, "カレー": 1000, "懐石": 14000, "お好み焼き": 1800, "天ぷら": 6000, "うなぎ": 4000,
    "韓国料理": 3000, "ステーキ": 8000, "洋食": 1800, "もつ鍋": 3500, "ジンギスカン": 3500, "京料理": 9000,
}  # fmt: skip
STYLES = ("", "", "", "創作", "本格", "大衆", "高級", "郷土", "炭火", "個室")
LINKS = ("の", "と", "や", "を使った", "が自慢の", "、", "で知られる", "をどうぞ。")
BUDGET_SPELLINGS = ("{0}", "{0:,}円", "{0}～{1}円", "ディナー{0}円")


class Topic(NamedTuple):
    nouns: list[str]
    label: str | None  # the document's first category, if it has any


def read_topics(documents: Path, most: int = MOST_TOPICS, every: int = 1) -> list[Topic]:
    """The nouns of every `every`th document that has enough of them."""
    analyzer = Analyzer()

    def nouns(body: str) -> list[str]:
        return [spelling for _, spelling in analyzer.content_words(analyzer.words(body[:300]))][:MOST_NOUNS]

    topics = (
        Topic(nouns(record.fields["body"]), next(iter(record.fields.get("categories") or ()), None))
        for record in islice(read_documents(documents), 0, None, every)
    )
    return list(islice((topic for topic in topics if len(topic.nouns) >= FEWEST_NOUNS), most))


def generate(
    topics: Sequence[Topic], count: int = PAPER_SIZE, areas: int = 5, seed: int = 0
) -> Iterator[dict[str, Any]]:
    """Restaurants spread evenly over areas that differ in price level and in favourite genres."""
    rng = random.Random(seed)
    price_levels = [rng.uniform(0.7, 1.8) for _ in range(areas)]
    tastes = [[rng.uniform(0.3, 3) / rank for rank in range(2, len(GENRES) + 2)] for _ in range(areas)]
    for number in range(count):
        area, topic = rng.randrange(areas), topics[number % len(topics)]
        genre, other = rng.choices(list(GENRES), tastes[area], k=2)
        budget = int(round(GENRES[genre] * price_levels[area] * rng.lognormvariate(0, 0.3), -2))
        yield {
            "id": f"r{number}",
            "name": f"{genre} {rng.choice(topic.nouns)}",
            "area": f"地区{area + 1}",
            "categories": list(dict.fromkeys([genre, rng.choice(STYLES) + other])),
            "genre": genre,
            "description": "".join(noun + rng.choice(LINKS) for noun in topic.nouns),
            "budget": rng.choice(BUDGET_SPELLINGS).format(budget, budget + 1000),
            "lat": round(rng.uniform(35.0, 35.1), 5),
            "lon": round(rng.uniform(135.7, 135.8), 5),
            "topic": topic.label,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--count", type=int, default=PAPER_SIZE)
    parser.add_argument("--areas", type=int, default=5)
    arguments = parser.parse_args()
    topics = read_topics(arguments.documents, min(arguments.count, MOST_TOPICS))
    for restaurant in generate(topics, arguments.count, arguments.areas):
        sys.stdout.buffer.write(orjson.dumps(restaurant) + b"\n")


if __name__ == "__main__":
    main()
