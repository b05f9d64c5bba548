"""Time a results page, questions and suggestions, each beside a plain search of the same index.

Keywords are nouns of the documents, and prefixes their first characters or sounds. Questions come from
QUESTIONS (lines with "query"), or else are made of three nouns. Each is asked once in each way.
"""

import random
import subprocess
import sys
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import harness
from harness import COMMAND, PREFIX, Client, interleaved, report

from cluster_label import Documents, delete_index
from cluster_label.text import Analyzer, phrase_query
from cluster_label.text.words import terms_of

MEASURED, WARM_UP_SECONDS, COMMAND_RUNS = 40, 6, 5
ANALYZER = Analyzer()
# What any program must import to analyse a query, call the engine and work on arrays.
IMPORTS = "import elasticsearch, numpy, sudachipy"


def common_nouns(documents: Path) -> list[str]:
    holders = Counter(
        spelling
        for document in islice(harness.read_lines(documents), 10_000)
        for spelling in {word.surface for word in ANALYZER.words(document["body"]) if word.kind in "np"}
    )
    nouns = [word for word, _ in holders.most_common(700) if len(word) > 1]
    return random.Random(0).sample(nouns, len(nouns))


def with_fields(documents: Path, copies: int):
    """The collections have no numbers or dates, so each document is given some."""
    draw = random.Random(0)
    for copy in range(copies):
        for record in harness.read_lines(documents):
            day = f"{draw.randint(2015, 2024)}-{draw.randint(1, 12):02}-01"
            fields = {
                "price": int(draw.lognormvariate(7, 1)),
                "day": day,
                "section": f"s{draw.randrange(30)}",
            }
            yield {"id": f"{record['id']}-{copy}", "title": record["title"], "body": record["body"], **fields}


def compare(title: str, calls: dict, inputs: list[str]) -> None:
    """The last call is the peer, so that it is the one to find the documents in the processor's caches."""
    until = time.monotonic() + WARM_UP_SECONDS
    while time.monotonic() < until:
        interleaved(calls, dict.fromkeys(calls, random.sample(inputs[MEASURED:], 3)))
    report(title, interleaved(calls, dict.fromkeys(calls, inputs[:MEASURED])), [*calls][-1])


def over_http(documents: Documents, url: str, nouns: list[str], questions: list[str]) -> None:
    name, ours, direct = documents.name, Client(url), Client(documents.engine.url, documents.engine.caller)

    def keyword(noun: str) -> dict:
        words = {"match": {"cluster_label.words": terms_of(ANALYZER.words(noun))}}
        return {"bool": {"filter": phrase_query(ANALYZER, noun, ["title", "body"]), "should": words}}

    def plain(query: dict, size: int) -> object:
        return direct(f"/{name}/_search", {"query": query, "size": size})

    def facets(query: str, **options: object) -> object:
        return ours(f"/{name}/_facets", q=query, **options)

    queries = {noun: keyword(noun) for noun in nouns}
    pages = {
        "HTTP, a page of 10": lambda q: facets(q, size=10),
        "HTTP, all 100": facets,
        "HTTP, a page of 10 sorted, in a range": lambda q: facets(
            q, size=10, sort="day:desc", filter="price=300.."
        ),
        "HTTP, a page of 10 with counts of a keyword": lambda q: facets(q, size=10, count="section"),
        "HTTP, a page of 10 with counts of a number": lambda q: facets(q, size=10, count="price"),
        "HTTP, the page from 200": lambda q: facets(q, size=10, **{"from": 200}),
        "Python, a page of 10": lambda q: documents.search(q, size=10),
        "plain search of 100": lambda q: plain(queries[q], 100),
    }
    compare("Facets of 100 hits", pages, nouns)

    answers = {
        "HTTP, a page of 10": lambda q: facets(q, size=10),
        "Python, a page of 10": lambda q: documents.search(q, size=10),
        "multi_match of 100": lambda q: plain(
            {"multi_match": {"query": q, "fields": ["title", "body"]}}, 100
        ),
    }
    compare("Questions", answers, questions)

    def suggest(prefix: str) -> object:
        return ours(f"/{name}/_suggest", q=prefix)

    readings = {noun: ANALYZER.reading(noun) for noun in nouns}
    suggestions = {
        "HTTP, two characters": lambda q: suggest(q[:2]),
        "HTTP, one character": lambda q: suggest(q[:1]),
        "HTTP, three kana": lambda q: suggest(readings[q][:3]),
        "HTTP, one kana": lambda q: suggest(readings[q][:1]),
        "Python, two characters": lambda q: documents.suggest(q[:2]),
        "HTTP _facets of 10 hits": lambda q: facets(q, hits=10),
        "plain search of 10": lambda q: plain(queries[q], 10),
    }
    compare("Suggestions", suggestions, nouns)


def commands(documents: Documents, nouns: list[str]) -> None:
    def run(*words: str) -> None:
        subprocess.run(words, check=True, capture_output=True)

    where = ["--index", documents.name, "--url", documents.engine.url]
    calls = {
        "search": lambda q: run(*COMMAND, "search", q, *where),
        "suggest": lambda q: run(*COMMAND, "suggest", q, *where),
        "its imports": lambda q: run(sys.executable, "-c", IMPORTS),
    }
    report("Commands", interleaved(calls, dict.fromkeys(calls, nouns[:COMMAND_RUNS])), "its imports")


def main() -> None:
    parser = harness.arguments(__doc__)
    parser.add_argument("documents", type=Path)
    parser.add_argument("--questions", type=Path)
    parser.add_argument("--copies", type=int, default=1, help="Index the documents this many times over.")
    options = parser.parse_args()

    nouns = common_nouns(options.documents)
    if options.questions:
        questions = [line["query"] for line in harness.read_lines(options.questions)]
    else:
        questions = [f"{a}の{b}は{c}ですか" for a, b, c in zip(nouns, nouns[1:], nouns[2:], strict=False)]
    documents = Documents(harness.open_engine(), f"{PREFIX}-search")
    try:
        count = documents.index(with_fields(options.documents, options.copies), replace=True, replicas=0)
        print(f"{count:,} documents")
        with harness.service(documents.engine) as service:
            over_http(documents, service.url, nouns, questions)
        commands(documents, nouns)
    finally:
        delete_index(documents.engine, documents.name)


if __name__ == "__main__":
    main()
