"""An experiment's tables, and the files that they are written to."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from cluster_label.errors import InputError
from cluster_label.files import replacing, write_bytes, write_csv

TABLE_SUFFIXES = (".json", ".csv", ".tsv")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")


class Table(NamedTuple):
    title: str
    frame: pd.DataFrame


@dataclass
class Report:
    tables: dict[str, Table]
    scores: pd.DataFrame
    """The single measurements that the tables sum up."""
    draw: Callable[[Any], None]
    """Draws on a Matplotlib figure."""

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self.tables[name].frame

    def to_json(self) -> dict[str, list[dict[str, Any]]]:
        """Each table's rows, and `scores`. A figure that is not defined is null."""
        frames = {name: self[name] for name in self.tables} | {"scores": self.scores}
        return {
            name: json.loads(frame.to_json(orient="records", double_precision=15))
            for name, frame in frames.items()
        }

    def write(self, path: str | Path) -> None:
        """JSON, or one CSV whose first column names each row's table."""
        tables = self.to_json()
        if check_output(path, TABLE_SUFFIXES) == ".json":
            write_bytes(path, json.dumps(tables, ensure_ascii=False, indent=2).encode())
            return
        rows = [{"table": name, **row} for name, table in tables.items() for row in table]
        header = list(dict.fromkeys(column for row in rows for column in row))
        write_csv(path, header, (map(row.get, header) for row in rows))

    def plot(self, path: str | Path) -> None:
        from matplotlib import font_manager, rc_context
        from matplotlib.figure import Figure

        suffix = check_output(path, PLOT_SUFFIXES)
        marks = ("CJK JP", "IPA", "Hiragino", "Meiryo", "Yu Gothic")
        japanese = [name for name in font_manager.get_font_names() if any(mark in name for mark in marks)]
        # Names of intents and systems are the user's text, not formulas.
        with rc_context({"font.family": ["DejaVu Sans", *sorted(japanese)[:1]], "text.parse_math": False}):
            figure = Figure(figsize=(11, 4.5), layout="constrained")
            self.draw(figure)
            with replacing(Path(path)) as file:
                figure.savefig(file, format=suffix.removeprefix("."), dpi=150)


def check_output(path: str | Path, suffixes: tuple[str, ...]) -> str:
    """The file's suffix. Call this before a long run, so that a wrong name loses nothing."""
    path = Path(path)
    if path.suffix.lower() not in suffixes:
        raise InputError(f"The name {str(path)!r} must end in one of {', '.join(suffixes)}.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    return path.suffix.lower()
