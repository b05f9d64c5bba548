"""`evaluate search`."""

from typing import Annotated

import typer
from typer import Option

from cluster_label.cli import options
from cluster_label.cli.evaluate.common import Files, Index, Out, Plot, Seed, deliver, running
from cluster_label.cli.search import Match
from cluster_label.cli.terminal import open_engine, read_options

app = typer.Typer()


@app.command()
def search(
    files: Files = None,
    index: Index = None,
    queries: Annotated[
        str | None, Option("--queries", metavar="FILE", help="Rows of query, id or ids, and perhaps grade.")
    ] = None,
    titles: Annotated[
        int | None, Option("--titles", metavar="N", help="Or draw this many titles as the queries.")
    ] = None,
    title_field: Annotated[
        str, Option("--title-field", metavar="FIELD", help="Where to draw them from. Of a list, the first.")
    ] = "title",
    match: Match = "auto",
    seed: Seed = 0,
    as_json: options.AsJson = False,
    out: Out = None,
    plot: Plot = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    url: options.Url = None,
) -> None:
    """nDCG@10 of queries with known answers, beside the engine's own multi_match."""
    from cluster_label.evaluation import evaluate_search

    with running(out, plot) as add_bar:
        report = evaluate_search(
            open_engine(url),
            files or None,
            index=index,
            queries=queries,
            titles=titles,
            title_field=title_field,
            match=match,
            seed=seed,
            options=read_options(column, encoding, skip_bad, add_bar("Reading")),
            progress=add_bar("Measuring"),
        )
    deliver(report, as_json, out, plot)
