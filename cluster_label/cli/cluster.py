"""The cluster command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from cluster_label.cli import options
from cluster_label.cli.terminal import (
    counted,
    print_json,
    reading,
    say,
)
from cluster_label.cli.tree import print_facets

if TYPE_CHECKING:
    pass

app = typer.Typer()


@app.command()
def cluster(
    files: options.Files,
    out: Annotated[
        Path | None, Option("--out", metavar="FILE.csv", help="Write every row again, with its label.")
    ] = None,
    query_hint: Annotated[
        str, Option("--query-hint", metavar="WORDS", help="What all texts are about: never a label.")
    ] = "",
    method: options.Method = "default",
    clusters: options.Clusters = None,
    exclude_label: options.ExcludeLabel = None,
    user_dict: options.UserDict = None,
    stopwords: options.Stopwords = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    titles: options.Titles = 2,
    as_json: options.AsJson = False,
) -> None:
    """Group the texts of a file under labels. No engine is needed."""
    from cluster_label.facets import FacetOptions, cluster_texts
    from cluster_label.files import read_documents
    from cluster_label.topics.rows import write_labelled_rows

    chosen = FacetOptions(method, clusters, excluded_labels=exclude_label or ())
    inputs = [Path(file) for file in (*files, user_dict, stopwords) if file and Path(file).exists()]
    if out is not None and out.exists() and any(map(out.samefile, inputs)):
        raise typer.BadParameter("it would overwrite the input. Name another file.", param_hint="--out")
    with reading(column, encoding, skip_bad) as how:
        records = list(read_documents(files, how))
    facets = cluster_texts(
        records, query_hint=query_hint, options=chosen, user_dict=user_dict, stopwords=stopwords
    )
    summary = f"{counted(len(records), 'text')} in {counted(len(facets.clusters), 'cluster')}"
    if out is not None:
        write_labelled_rows(out, records, facets)
        rest = len(records) - sum(len(found.positions) for found in facets.clusters)
        say(f"Wrote {out}: {summary}{f', {rest:,} of them ungrouped' if rest else ''}.")
    if as_json:
        print_json(facets.to_json())
    elif out is None:
        print_facets(facets, summary, titles)
