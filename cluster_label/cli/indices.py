"""The commands that manage indices of either kind: indices, delete and reindex."""

from typing import Annotated

import typer

from cluster_label.cli import options
from cluster_label.cli.terminal import open_engine, print_json, printable, progress_bars, say
from cluster_label.errors import InputError

app = typer.Typer()


@app.command()
def indices(as_json: options.AsJson = False, url: options.Url = None) -> None:
    """List the indices that cluster-label has built."""
    from cluster_label.engine import list_indices

    engine = open_engine(url)
    found = list_indices(engine)
    if as_json:
        print_json(found)
    elif not found:
        say(f"No indices on {engine.describe()}. `cluster-label index FILE --index NAME` builds one.")
    else:
        width = max(len(info.name) for info in found)
        for info in found:
            typer.echo(printable(f"{info.name:{width}}  {info.count:>11,} {info.kind}"))


@app.command()
def delete(
    name: options.IndexName,
    ids: Annotated[
        list[str] | None, typer.Option("--id", metavar="ID", help="Delete only this record. Repeatable.")
    ] = None,
    url: options.Url = None,
) -> None:
    """Delete an index that cluster-label has built, or records from it."""
    from cluster_label import Documents, Restaurants
    from cluster_label.engine import delete_index, read_manifest

    engine = open_engine(url)
    if not ids:
        delete_index(engine, name)
        typer.echo(f"Deleted the index {name} from {engine.describe()}.")
        return
    kind = read_manifest(engine, name).kind
    if kind == "documents":
        count = Documents(engine, name).delete(ids)
    else:
        count = Restaurants(engine, name).delete(ids).count
    typer.echo(
        f"Deleted {len(set(ids)):,}. The index {name} now has {count:,} {kind}, on {engine.describe()}."
    )


@app.command()
def reindex(
    name: options.IndexName,
    user_dict: options.UserDict = None,
    stopwords: options.Stopwords = None,
    shards: options.Shards = None,
    replicas: options.Replicas = None,
    url: options.Url = None,
) -> None:
    """Rebuild an index from what it stores, with today's dictionary."""
    from cluster_label import Documents, Restaurants
    from cluster_label.engine import read_manifest

    engine = open_engine(url)
    kind = read_manifest(engine, name).kind
    if kind == "documents":
        with progress_bars() as add_bar:
            count = Documents(engine, name).reindex(
                user_dict=user_dict,
                stopwords=stopwords,
                shards=shards,
                replicas=replicas,
                progress=add_bar("Indexing"),
            )
    elif user_dict or stopwords:
        raise InputError(f"--user-dict and --stopwords are for documents, and {name!r} holds {kind}.")
    else:
        count = Restaurants(engine, name).reindex(shards=shards, replicas=replicas).count
    typer.echo(f"Rebuilt the index {name}, with {count:,} {kind}, on {engine.describe()}.")
