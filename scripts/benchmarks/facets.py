"""Time facets through the Python API and HTTP, beside a plain search and Carrot2.

Queries are nouns drawn at random from the documents. Each interface gets queries of its own and asks each
once, after a warm-up on others, so no cache holds an answer.

--carrot2 adds the time of scripts/carrot2/run on the same hits, in a warm JVM. It needs Java 17 and Maven.
"""

import random
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import harness
import orjson
from harness import PREFIX, Client, interleaved, report

from cluster_label import Documents, delete_index
from cluster_label.engine import Engine
from cluster_label.text import Analyzer, phrase_query
from cluster_label.text.words import terms_of

MEASURED, WARM_UP_SECONDS = 40, 15
ANALYZER = Analyzer()
CARROT2 = Path(__file__).parents[1] / "carrot2" / "run"


def draw_queries(documents: Path, excluded: set[str]) -> list[str]:
    """Nouns that at least 100 of the first 30,000 documents hold, in a seeded order."""
    holders = Counter(
        spelling
        for document in islice(harness.read_lines(documents), 30_000)
        for spelling in {word.surface for word in ANALYZER.words(document["body"]) if word.kind in "np"}
    )
    queries = sorted(
        word for word, count in holders.items() if count >= 100 and len(word) > 1 and word not in excluded
    )
    return random.Random(0).sample(queries, len(queries))


def plain_request(query: str, size: int = 100) -> dict:
    """Finds the documents that `_facets` does, and ranks them by BM25."""
    words = terms_of(ANALYZER.words(query))
    found = {
        "filter": phrase_query(ANALYZER, query, ["title", "body"]),
        "should": {"match": {"cluster_label.words": words}},
    }
    return {"query": {"bool": found}, "size": size}


def carrot2_times(algorithm: str, documents: Path, sets: dict[str, list[str]]) -> list[float]:
    with tempfile.TemporaryDirectory() as folder:
        file = harness.write_lines(
            Path(folder) / "sets.jsonl", ({"query": q, "ids": ids} for q, ids in sets.items())
        )
        output = subprocess.run(
            [CARROT2, algorithm, "ja", documents, file], stdout=subprocess.PIPE, check=True
        ).stdout
    return [orjson.loads(line)["ms"] for line in output.splitlines()]


def compare(title: str, calls: dict, queries: list[str], ids_of, options) -> None:
    """The first call is the plain search, and the second is ours over HTTP: they get Carrot2's queries."""
    plain, *others = calls
    inputs = {name: queries[n * MEASURED : (n + 1) * MEASURED] for n, name in enumerate(others)}
    warm_up, until = queries[len(others) * MEASURED :], time.monotonic() + WARM_UP_SECONDS
    while time.monotonic() < until:
        interleaved(calls, dict.fromkeys(calls, random.sample(warm_up, 10)))
    # Ours goes first, so that it is the plain search that finds the documents in the processor's caches.
    inputs[plain] = inputs[others[0]]
    times = interleaved({name: calls[name] for name in (*others, plain)}, inputs)
    if options.carrot2:
        sets = {query: ids_of(query) for query in inputs[plain]}
        for algorithm in ("Lingo", "STC"):
            clustering = carrot2_times(algorithm, options.documents, sets)
            times[f"plain search + {algorithm}"] = [
                a + b for a, b in zip(times[plain], clustering, strict=True)
            ]
    report(title, times, plain)


def ids_in(answer: dict) -> list[str]:
    return [hit["_id"] for hit in answer["hits"]["hits"]]


def own_index(engine: Engine, name: str, url: str, queries: list[str], options) -> None:
    direct, ours = Client(engine.url, engine.caller), Client(url)
    requests = {query: plain_request(query) for query in queries}
    calls = {
        "plain search": lambda query: direct(f"/{name}/_search", requests[query]),
        "HTTP _facets": lambda query: ours(f"/{name}/_facets", q=query),
        "HTTP _facets, a page of ten": lambda query: ours(f"/{name}/_facets", q=query, size=10),
        "HTTP _search_with_clusters": lambda query: ours(
            f"/{name}/_search_with_clusters", {"search_request": requests[query], "query_hint": query}
        ),
        "Python API": Documents(engine, name).search,
    }
    compare(
        "100 hits, our index", calls, queries, lambda query: ids_in(calls["HTTP _facets"](query)), options
    )


