"""Time indexing, ranking and writing items in Python, over HTTP and by command, at one size and ten times it.

The peers are `more_like_this`, and plain writes of the finished documents, vectors included. The service
builds no index, so its part in indexing is a `_bulk` of new items. The restaurants are generated from the
nouns of DOCUMENTS by restaurant_data.py.
"""

import random
import subprocess
import tempfile
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import harness
import orjson
import urllib3
from harness import COMMAND, PREFIX, Client, interleaved, report
from restaurant_data import MOST_TOPICS, generate, read_topics

from cluster_label import Restaurants, delete_index
from cluster_label.engine import Engine
from cluster_label.files import read_restaurants
from cluster_label.ranking.indexing import ItemKind
from cluster_label.ranking.schema import RESTAURANTS, Schema

NAME = f"{PREFIX}-restaurants"
PEER = f"{NAME}-peer"
TUNED = {"min_term_freq": 1, "min_doc_freq": 1, "minimum_should_match": 1, "max_query_terms": 50}
WAYS = ("plain", "HTTP", "Python API", "command line")
BATCH_SHARE = (
    0.04  # of the index, for each way. All writes together stay under the fifth that brings a refit.
)
TURNS_PER_WRITE, TURNS_PER_COMMAND = 5, 20  # slower calls are timed less often


