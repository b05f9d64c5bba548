"""Reading the same documents from each format, beside pandas, which finds no header and checks no row."""

import tempfile
from itertools import islice
from pathlib import Path

import pandas as pd
from harness import arguments, interleaved, read_lines, report

from cluster_label.files import read_documents

RUNS = 3
WORKBOOK_SHARE = 10  # Both readers take ten times as long on a workbook.


def measure(table: pd.DataFrame, folder: Path) -> None:
    lines, array, csv, workbook = (folder / name for name in ("a.jsonl", "a.json", "a.csv", "a.xlsx"))
    table.to_json(lines, orient="records", lines=True, force_ascii=False)
    table.to_json(array, orient="records", force_ascii=False)
    table.to_csv(csv, index=False, encoding="cp932", errors="replace")
    few = table.head(len(table) // WORKBOOK_SHARE)
    few.to_excel(workbook, index=False)
    peers = {
        f"{len(table):,} rows of JSON Lines": (lines, lambda path: pd.read_json(path, lines=True)),
        f"{len(table):,} rows of a JSON array": (array, pd.read_json),
        f"{len(table):,} rows of CSV in CP932": (csv, lambda path: pd.read_csv(path, encoding="cp932")),
        f"{len(few):,} rows of Excel": (workbook, pd.read_excel),
    }
    for title, (path, peer) in peers.items():
        calls = {"read_documents": lambda path: sum(1 for _ in read_documents(path)), "pandas": peer}
        report(title, interleaved(calls, dict.fromkeys(calls, [path] * RUNS)), "pandas")


def main() -> None:
    parser = arguments(__doc__)
    parser.epilog = None
    parser.add_argument("documents", type=Path, help="JSON Lines with id, title and body")
    parser.add_argument("--rows", type=int, default=14_000, help="the usual size; ten times it is read too")
    options = parser.parse_args()
    for rows in (options.rows, 10 * options.rows):
        table = pd.DataFrame(islice(read_lines(options.documents), rows))[["id", "title", "body"]]
        with tempfile.TemporaryDirectory() as folder:
            measure(table, Path(folder))


if __name__ == "__main__":
    main()
