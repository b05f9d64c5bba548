"""The commands for facets: index, search and cluster."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cluster_label.cli import options
from cluster_label.cli.terminal import (
    open_engine,
    print_json,
    progress_bars,
    read_options,
    reading,
    say,
    split_pairs,
)
from cluster_label.cli.tree import print_facets

if TYPE_CHECKING:
    from cluster_label.facets import Facets

app = typer.Typer()
Titles = Annotated[int, Option("--titles", metavar="N", min=0, help="Hits to show under each label.")]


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


@app.command(context_settings={"ignore_unknown_options": True})  # so that a query may hold -exclusions
def search(
    query: Annotated[
        list[str], Argument(metavar="QUERY", help='Words (all must match), "phrases" and -exclusions.')
    ],
    # Without the short form, which would take -india for -i ndia.
    name: Annotated[str, Option("--index", metavar="NAME", help="The index.")],
    hits: Annotated[
        int, Option("--hits", metavar="N", help="How many of the best matches to cluster.")
    ] = 100,
    within: Annotated[
        list[str] | None, Option("--within", metavar="LABEL", help="Drill down into a label. Repeatable.")
    ] = None,
    filters: Annotated[
        list[str] | None, Option("--filter", metavar="FIELD=VALUE", help="Narrow by a field. Repeatable.")
    ] = None,
    method: options.Method = "default",
    clusters: options.Clusters = None,
    exclude_label: options.ExcludeLabel = None,
    title_field: Annotated[
        str | None,
        Option("--title-field", metavar="FIELD", help="For an index that cluster-label did not build."),
    ] = None,
    body_field: Annotated[
        str | None,
        Option("--body-field", metavar="FIELD", help="For an index that cluster-label did not build."),
    ] = None,
    titles: Titles = 2,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Search, and group the hits under labels."""
    if unknown := [word for word in query if word.startswith("--")]:
        raise typer.BadParameter(f"no such option: {unknown[0]}")
    from cluster_label.facets import Documents

    facets = Documents(open_engine(url), name).search(
        " ".join(query),
        hits=hits,
        within=within or (),
        filters=split_pairs("--filter", filters),
        method=method,
        clusters=clusters,
        excluded_labels=exclude_label or (),
        title_field=title_field,
        body_field=body_field,
    )
    if "warning" in facets.info:
        say(facets.info["warning"])
    if as_json:
        print_json(facets.to_json())
    else:
        print_search(facets, " > ".join([" ".join(query).strip() or "Everything", *(within or ())]), titles)


def print_search(facets: "Facets", query: str, titles: int) -> None:
    found = len(facets.hits)
    counts = f"{found:,} of {facets.total:,} hits" if found < facets.total else _counted(found, "hit")
    summary = f"{counts} in {_counted(len(facets.clusters), 'cluster')}" if found else "no hits"
    print_facets(facets, f"{query}: {summary}", titles)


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
    titles: Titles = 2,
    as_json: options.AsJson = False,
) -> None:
    """Group the texts of a file under labels. No engine is needed."""
    from cluster_label.facets import FacetOptions, cluster_texts, write_labelled_rows
    from cluster_label.files import read_documents

    chosen = FacetOptions(method, clusters, excluded_labels=exclude_label or ())
    inputs = [Path(file) for file in (*files, user_dict, stopwords) if file and Path(file).exists()]
    if out is not None and out.exists() and any(map(out.samefile, inputs)):
        raise typer.BadParameter("it would overwrite the input. Name another file.", param_hint="--out")
    with reading(column, encoding, skip_bad) as how:
        records = list(read_documents(files, how))
    facets = cluster_texts(
        records, query_hint=query_hint, options=chosen, user_dict=user_dict, stopwords=stopwords
    )
    summary = f"{_counted(len(records), 'text')} in {_counted(len(facets.clusters), 'cluster')}"
    if out is not None:
        write_labelled_rows(out, records, facets)
        rest = len(records) - sum(len(found.positions) for found in facets.clusters)
        say(f"Wrote {out}: {summary}{f', {rest:,} of them ungrouped' if rest else ''}.")
    if as_json:
        print_json(facets.to_json())
    elif out is None:
        print_facets(facets, summary, titles)


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
