"""The options and the output that the `evaluate` commands share."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from cluster_label.cli.terminal import (
    print_json,
    printable,
    progress_bars,
)

if TYPE_CHECKING:
    from cluster_label.evaluation import Report

Files = Annotated[
    list[str] | None,
    Argument(metavar="[FILE...]", help="Files to index for this run only. Or name an index with --index."),
]
Index = Annotated[
    str | None, Option("--index", "-i", metavar="NAME", help="An existing index. It is only read.")
]
Gold = Annotated[
    str, Option("--gold", metavar="FIELD", help="The field with the class, or the classes, general first.")
]
ResultSets = Annotated[
    str | None,
    Option(
        "--result-sets", metavar="FILE", help="Rows of query and, to freeze the hits, ids. Default: drawn."
    ),
]
Part = Annotated[str, Option("--part", metavar="all|even|odd", help="Which result sets, counting from 0.")]
Queries = Annotated[int, Option("--queries", metavar="N", help="How many result sets to draw.")]
Hits = Annotated[int, Option("--hits", metavar="N", help="Hits in a result set that is not frozen.")]
Seed = Annotated[int, Option("--seed", metavar="N", min=0, help="For everything drawn at random.")]
Methods = Annotated[
    list[str] | None, Option("--method", metavar="NAME", help="Only this method. Repeatable.")
]
Out = Annotated[
    Path | None, Option("--out", metavar="FILE", help="Write all tables and scores, as .json or .csv.")
]
Plot = Annotated[Path | None, Option("--plot", metavar="FILE", help="Write a plot, as .png, .svg or .pdf.")]


CrWeights = Annotated[
    list[float] | None,
    Option("--cr-weight", metavar="POWER", min=0, max=100, help="Also try this power of CR. Repeatable."),
]


@contextmanager
def running(out: Path | None, plot: Path | None) -> Iterator[Callable[[str], Callable[[float], None]]]:
    from cluster_label.evaluation.report import PLOT_SUFFIXES, TABLE_SUFFIXES, check_output

    for path, suffixes in ((out, TABLE_SUFFIXES), (plot, PLOT_SUFFIXES)):
        if path:
            check_output(path, suffixes)
    # Being terminated then unwinds like Ctrl-C, which deletes the temporary indices.
    before = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress_bars() as add_bar:
            yield add_bar
    finally:
        signal.signal(signal.SIGTERM, before)


def deliver(report: "Report", as_json: bool, out: Path | None, plot: Path | None) -> None:
    if as_json:
        print_json(report.to_json())
    else:
        for title, frame in report.tables.values():
            if len(frame):
                _print_table(title, frame)
    if out:
        report.write(out)
    if plot:
        report.plot(plot)


def _print_table(title: str, frame: Any) -> None:
    """As Markdown, which reads well in a terminal too and is never cut to its width."""
    from rich.cells import cell_len

    columns = [[printable(name), *(_cell(name, value) for value in frame[name])] for name in frame]
    widths = [max(map(cell_len, column)) for column in columns]
    header, *rows = zip(*columns, strict=True)
    typer.echo(f"{printable(title)}\n")
    for row in (header, ["-" * width for width in widths], *rows):
        cells = (text + " " * (width - cell_len(text)) for text, width in zip(row, widths, strict=True))
        typer.echo(f"| {' | '.join(cells)} |")
    typer.echo()


def _cell(column: str, value: object) -> str:
    if not isinstance(value, float):
        return printable(value)
    if value != value:
        return "-"
    if (column == "p" or column.startswith("p_holm")) and value < 0.001:
        return "<0.001"
    return f"{value:.1f}" if column in ("clusters", "df", "f") else f"{value:.3f}"
