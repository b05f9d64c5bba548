"""The search command."""

from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from cluster_label.cli import options
from cluster_label.cli.terminal import (
    counted,
    open_engine,
    print_json,
    say,
    split_pairs,
)
from cluster_label.cli.tree import print_facets

if TYPE_CHECKING:
    from cluster_label.facets import Facets

app = typer.Typer()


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
    counts = f"{found:,} of {facets.total:,} hits" if found < facets.total else counted(found, "hit")
    summary = f"{counts} in {counted(len(facets.clusters), 'cluster')}" if found else "no hits"
    print_facets(facets, f"{query}: {summary}", titles)
