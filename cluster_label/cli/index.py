"""The index command."""

import typer

from cluster_label.cli import options
from cluster_label.cli.terminal import open_engine, progress_bars, read_options

app = typer.Typer()


@app.command()
def index(
    files: options.Files,
    name: options.IndexName,
    replace: options.Replace = False,
    append: options.Append = False,
    user_dict: options.UserDict = None,
    stopwords: options.Stopwords = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    shards: options.Shards = None,
    replicas: options.Replicas = None,
    url: options.Url = None,
) -> None:
    """Index documents, which have an id, title, body and url."""
    from cluster_label.facets import Documents

    engine = open_engine(url)
    with progress_bars() as add_bar:
        count = Documents(engine, name).index(
            files,
            replace=replace,
            append=append,
            user_dict=user_dict,
            stopwords=stopwords,
            shards=shards,
            replicas=replicas,
            options=read_options(column, encoding, skip_bad, add_bar("Reading")),
            progress=add_bar("Indexing"),
        )
    typer.echo(f"The index {name} now has {count:,} documents, on {engine.describe()}.")
