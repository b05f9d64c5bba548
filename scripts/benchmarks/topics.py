"""Topics of a file, beside BERTopic in the same run, and through each interface at two sizes.

    python scripts/benchmarks/topics.py watchers.csv.gz:業種:25 banking77.csv.gz:intent --peer PYTHON

Each file comes with its column of classes and, if wanted, the fewest rows that a class must have. PYTHON is
an interpreter with `bertopic`. Both sides are whole processes, imports included, and BERTopic's model is
downloaded before the clock starts. The larger files are made of random pairs of the first file's sentences.
"""

import argparse
import base64
import csv
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import orjson
from fastapi.testclient import TestClient
from harness import COMMAND
from sklearn.metrics import adjusted_mutual_info_score

from cluster_label import apply_topics, find_topics
from cluster_label.evaluation.topics import labelled_rows
from cluster_label.files import write_csv
from cluster_label.service.app import create_app

MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
BERTOPIC = """
import csv, sys
from bertopic import BERTopic
texts = [row["body"] for row in csv.DictReader(open(sys.argv[1], encoding="utf-8-sig", newline=""))]
model = BERTopic(language="multilingual")
topics, _ = model.fit_transform(texts)
if -1 in topics:
    topics = model.reduce_outliers(texts, topics, strategy="embeddings")
csv.writer(open(sys.argv[2], "w", newline="")).writerows([["label"], *([topic] for topic in topics)])
"""


def measure(*command: object) -> tuple[float, float, float]:
    """Seconds, seconds of processor time, and peak megabytes of a process."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            log.seek(0)
            raise RuntimeError(log.read().decode())
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
    return time.perf_counter() - started, usage.ru_utime + usage.ru_stime, megabytes


def compare(name: str, texts: list[str], classes: list[str], folder: Path, args: argparse.Namespace) -> None:
    file, out = folder / "texts.csv", folder / "labelled.csv"
    write_csv(file, ["body"], ([text] for text in texts))
    systems = {"cluster-label": [*COMMAND, "cluster", file, "--out", out]}
    if args.model:
        systems["cluster-label --model"] = [*systems["cluster-label"], "--model", MODEL]
    if args.peer:
        systems["BERTopic"] = [args.peer, "-c", BERTOPIC, file, out]
    print(f"\n{name}: {len(texts):,} rows, {len(set(classes))} classes")
    print(f"  {'':24}    AMI  topics  seconds  processor    MB  x our processor time")
    ours = 0.0
    for system, command in systems.items():
        seconds, processor, megabytes = measure(*command)
        ours = ours or processor
        with out.open(encoding="utf-8-sig", newline="") as labelled:
            labels = [row["label"] for row in csv.DictReader(labelled)]
        quality = f"{adjusted_mutual_info_score(classes, labels):6.3f} {len(set(labels) - {''}):7}"
        cost = f"{seconds:8.1f} {processor:10.1f} {megabytes:5.0f}  {processor / ours:.1f}"
        print(f"  {system:24} {quality} {cost}", flush=True)


def commands(texts: list[str], rows: int, folder: Path) -> None:
    sentences = [part for text in texts for part in re.split(r"(?<=。)|(?<=[.?!]) ", text) if part]
    chance, file, saved = random.Random(0), folder / f"rows-{rows}.csv", folder / f"topics-{rows}.toml"
    cells = ([" ".join(chance.sample(sentences, 2)), f"2024-{chance.randint(1, 12):02}"] for _ in range(rows))
    write_csv(file, ["body", "month"], cells)
    reports = ["--by", "month", "--report", folder / "report.html", "--out", folder / "out.xlsx"]
    print(f"\n{f'{rows:,} rows':53}  seconds  processor    MB")
    jobs = {
        "find and save": ["--save-topics", saved],
        "apply, report and workbook": ["--topics", saved, *reports],
    }
    for name, options in jobs.items():
        seconds, processor, megabytes = measure(*COMMAND, "cluster", file, *options)
        print(f"  command: {name:42} {seconds:8.1f} {processor:10.1f} {megabytes:5.0f}", flush=True)


def in_process(rows: int, folder: Path) -> None:
    file, saved = folder / f"rows-{rows}.csv", folder / f"topics-{rows}.toml"
    print(f"\n{f'{rows:,} rows, in a running process':53}  seconds  processor")
    client = TestClient(create_app(None), "http://127.0.0.1")
    upload = {"name": file.name, "content": base64.b64encode(file.read_bytes()).decode(), "by": ["month"]}
    applied = {**upload, "topics": saved.read_text("utf-8"), "propose": False}
    calls = {
        "Python: find": lambda: find_topics(file),
        "Python: apply": lambda: apply_topics(file, saved),
        "service: find": lambda: orjson.loads(client.post("/_topics", json=upload).content.splitlines()[-1])[
            "result"
        ],
        "service: report": lambda: client.post("/_topics/report", json=applied).raise_for_status(),
    }
    for name, call in calls.items():
        started, used = time.perf_counter(), time.process_time()
        call()
        print(
            f"  {name:51} {time.perf_counter() - started:8.1f} {time.process_time() - used:10.1f}", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("files", nargs="+", metavar="FILE:COLUMN[:FEWEST]")
    parser.add_argument("--peer", metavar="PYTHON")
    parser.add_argument("--model", action="store_true", help="Also with embeddings. Needs the extra `model`.")
    parser.add_argument("--rows", type=int, default=2_000, help="The usual size. 0 skips the interfaces.")
    parser.add_argument(
        "--large", type=int, default=0, metavar="ROWS", help="Also the command on so many rows."
    )
    args = parser.parse_args()
    if args.peer:
        measure(args.peer, "-c", f"import sentence_transformers as s; s.SentenceTransformer({MODEL!r})")
    collections = []
    for path, column, *fewest in (file.split(":") for file in args.files):
        records, classes = labelled_rows(path, column, *map(int, fewest))
        texts = [f"{record.fields['title']}\n{record.fields['body']}".strip() for record in records]
        collections.append((Path(path).name, texts, classes))
    with tempfile.TemporaryDirectory() as folder:
        for collection in collections:
            compare(*collection, Path(folder), args)
        # Commands first: a child's peak memory is never reported as less than its parent's.
        for rows in filter(None, (args.rows, 10 * args.rows, args.large)):
            commands(collections[0][1], rows, Path(folder))
        for rows in filter(None, (args.rows, 10 * args.rows)):
            in_process(rows, Path(folder))


if __name__ == "__main__":
    main()
