"""Time one write beside a plain one, in a small and a large index. Then run writers and searchers at once.

The run has a `reindex` in it, and fails if any request fails or any acknowledged write is missing.
"""

import itertools
import random
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
import numpy as np
import orjson
import urllib3
from harness import PREFIX

from cluster_label import Documents, delete_index
from cluster_label.engine import scan

QUERIES = ("寺院", "天皇", "神社", "鉄道", "和歌", "城", "幕府", "仏像")
WARM_UP = 30
IDS_PER_WRITER = 200


def http(url, authorization):
    headers = {
        "content-type": "application/json",
        **({"authorization": authorization} if authorization else {}),
    }
    pool = urllib3.connection_from_url(url, timeout=120, retries=False, headers=headers)

    def call(method, path, body=None):
        answer = pool.request(method, path, None if body is None else orjson.dumps(body))
        if answer.status >= 300:
            raise RuntimeError(f"{method} {path}: {answer.status} {answer.data[:300]!r}")
        return orjson.loads(answer.data)

    return call


def time_one_write(engine, service, names, texts):
    """Each write has its own text, so that none is analysed from a cache."""
    plain, served = http(engine.url, engine.caller), http(service.url, engine.caller)
    calls = {}
    for size, name in names.items():
        documents = Documents(engine, name)
        calls |= {
            f"plain, {size:,}": lambda d, name=name: plain(
                "PUT", f"/{name}-cjk/_doc/{d['id']}?refresh=true", d
            ),
            f"PUT _doc, {size:,}": lambda d, name=name: served(
                "PUT", f"/{name}/_doc/{d['id']}?refresh=true", d
            ),
            f"POST _update, {size:,}": lambda d, name=name: served(
                "POST", f"/{name}/_update/{d['id']}?refresh=true", {"doc": {"body": d["body"][::-1]}}
            ),
            f"Python append, {size:,}": lambda d, documents=documents: documents.index([d], append=True),
        }
    # They go to the same few ids, so that an update finds its record.
    turns = len(texts) // len(calls)
    inputs = {
        call: [
            {**text, "id": f"new-{turn % 10}"} for turn, text in enumerate(texts[place :: len(calls)][:turns])
        ]
        for place, call in enumerate(calls)
    }
    times = {call: values[WARM_UP:] for call, values in harness.interleaved(calls, inputs).items()}
    harness.report("One write with refresh", times, f"plain, {max(names):,}")


def time_facets(engine, service, name):
    client = harness.Client(service.url, engine.caller)
    search = {"facets": lambda query: client(f"/{name}/_facets", q=query, max_hits=10)}
    return harness.interleaved(search, {"facets": QUERIES * 12})["facets"][len(QUERIES) * 4 :]


def run_at_once(engine, service, name, texts, options):
    finished = threading.Event()

    def write(writer):
        call, draw, last, times = http(service.url, engine.caller), random.Random(writer), {}, []
        for turn in itertools.takewhile(lambda _: not finished.is_set(), itertools.count()):
            id, started = f"writer-{writer}-{draw.randrange(IDS_PER_WRITER)}", time.perf_counter()
            if last.get(id) is None:
                call("PUT", f"/{name}/_doc/{id}", {**draw.choice(texts), "turn": turn})
                last[id] = turn
            elif draw.random() < 0.5:
                call("POST", f"/{name}/_update/{id}", {"doc": {"turn": turn}})
                last[id] = turn
            else:
                call("DELETE", f"/{name}/_doc/{id}")
                last[id] = None
            times.append(time.perf_counter() - started)
        return times, {id: turn for id, turn in last.items() if turn is not None}

    def search(searcher):
        client, times = harness.Client(service.url, engine.caller), []
        for query in itertools.takewhile(lambda _: not finished.is_set(), itertools.cycle(QUERIES)):
            started = time.perf_counter()
            client(f"/{name}/_facets", q=query, max_hits=10)
            times.append(time.perf_counter() - started)
        return times

    with ThreadPoolExecutor(2 * options.clients) as pool:
        writers, searchers = (
            [pool.submit(work, n) for n in range(options.clients)] for work in (write, search)
        )
        try:
            end = time.monotonic() + options.seconds
            harness.run_command("reindex", "--index", name, "--url", engine.url)
            time.sleep(max(0, end - time.monotonic()))
        finally:
            finished.set()
    expected = {id: turn for writer in writers for id, turn in writer.result()[1].items()}
    engine.request("POST", name, "_refresh")
    found = {
        h["_id"]: h["_source"]["turn"] for h in scan(engine, name, {"query": {"exists": {"field": "turn"}}})
    }
    wrong = sum(expected.get(id) != found.get(id) for id in {*expected, *found})
    print(f"\n{options.clients} writers and as many searchers on {name}, with a reindex: no error")
    for what, lists in (
        ("writes", [w.result()[0] for w in writers]),
        ("searches", [s.result() for s in searchers]),
    ):
        times = 1000 * np.concatenate(lists)
        print(f"  {len(times):,} {what}: median {np.median(times):.0f} ms, longest {times.max():.0f} ms")
    print(f"  {wrong} of {len(expected):,} records lost or wrong")
    return wrong == 0


def main() -> bool:
    parser = harness.arguments(__doc__)
    parser.add_argument("documents", type=Path, help="JSON Lines with id, title and body: the large index")
    parser.add_argument("--small", type=int, default=1000, help="the size of the small index")
    parser.add_argument("--writes", type=int, default=30, help="timed writes of each kind")
    parser.add_argument("--clients", type=int, default=8, help="writers, and as many searchers")
    parser.add_argument("--seconds", type=float, default=60, help="how long they run, at least")
    parser.add_argument("--on-large", action="store_true", help="run them on the large index; takes minutes")
    options = parser.parse_args()
    engine, records = harness.open_engine(), list(harness.read_lines(options.documents))
    drawn = random.Random(0).sample(records, 8 * (WARM_UP + options.writes))
    texts = [{"title": record["title"], "body": record["body"]} for record in drawn]
    names = {size: f"{PREFIX}-writes-{size}" for size in (options.small, len(records))}
    with tempfile.TemporaryDirectory() as folder:
        for size, name in names.items():
            file = harness.write_lines(Path(folder) / "input.jsonl", records[:: len(records) // size][:size])
            Documents(engine, name).index(file, replace=True)
            engine.request("POST", name, "_forcemerge", params={"max_num_segments": 1})  # waits for ours
            harness.bulk_load_text(engine, f"{name}-cjk", file)
    try:
        with harness.service(engine, "--allow-writes") as service:
            large = names[len(records)]
            facets = {"as built": time_facets(engine, service, large)}
            time_one_write(engine, service, names, texts)
            facets["after the writes"] = time_facets(engine, service, large)
            harness.report(f"Facets of 100 hits in {len(records):,} documents", facets, "as built")
            return run_at_once(
                engine, service, large if options.on_large else names[options.small], texts, options
            )
    finally:
        for name in names.values():
            delete_index(engine, name)
            harness.drop(engine, f"{name}-cjk")


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