@dataclass(frozen=True)
class Bench:
    engine: Engine
    service_url: str
    folder: Path
    turns: int

    @property
    def items(self) -> Restaurants:
        return Restaurants(self.engine, NAME)

    def command(self, *words: object) -> None:
        line = [*COMMAND, "restaurants", *map(str, words), "--index", NAME, "--url", self.engine.url]
        subprocess.run(line, capture_output=True, check=True)

    def finished(self, places: list[dict]) -> tuple[dict, dict[str, dict]]:
        """An index's definition, and each place as cluster-label would store it."""
        records = [(record.id, record.fields) for record in read_restaurants(places)]
        fitted = ItemKind(Schema.of(RESTAURANTS)).fit(self.engine, records, None)
        as_json = partial(orjson.dumps, option=orjson.OPT_SERIALIZE_NUMPY)
        return fitted.body, {id: orjson.loads(as_json(source)) for id, source in fitted.sources}

    def index(self, places: list[dict], definition: dict, finished: dict[str, dict]) -> None:
        file = harness.write_lines(self.folder / "all.jsonl", places)
        peer = harness.bulk_load(
            self.engine, PEER, definition, ((p["id"], finished[p["id"]]) for p in places)
        )
        command, peak = harness.run_command(
            "restaurants", "index", file, "--index", NAME, "--replace", "--url", self.engine.url
        )
        started = time.perf_counter()
        self.items.index(file, replace=True)
        python = time.perf_counter() - started
        seconds = {"helpers.bulk": peer, "Python API": python, f"command line, {peak:.0f} MB": command}
        report(f"indexing {len(places):,}", {way: [1000 * s] for way, s in seconds.items()}, "helpers.bulk")
        for name in (NAME, PEER):  # waits for the engine's merges, which would slow what is timed next
            self.engine.request("POST", name, "_forcemerge", params={"max_num_segments": 1})

    def rank(self, places: list[dict]) -> None:
        to = places[0]["area"]
        elsewhere, chance = [place["id"] for place in places if place["area"] != to], random.Random(0)
        direct, ours = Client(self.engine.url), Client(self.service_url)

        def more_like_this(like: list[str]) -> None:
            fields = ["name", "categories", "genre", "description"]
            similar = {"more_like_this": {"like": [{"_id": id} for id in like], "fields": fields, **TUNED}}
            direct(
                f"/{NAME}/_search", {"query": {"bool": {"must": similar, "filter": {"term": {"area": to}}}}}
            )

        def timed(calls: dict, turns: int) -> dict[str, list[float]]:
            return interleaved(
                calls, {way: [chance.sample(elsewhere, 3) for _ in range(turns)] for way in calls}
            )

        calls = {
            "more_like_this": more_like_this,
            "HTTP": lambda like: ours(f"/{NAME}/_rank_by_example", {"like": like, "to": to}),
            "Python API": lambda like: self.items.rank(like, to),
        }
        timed(calls, 2 * self.turns)  # warms the engine up
        times = timed(calls, self.turns)
        command = {"command line": lambda like: self.command("rank", "--to", to, "--like", *like)}
        times |= timed(command, self.commands)
        report(
            f"ranking an area of {len(places) - len(elsewhere):,} by three examples", times, "more_like_this"
        )

    def write(self, new: list[dict], finished: dict[str, dict], batch: int) -> None:
        """Single places and then a batch, each searchable on return. Every write has places of its own."""
        pool, left = urllib3.PoolManager(timeout=600, retries=False), iter(new)

        def bulk(url: str, sources: dict[str, dict]) -> None:
            lines = (line for id, source in sources.items() for line in ({"index": {"_id": id}}, source))
            body = b"".join(orjson.dumps(line) + b"\n" for line in lines)
            headers = {"content-type": "application/x-ndjson"}
            answer = pool.request("POST", f"{url}/_bulk?refresh=true", body=body, headers=headers)
            if answer.status != 200 or answer.json()["errors"]:
                raise RuntimeError(f"{url}: {answer.status} {answer.data[:300]!r}")

        ways = (
            lambda some: bulk(f"{self.engine.url}/{PEER}", {p["id"]: finished[p["id"]] for p in some}),
            lambda some: bulk(f"{self.service_url}/{NAME}", {p["id"]: p for p in some}),
            lambda some: self.items.index(some, append=True),
            lambda some: self.command(
                "index", harness.write_lines(self.folder / "new.jsonl", some), "--append"
            ),
        )
        calls = dict(zip(WAYS, ways, strict=True))

        def timed(names: tuple[str, ...], turns: int, size: int) -> dict[str, list[float]]:
            inputs = {way: [[next(left) for _ in range(size)] for _ in range(turns)] for way in names}
            return interleaved({way: calls[way] for way in names}, inputs)

        times = timed(WAYS[:-1], self.writes, 1) | timed(WAYS[-1:], self.commands, 1)
        report("writing one", times, "plain")
        report(f"writing {batch:,} at once", timed(WAYS, 1, batch), "plain")

    @property
    def writes(self) -> int:
        return max(self.turns // TURNS_PER_WRITE, 1)

    @property
    def commands(self) -> int:
        return max(self.turns // TURNS_PER_COMMAND, 1)

    def run(self, topics: list, count: int, areas: int) -> None:
        batch = max(round(BATCH_SHARE * count), 1)
        places = list(generate(topics, count + len(WAYS) * (batch + self.writes), areas))
        definition, finished = self.finished(places)
        print(f"\n{count:,} restaurants in {areas} areas", flush=True)
        self.index(places[:count], definition, finished)
        self.rank(places[:count])
        self.write(places[count:], finished, batch)


def main() -> None:
    parser = harness.arguments(__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--items", type=int, nargs="+", default=[5_000, 50_000], help="the sizes")
    parser.add_argument("--areas", type=int, default=5, help="two or more")
    parser.add_argument("--turns", type=int, default=100, help="timed rankings in each way")
    options = parser.parse_args()
    engine = harness.open_engine()
    topics = read_topics(options.documents, min(max(options.items), MOST_TOPICS))
    try:
        with harness.service(engine, "--allow-writes") as service, tempfile.TemporaryDirectory() as folder:
            for count in options.items:
                Bench(engine, service.url, Path(folder), options.turns).run(topics, count, options.areas)
    finally:
        harness.drop(engine, PEER)
        delete_index(engine, NAME)


if __name__ == "__main__":
    main()
