"""The commands that manage indices of any kind: indices, delete and reindex."""

from typing import TYPE_CHECKING, Annotated

import typer

from cluster_label.cli import options
from cluster_label.cli.terminal import counted, open_engine, print_json, printable, progress_bars, say
from cluster_label.errors import InputError

if TYPE_CHECKING:
    from cluster_label.engine import Engine, IndexInfo
    from cluster_label.engine.live import LiveIndex

app = typer.Typer()


@app.command()
def indices(as_json: options.AsJson = False, url: options.Url = None) -> None:
    """List the indices that cluster-label has built, and how much each has changed since its fit."""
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
            typer.echo(printable(f"{info.name:{width}}  {info.count:>11,} {'; '.join(_state(info))}"))


def _state(info: "IndexInfo") -> list[str]:
    from cluster_label.engine.manifest import FORMAT

    remarks = {
        f"{counted(info.changed, 'change')} since the fit": info.changed,
        f"{info.unanalysed:,} written straight to the engine, which `reindex` takes in": info.unanalysed,
        "an append or deletion has not finished: unless it still runs, run it again": info.unfinished_runs,
        f"format {info.format}, which the first write or `reindex` migrates": info.format < FORMAT,
    }
    return [info.kind, *(remark for remark, applies in remarks.items() if applies)]


@app.command()
def delete(
    name: options.IndexName,
    ids: Annotated[
        list[str] | None, typer.Option("--id", metavar="ID", help="Delete only this record. Repeatable.")
    ] = None,
    url: options.Url = None,
) -> None:
    """Delete an index that cluster-label has built, or records from it."""
    from cluster_label.engine import delete_index
    from cluster_label.engine.live import kind_of

    engine = open_engine(url)
    if not ids:
        delete_index(engine, name)
        typer.echo(f"Deleted the index {name} from {engine.describe()}.")
        return
    kind = kind_of(engine, name)
    count = _live(engine, name, kind).delete(ids, report=say)
    typer.echo(
        f"Deleted {len(set(ids)):,}. The index {name} now has {count:,} {kind}, on {engine.describe()}."
    )


@app.command()
def reindex(
    name: options.IndexName,
    source: Annotated[
        str | None,
        typer.Option("--from", metavar="INDEX", help="Build it from this one, such as a restored backup."),
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="With --from: even if it exists.")] = False,
    user_dict: options.UserDict = None,
    stopwords: options.Stopwords = None,
    shards: options.Shards = None,
    replicas: options.Replicas = None,
    url: options.Url = None,
) -> None:
    """Rebuild an index from what it stores, with today's dictionary. Searches and writes go on meanwhile."""
    from cluster_label.documents.indexing import DocumentKind
    from cluster_label.engine import index_info, read_manifest
    from cluster_label.engine.live import LiveIndex

    engine = open_engine(url)
    kind = read_manifest(engine, source or name, restored=bool(source)).kind
    with progress_bars() as add_bar:
        if kind == "documents":
            live = LiveIndex(engine, name, DocumentKind(user_dict, stopwords, add_bar("Indexing")))
        elif user_dict or stopwords:
            raise InputError(f"--user-dict and --stopwords are for documents, and {name!r} holds {kind}.")
        else:
            live = _live(engine, name, kind)
        if source:
            count = live.restore(source, replace=replace, shards=shards, replicas=replicas)
        else:
            count = live.reindex(shards=shards, replicas=replicas)
    if left := index_info(engine, name).unanalysed:
        say(f"Kept as they are: {left:,} written straight to the engine that cannot be read as {kind}.")
    typer.echo(f"Rebuilt the index {name}, with {count:,} {kind}, on {engine.describe()}.")


def _live(engine: "Engine", name: str, kind: str) -> "LiveIndex":
    import cluster_label

    return (cluster_label.Documents if kind == "documents" else cluster_label.Items)(engine, name).live
