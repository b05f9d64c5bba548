"""What a call costs through each kind of connection, and what large searches cost a small engine.

    python scripts/benchmarks/connections.py DOCUMENTS.jsonl [--hits 10000] [--characters 4000] [--at-once 4]

For the second part, use the local node with CLUSTER_LABEL_HEAP=1g.
"""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import orjson
import urllib3
from elasticsearch import Elasticsearch
from harness import (
    CJK,
    PREFIX,
    arguments,
    bulk_load,
    drop,
    interleaved,
    megabytes,
    open_engine,
    read_lines,
    report,
    service,
)
from opensearchpy import OpenSearch

from cluster_label import Documents, connect, delete_index

FOREIGN, OURS = f"{PREFIX}-long-foreign", f"{PREFIX}-long"


def long_documents(file, count, characters):
    paragraphs = itertools.cycle(list(itertools.islice(read_lines(file), 20_000)))
    for number in range(count):
        first = next(paragraphs)
        body = first["body"]
        while len(body) < characters:
            body += next(paragraphs)["body"]
        yield {"id": str(number), "title": first["title"], "body": body[:characters]}


def calls(engine):
    kind = OpenSearch if engine.is_opensearch else Elasticsearch
    client = kind(engine.url, headers={"authorization": engine.caller} if engine.caller else {})
    through = connect(client)
    each = {
        "the official client": lambda body: client.search(index=FOREIGN, body=body),
        "connect(url)": lambda body: engine.search(FOREIGN, body),
        "connect(client)": lambda body: through.search(FOREIGN, body),
    }
    for size in (10, 100):
        times = interleaved(each, dict.fromkeys(each, [{"size": size, "_source": ["title"]}] * 300))
        report(f"A search for {size} titles", times, "the official client")


def at_once(running, count, path, body):
    def send():
        data = None if body is None else orjson.dumps(body)
        answer = urllib3.request(
            "POST" if body else "GET", running.url + path, body=data, timeout=900, retries=False
        )
        return answer.status, len(answer.data) // 10**6

    started, peak = time.perf_counter(), 0.0
    with ThreadPoolExecutor(count) as pool:
        answers = [pool.submit(send) for _ in range(count)]
        while wait(answers, timeout=0.5).not_done:
            peak = max(peak, megabytes(running.process))
    print(
        f"\n{count} at once of {path}: {time.perf_counter() - started:.0f} s, {peak:.0f} MB in the service, "
        f"(status, MB) {[answer.result() for answer in answers]}",
        flush=True,
    )


def main():
    parser = arguments(__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--hits", type=int, default=10_000)
    parser.add_argument("--characters", type=int, default=4_000)
    parser.add_argument("--at-once", type=int, default=4)
    parser.add_argument(
        "--ours", action="store_true", help="on an index of ours too, which takes minutes to build"
    )
    options = parser.parse_args()
    engine = open_engine()
    documents = list(long_documents(options.documents, options.hits, options.characters))
    mapping = {"mappings": {"properties": {"title": CJK, "body": CJK}}}
    bulk_load(engine, FOREIGN, mapping, ((document["id"], document) for document in documents))
    try:
        calls(engine)
        body = {
            "search_request": {"size": options.hits},
            "query_hint": "",
            "field_mapping": {"title": ["_source.title"], "content": ["_source.body"]},
        }
        with service(engine) as running:
            at_once(running, options.at_once, f"/{FOREIGN}/_search_with_clusters", body)
            if options.ours:
                Documents(engine, OURS).index(documents, replace=True)
                at_once(running, options.at_once, f"/{OURS}/_facets?hits={options.hits}", None)
                delete_index(engine, OURS)
    finally:
        drop(engine, FOREIGN)


if __name__ == "__main__":
    main()
