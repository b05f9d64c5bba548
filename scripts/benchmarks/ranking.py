"""Time ranking by example beside `more_like_this`, and indexing beside bulk-loading the finished documents.

The restaurants are generated from the nouns of DOCUMENTS by restaurant_data.py.
"""

import random
import subprocess
import tempfile
from pathlib import Path

import harness
import orjson
from harness import COMMAND, PREFIX, Client, interleaved, report
from restaurant_data import PAPER_SIZE, generate, read_topics

from cluster_label import Restaurants, delete_index
from cluster_label.engine import Engine
from cluster_label.files import read_restaurants
from cluster_label.ranking.indexing import ItemKind
from cluster_label.ranking.schema import RESTAURANTS, Schema

NAME = f"{PREFIX}-restaurants"
WITH_ARRAYS = orjson.OPT_SERIALIZE_NUMPY
TUNED = {"min_term_freq": 1, "min_doc_freq": 1, "minimum_should_match": 1, "max_query_terms": 50}


def rank(engine: Engine, topics: list) -> None:
    places = list(generate(topics, 22_000, 22))
    for number, place in enumerate(places):
        place["area"] = "home" if number < 1_000 else "1,000" if number < 2_000 else "20,000"
    index = Restaurants(engine, NAME)
    index.index(places, replace=True)
    chance = random.Random(0)

    def draw(count: int) -> list[list[str]]:
        return [[place["id"] for place in chance.sample(places[:1_000], 3)] for _ in range(count)]

    def more_like_this(like: list[str], area: str) -> None:
        fields = ["name", "categories", "genre", "description"]
        similar = {"more_like_this": {"like": [{"_id": id} for id in like], "fields": fields, **TUNED}}
        direct(f"/{NAME}/_search", {"query": {"bool": {"must": similar, "filter": {"term": {"area": area}}}}})

    def command(like: list[str]) -> None:
        words = [
            "restaurants",
            "rank",
            "--index",
            NAME,
            "--like",
            *like,
            "--to",
            "1,000",
            "--url",
            engine.url,
        ]
        subprocess.run([*COMMAND, *words], stdout=subprocess.DEVNULL, check=True)

    with harness.service(engine) as running:
        direct, ours, calls = Client(engine.url), Client(running.url), {}
        for area in ("1,000", "20,000"):
            calls[f"more_like_this, {area}"] = lambda like, to=area: more_like_this(like, to)
            calls[f"HTTP, {area}"] = lambda like, to=area: ours(
                f"/{NAME}/_rank_by_example", {"like": like, "to": to}
            )
            calls[f"Python API, {area}"] = lambda like, to=area: index.rank(like, to)
        interleaved(calls, {name: draw(200) for name in calls})
        times = interleaved(calls, {name: draw(100) for name in calls})
    times |= interleaved({"command line, 1,000": command}, {"command line, 1,000": draw(10)})
    for area in ("1,000", "20,000"):
        here = {name: values for name, values in times.items() if name.endswith(f" {area}")}
        report("ranking an area by three examples", here, f"more_like_this, {area}")


def bulk_load_finished(engine: Engine, file: Path) -> float:
    records = [(record.id, record.fields) for record in read_restaurants(file)]
    fitted = ItemKind(Schema.of(RESTAURANTS)).fit(engine, records, None)
    finished = [(id, orjson.loads(orjson.dumps(doc, option=WITH_ARRAYS))) for id, doc in fitted.sources]
    seconds = harness.bulk_load(engine, f"{NAME}-peer", fitted.body, finished)
    harness.drop(engine, f"{NAME}-peer")
    return seconds


def index(engine: Engine, topics: list, count: int, areas: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        file = harness.write_lines(Path(folder) / "restaurants.jsonl", generate(topics, count, areas))
        seconds, peak = harness.run_command(
            "restaurants", "index", file, "--index", NAME, "--replace", "--url", engine.url
        )
        result = f"index {count:,} in {areas} areas: {seconds:.1f} s, {peak:.0f} MB"
        if count == PAPER_SIZE:
            peer = bulk_load_finished(engine, file)
            result += f"; bulk {peer:.1f} s; ratio {seconds / peer:.2f}"
    print(result, flush=True)


def main() -> None:
    parts = ["rank", "index", "index-x10"]
    parser = harness.arguments(__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    engine, topics = harness.open_engine(), read_topics(options.documents)
    if "rank" in options.only:
        rank(engine, topics)
    if "index" in options.only:
        index(engine, topics, PAPER_SIZE, 5)
        index(engine, topics, PAPER_SIZE, 500)
    if "index-x10" in options.only:
        index(engine, topics, 10 * PAPER_SIZE, 500)
    delete_index(engine, NAME)


if __name__ == "__main__":
    main()