def foreign_index(engine: Engine, name: str, url: str, queries: list[str], options) -> None:
    """The service remembers the analysis of recent texts. So the warm-up searches one half of the documents,
    and each timed search has copies of its own of the matches in the other half."""
    warm, timed = f"{PREFIX}-cjk-warm", f"{PREFIX}-cjk-timed"
    direct, ours = Client(engine.url, engine.caller), Client(url)
    other_half = list(islice(harness.read_lines(options.documents), 1, 40_000, 2))
    matches = ((q, [d for d in other_half if q in d["body"]]) for q in queries)
    measured = dict(islice(((q, found) for q, found in matches if len(found) >= 100), MEASURED))
    copies = (
        (f"{d['id']} {n}", {"title": d["title"], "body": f"{d['body']}\n{n}", "copy": q})
        for n, (q, found) in enumerate(measured.items())
        for d in found
    )
    first_half = islice(harness.read_lines(options.documents), 0, 40_000, 2)
    originals = ((d["id"], {"title": d["title"], "body": d["body"], "copy": ""}) for d in first_half)
    fields = {"title": harness.CJK, "body": harness.CJK, "copy": {"type": "keyword"}}
    for index, documents in ((warm, originals), (timed, copies)):
        harness.bulk_load(engine, index, {"mappings": {"properties": fields}}, documents)

    def search(query: str) -> tuple[str, dict]:
        index, copy = (timed, query) if query in measured else (warm, "")
        phrase = {"multi_match": {"query": query, "type": "phrase", "fields": ["title", "body"]}}
        return index, {"query": {"bool": {"must": phrase, "filter": {"term": {"copy": copy}}}}, "size": 100}

    def plain(query: str) -> dict:
        index, request = search(query)
        return direct(f"/{index}/_search", request)

    def clustered(query: str) -> dict:
        index, request = search(query)
        mapping = {"title": ["_source.title"], "content": ["_source.body"]}
        body = {"search_request": request, "query_hint": query, "field_mapping": mapping}
        return ours(f"/{index}/_search_with_clusters", body)

    calls = {"plain search": plain, "HTTP _search_with_clusters": clustered}
    ordered = [*measured, *(query for query in queries if query not in measured)]
    compare(
        "100 hits, a cjk index",
        calls,
        ordered,
        lambda query: [id.rpartition(" ")[0] for id in ids_in(plain(query))],
        options,
    )
    report("The same hits again", interleaved(calls, dict.fromkeys(calls, tuple(measured))), "plain search")
    for index in (warm, timed):
        harness.drop(engine, index)


def many_hits(engine: Engine, name: str, url: str, queries: list[str], options) -> None:
    """Few nouns have 10,000 hits, so each search is for の and excludes a noun. A particle is also the
    dearest query to highlight, since no stored feature locates it."""
    ours = Client(url)
    for title, page in (("a page of ten", {"size": 10}), ("all hits with highlights", {})):
        calls = {
            f"{n:,} hits": lambda q, n=n, page=page: ours(f"/{name}/_facets", q=f"の -{q}", hits=n, **page)
            for n in (100, 1_000, 10_000)
        }
        interleaved(calls, dict.fromkeys(calls, queries[-2:]))
        report(f"HTTP _facets, {title}", interleaved(calls, dict.fromkeys(calls, queries[:7])), "1,000 hits")


def load(engine: Engine, name: str, running: harness.Service, queries: list[str]) -> None:
    def client(seed: int, until: float) -> int:
        ours, chance, done = Client(running.url), random.Random(seed), 0
        while time.monotonic() < until:
            ours(f"/{name}/_facets", q=chance.choice(queries))  # any error ends the benchmark
            done += 1
        return done

    print("\nHTTP _facets under load")
    with ThreadPoolExecutor(16) as pool:  # one client would warm up one worker only
        list(pool.map(client, range(100, 116), [time.monotonic() + WARM_UP_SECONDS] * 16))
    for clients, seconds in ((1, 20), (16, 60)):
        with ThreadPoolExecutor(clients) as pool:
            counts = [pool.submit(client, seed, time.monotonic() + seconds) for seed in range(clients)]
            memory = [time.sleep(seconds / 4) or round(harness.megabytes(running.process)) for _ in range(4)]
        rate = sum(count.result() for count in counts) / seconds
        print(f"  {clients:2} clients: {rate:.0f} a second; MB at each quarter: {memory}")


def main() -> None:
    parts = ["own", "foreign", "many", "load"]
    parser = harness.arguments(__doc__)
    parser.add_argument("documents", type=Path, help="gzipped JSON Lines with id, title and body")
    parser.add_argument("--carrot2", action="store_true")
    parser.add_argument("--index", help="an index that holds these documents already")
    parser.add_argument("--tuned-on", type=Path, help="result sets whose queries to leave out")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    options = parser.parse_args()
    engine, name = harness.open_engine(), options.index or f"{PREFIX}-documents"
    tuned = {line["query"] for line in harness.read_lines(options.tuned_on)} if options.tuned_on else set()
    queries = draw_queries(options.documents, tuned)
    if not options.index:
        Documents(engine, name).index(options.documents, replace=True)
        # A build does not wait for its final merge, which would run during the timing.
        engine.request("POST", name, "_forcemerge", params={"max_num_segments": 1})
    with harness.service(engine) as running:
        for part, measure in (("own", own_index), ("foreign", foreign_index), ("many", many_hits)):
            if part in options.only:
                measure(engine, name, running.url, queries, options)
        if "load" in options.only:
            load(engine, name, running, queries)
    if not options.index:
        delete_index(engine, name)


if __name__ == "__main__":
    main()
