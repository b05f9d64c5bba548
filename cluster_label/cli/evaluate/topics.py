"""`evaluate topics`."""

from typing import Annotated

import typer
from typer import Option

from cluster_label.cli import options
from cluster_label.cli.evaluate.common import Out, Plot, deliver, running
from cluster_label.cli.terminal import read_options

app = typer.Typer()


@app.command()
def topics(
    files: options.Files,
    gold: Annotated[
        str, Option("--gold", metavar="COLUMN", help="The column with each row's class.")
    ] = "categories",
    min_class: Annotated[
        int, Option("--min-class", metavar="N", min=1, help="Leave out the classes with fewer rows.")
    ] = 1,
    model: Annotated[
        str | None, Option("--model", metavar="NAME|FOLDER", help="Add sentence embeddings.")
    ] = None,
    method: options.Method = "default",
    clusters: options.Clusters = None,
    as_json: options.AsJson = False,
    out: Out = None,
    plot: Plot = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
) -> None:
    """Adjusted mutual information of a file's topics with its own classes. No engine is needed."""
    from cluster_label.evaluation.topics import evaluate_topics
    from cluster_label.facets.options import FacetOptions

    with running(out, plot) as add_bar:
        report = evaluate_topics(
            files,
            gold,
            min_class=min_class,
            options=FacetOptions(method, clusters),
            model=model,
            read=read_options(column, encoding, skip_bad),
            progress=add_bar("Topics"),
        )
    deliver(report, as_json, out, plot)
