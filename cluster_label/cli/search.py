"""The search command."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cluster_label.cli import options
from cluster_label.cli.terminal import (
    counted,
    open_engine,
    print_json,
    printable,
    say,
    split_pairs,
)
from cluster_label.cli.tree import LISTED_HITS, print_counts, print_facets, print_page

if TYPE_CHECKING:
    from cluster_label.facets import Facets

app = typer.Typer()
Match = Annotated[
    str,
    Option(
        "--match", metavar="auto|all|any", help="Partial matches: if there are no others, never, or always."
    ),
]


@app.command(context_settings={"ignore_unknown_options": True})  # so that a query may hold -exclusions
def search(
    query: Annotated[
        list[str], Argument(metavar="QUERY", help='Words, "phrases" and -exclusions, or a question.')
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
        list[str] | None,
        Option(
            "--filter",
            metavar="FIELD=VALUE",
            help="Narrow by a field, or by a range: price=100..500. Repeatable.",
        ),
    ] = None,
    match: Match = "auto",
    start: Annotated[int, Option("--from", metavar="N", help="List the matches after the first N.")] = 0,
    size: Annotated[int | None, Option("--size", metavar="N", help="List this many matches.")] = None,
    sort: Annotated[
        list[str] | None, Option("--sort", metavar="FIELD:asc|desc", help="List in this order. Repeatable.")
    ] = None,
    count: Annotated[
        list[str] | None,
        Option("--count", metavar="FIELD", help="Count a field over all matches. Repeatable."),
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
    titles: options.Titles = 2,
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
        match=match,
        from_=start,
        size=size if as_json or size is not None else min(hits, LISTED_HITS),
        sort=sort or (),
        count=count or (),
        method=method,
        clusters=clusters,
        excluded_labels=exclude_label or (),
        title_field=title_field,
        body_field=body_field,
    )
    if "warning" in facets.info:
        say(facets.info["warning"])
    for notice in facets.notices:
        say(notice.message)
    if as_json:
        print_json(facets.to_page_json())
        return
    print_search(facets, " > ".join([" ".join(query).strip() or "Everything", *(within or ())]), titles)
    print_counts(facets)
    if start or size is not None or sort or facets.match == "partial":
        shown = [order.rpartition(":")[0] or order for order in sort or ()]
        print_page(facets.hits, start, facets.total, shown)


@app.command()
def suggest(
    text: Annotated[list[str], Argument(metavar="TEXT", help="The beginning of a query, or its reading.")],
    name: options.IndexName,
    size: Annotated[int, Option("--size", metavar="N", help="How many suggestions.")] = 10,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Complete a query with the index's own phrases."""
    from cluster_label.facets import Documents

    found = Documents(open_engine(url), name).suggest(" ".join(text), size=size)
    if as_json:
        print_json({"suggestions": list(map(vars, found))})
        return
    for suggestion in found:
        typer.echo(f"{printable(suggestion.text)} ({suggestion.count:,})")
    if not found:
        say("No phrase of the index begins so.")


def print_search(facets: "Facets", query: str, titles: int) -> None:
    found, thing = len(facets.clustered), "partial hit" if facets.match == "partial" else "hit"
    counts = f"{found:,} of {facets.total:,} {thing}s" if found < facets.total else counted(found, thing)
    summary = f"{counts} in {counted(len(facets.clusters), 'cluster')}" if found else "no hits"
    print_facets(facets, f"{query}: {summary}", titles)
