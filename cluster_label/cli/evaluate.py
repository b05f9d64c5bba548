"""The `evaluate` commands: both papers' experiments, on the user's own data."""

import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from cluster_label.cli import options
from cluster_label.cli.terminal import (
    open_engine,
    print_json,
    printable,
    progress_bars,
    read_options,
    split_pairs,
)

if TYPE_CHECKING:
    from cluster_label.evaluation import Report

app = typer.Typer(
    name="evaluate",
    help="Measure labels, clusters or rankings against your own judgements.",
    no_args_is_help=True,
)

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


@app.command()
def labels(
    files: Files = None,
    index: Index = None,
    gold: Gold = "categories",
    result_sets: Annotated[
        str | None, Option("--result-sets", metavar="FILE", help="Rows with a query. Default: drawn.")
    ] = None,
    part: Part = "all",
    queries: Queries = 40,
    hits: Hits = 100,
    seed: Seed = 0,
    clustering: Annotated[
        str, Option("--clustering", metavar="paper|default", help="The method that makes the clusters.")
    ] = "paper",
    cr_weight: CrWeights = None,
    as_json: options.AsJson = False,
    out: Out = None,
    plot: Plot = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    url: options.Url = None,
) -> None:
    """Recall and precision of gold labels at each rank, for CRW, ctf-cdf-idf, W alone and the default."""
    from cluster_label.evaluation import evaluate_labels, open_collection
    from cluster_label.evaluation.labels import CONCORDANCE_WEIGHTS

    weights = [*CONCORDANCE_WEIGHTS, *(cr_weight or ())]
    with _running(out, plot) as add_bar:
        how = read_options(column, encoding, skip_bad, add_bar("Reading"))
        with open_collection(
            open_engine(url), files or None, index=index, gold=gold, options=how, progress=add_bar("Indexing")
        ) as collection:
            sets = collection.result_sets(
                result_sets, part=part, count=queries, hits=hits, seed=seed, self_naming=True
            )
            report = evaluate_labels(
                collection,
                sets,
                clustering=clustering,
                concordance_weights=weights,
                progress=add_bar("Measuring"),
            )
    _deliver(report, as_json, out, plot)


@app.command()
def clusters(
    files: Files = None,
    index: Index = None,
    gold: Gold = "categories",
    result_sets: ResultSets = None,
    part: Part = "all",
    queries: Queries = 40,
    hits: Hits = 100,
    seed: Seed = 0,
    method: Methods = None,
    cr_weight: CrWeights = None,
    saved: Annotated[
        list[str] | None,
        Option(
            "--saved", metavar="NAME=FILE", help="Another system's clusters of the same hits. Repeatable."
        ),
    ] = None,
    as_json: options.AsJson = False,
    out: Out = None,
    plot: Plot = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    url: options.Url = None,
) -> None:
    """Adjusted Rand index, BCubed F and label match, of both methods and of other systems."""
    from cluster_label.evaluation import evaluate_clusters, open_collection
    from cluster_label.facets import FacetOptions
    from cluster_label.facets.options import METHODS

    methods = {name: FacetOptions(name) for name in method or METHODS}
    for name, power in product(list(methods), cr_weight or ()):
        methods[f"{name} CR^{power:g}"] = FacetOptions(name, concordance_weight=power)
    outputs = dict(split_pairs("--saved", saved))
    with _running(out, plot) as add_bar:
        how = read_options(column, encoding, skip_bad, add_bar("Reading"))
        with open_collection(
            open_engine(url), files or None, index=index, gold=gold, options=how, progress=add_bar("Indexing")
        ) as collection:
            sets = collection.result_sets(result_sets, part=part, count=queries, hits=hits, seed=seed)
            report = evaluate_clusters(
                collection, sets, methods=methods, saved=outputs, progress=add_bar("Measuring")
            )
    _deliver(report, as_json, out, plot)


@app.command()
def ranking(
    judgements: Annotated[str, Option("--judgements", metavar="FILE", help="Rows of intent, id and grade.")],
    files: Files = None,
    index: Index = None,
    experiment: Annotated[
        list[str] | None,
        Option("--experiment", metavar="methods|domains|ablation", help="Only this one. Repeatable."),
    ] = None,
    method: Methods = None,
    examples: Annotated[
        int | None, Option("--examples", metavar="N", help="Draw this many. Default: all that are relevant.")
    ] = None,
    draws: Annotated[int, Option("--draws", metavar="N", help="How often to draw the examples.")] = 5,
    intent: Annotated[
        list[str] | None, Option("--intent", metavar="NAME", help="Only this intent. Repeatable.")
    ] = None,
    area: Annotated[
        list[str] | None, Option("--area", metavar="NAME", help="Only this area. Repeatable.")
    ] = None,
    min_relevant: Annotated[
        int, Option("--min-relevant", metavar="N", help="Use an intent in an area where this many have it.")
    ] = 5,
    seed: Seed = 0,
    as_json: options.AsJson = False,
    out: Out = None,
    plot: Plot = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    url: options.Url = None,
) -> None:
    """nDCG@10 of ranking by example: across methods, across areas, and by the kinds of point.

    The methods are default, rap-svm, more-like-this, nns, osvm, svm, tsvm, scl and rcm.
    """
    from cluster_label.evaluation import evaluate_ranking, open_judged

    with (
        _running(out, plot) as add_bar,
        open_judged(
            open_engine(url),
            files or None,
            index=index,
            judgements=judgements,
            intents=intent or (),
            areas=area or (),
            min_relevant=min_relevant,
            options=read_options(column, encoding, skip_bad, add_bar("Reading")),
        ) as judged,
    ):
        report = evaluate_ranking(
            judged,
            experiments=experiment or (),
            methods=method or (),
            examples=examples,
            draws=draws,
            seed=seed,
            progress=add_bar("Measuring"),
        )
    _deliver(report, as_json, out, plot)


@contextmanager
def _running(out: Path | None, plot: Path | None) -> Iterator[Callable[[str], Callable[[float], None]]]:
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


def _deliver(report: "Report", as_json: bool, out: Path | None, plot: Path | None) -> None:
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
