"""Time the analysis of text on one core, beside Sudachi's own work on the same documents.

Each batch is new, so learning words counts. The HTML and wrapped batches are made from plain text.
"""

import argparse
import gc
import textwrap
import time
from collections import Counter
from itertools import islice
from pathlib import Path

import harness
import sudachipy

from cluster_label.text import Analyzer

BATCH = 100  # documents, as many as a search clusters
FORMS = {
    "plain": str,
    "HTML": lambda text: "".join(
        f'<p class="a"><b>{part[:3]}</b>{part[3:]}。</p>' for part in text.split("。")
    ),
    "wrapped": lambda text: "\n".join(textwrap.wrap(text, 35)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("documents", type=Path, help="JSON Lines with title and body")
    parser.add_argument(
        "--sizes", type=int, nargs="*", default=[3_000, 30_000], help="documents of each form"
    )
    options = parser.parse_args()
    gc.disable()  # as in the processes that index
    analyzer, sudachi = Analyzer(), sudachipy.Dictionary(dict="core").tokenizer("C")
    documents = ((d["title"], d["body"]) for d in harness.read_lines(options.documents))
    print(f"{'processor seconds':24} {'Sudachi':>8} {'features':>9} {'and terms':>10}  x Sudachi")
    for size in options.sizes:
        for form, rewrite in FORMS.items():
            seconds: Counter[str] = Counter()
            for _ in range(size // BATCH):
                plain = list(islice(documents, BATCH))
                batch = [(title, rewrite(body)) for title, body in plain]
                started = time.process_time()
                for texts in plain:
                    for text in texts:
                        sudachi.tokenize(text)
                seconds["peer"] += (ours := time.process_time()) - started
                runs = analyzer.split([map(analyzer.readable, texts) for texts in batch])
                analyzer.mentions(runs)
                seconds["features"] += time.process_time() - ours
                analyzer.index_terms(runs)
                seconds["all"] += time.process_time() - ours
            peer, features, whole = seconds["peer"], seconds["features"], seconds["all"]
            print(
                f"{f'{size:,} {form}':24} {peer:8.2f} {features:9.2f} {whole:10.2f}  {whole / peer:.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
