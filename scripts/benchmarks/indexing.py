"""Time `index` beside `helpers.bulk` of the raw text, and `cluster FILE`, at one size and at ten times that.

The larger input repeats the documents under new ids.
"""

import tempfile
import time
from itertools import islice
from pathlib import Path

import harness
from harness import PREFIX

from cluster_label import delete_index


def main() -> None:
    parser = harness.arguments(__doc__)
    parser.add_argument("documents", type=Path, help="JSON Lines with id, title and body; 100,000 or more")
    parser.add_argument("--times", type=int, nargs="*", default=[1, 10], help="the sizes to index")
    parser.add_argument("--rows", type=int, nargs="*", default=[10_000, 100_000], help="the sizes to cluster")
    parser.add_argument("--keep", action="store_true", help=f"leave the indices {PREFIX}-xN for facets.py")
    options = parser.parse_args()
    engine = harness.open_engine()
    with tempfile.TemporaryDirectory() as folder:
        file = Path(folder) / "input.jsonl"
        for rows in options.rows:
            harness.write_lines(file, islice(harness.read_lines(options.documents), rows))
            seconds, peak = harness.run_command("cluster", file, "--out", Path(folder) / "labelled.csv")
            print(f"cluster {rows:,} rows: {seconds:.1f} s, {peak:.0f} MB", flush=True)
        for times in options.times:
            copies = (
                {**d, "id": f"{d['id']}-{n}"}
                for n in range(times)
                for d in harness.read_lines(options.documents)
            )
            harness.write_lines(file, copies)
            peer = harness.bulk_load_text(engine, f"{PREFIX}-cjk", file)
            harness.drop(engine, f"{PREFIX}-cjk")
            name = f"{PREFIX}-x{times}"
            seconds, peak = harness.run_command(
                "index", file, "--index", name, "--replace", "--url", engine.url
            )
            started = time.perf_counter()
            engine.request("POST", name, "_forcemerge", params={"max_num_segments": 1})  # waits for ours
            merge = f"the engine merged for another {time.perf_counter() - started:.1f} s"
            beside = f"bulk {peer:.1f} s; ratio {seconds / peer:.2f}; {merge}"
            print(f"index x{times}: {seconds:.1f} s, {peak:.0f} MB; {beside}", flush=True)
            if not options.keep:
                delete_index(engine, name)


if __name__ == "__main__":
    main()
