"""The commands for ranking by example: index, rank, areas and find, under `items` and under `restaurants`."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from cluster_label.cli import options
from cluster_label.cli.item_list import describe, print_areas, print_line, print_ranking
from cluster_label.cli.terminal import counted, open_engine, print_json, progress_bars, read_options, say

if TYPE_CHECKING:
    from cluster_label.ranking import Items

app = typer.Typer(no_args_is_help=True)
Size = Annotated[int, Option("--size", metavar="N", help="How many to show.")]
Start = Annotated[int, Option("--from", metavar="N", help="Pass over this many, for a later page.")]
Filters = Annotated[
    list[str] | None,
    Option("--filter", metavar="FIELD=VALUE", help="Or FIELD=A..B. Repeatable; all must hold."),
]
Fields = list[str] | None


class _WithExampleLists(TyperCommand):
    """Reads `--like A B` as `--like A --like B`. Click's options take a fixed number of values."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        expanded: list[str] = []
        for argument in args:
            follows_an_example = len(expanded) >= 2 and expanded[-2] in ("--like", "--unlike", "--exclude")
            if follows_an_example and not argument.startswith("-"):
                expanded.append(expanded[-2])
            expanded.append(argument)
        return super().parse_args(ctx, expanded)


@app.command()
def index(
    context: typer.Context,
    files: options.Files,
    name: options.IndexName,
    numbers: Annotated[
        Fields, Option("--number", metavar="FIELD", help="Rank by this number. Repeatable.")
    ] = None,
    categories: Annotated[
        Fields, Option("--category", metavar="FIELD", help="Rank by this field's labels. Repeatable.")
    ] = None,
    texts: Annotated[
        Fields, Option("--text", metavar="FIELD", help="Rank by this field's words. Repeatable.")
    ] = None,
    replace: options.Replace = False,
    append: options.Append = False,
    area: Annotated[str | None, Option("--area", metavar="NAME", help="Put them all in this area.")] = None,
    lambda_: Annotated[
        float | None,
        Option("--lambda", metavar="X", help="The weight of the relative part. Default: 1, or as before."),
    ] = None,
    column: options.Column = None,
    encoding: options.Encoding = None,
    skip_bad: options.SkipBad = False,
    shards: options.Shards = None,
    replicas: options.Replicas = None,
    url: options.Url = None,
) -> None:
    """Index things that have a name and an area, and perhaps an id, lat and lon.

    Restaurants are ranked by their categories, genre, description and budget without your naming them.
    """
    items = _open(
        name, url, is_restaurants=context.parent is not None and context.parent.info_name == "restaurants"
    )
    with progress_bars() as add_bar:
        result = items.index(
            files,
            numbers=numbers or (),
            categories=categories or (),
            texts=texts or (),
            replace=replace,
            append=append,
            lambda_=lambda_,
            shards=shards,
            replicas=replicas,
            options=read_options(column, encoding, skip_bad, add_bar("Reading"), area),
        )
    for note in result.notes:
        say(note)
    held = f"{result.count:,} {items.schema().kind} in {counted(result.areas, 'area')}"
    typer.echo(f"The index {name} now has {held}, on {items.engine.describe()}.")


@app.command(cls=_WithExampleLists)
def rank(
    name: options.IndexName,
    like: Annotated[list[str], Option("--like", metavar="ID...", help="Those you like, by id or name.")],
    to: Annotated[
        list[str] | None, Option("--to", metavar="AREA", help="The area to rank. Repeatable.")
    ] = None,
    unlike: Annotated[
        list[str] | None, Option("--unlike", metavar="ID...", help="Those you dislike, by id or name.")
    ] = None,
    size: Size = 10,
    start: Start = 0,
    filters: Filters = None,
    exclude: Annotated[
        list[str] | None, Option("--exclude", metavar="ID...", help="Leave these out.")
    ] = None,
    skip_missing: Annotated[
        bool, Option("--skip-missing", help="Pass over examples that do not exist.")
    ] = False,
    lang: Annotated[str, Option("--lang", metavar="en|ja", help="The language of the reasons.")] = "en",
    method: Annotated[
        str,
        Option(
            "--method",
            metavar="default|rap-svm|svm|nns",
            help="rap-svm is the paper's; svm and nns ignore the relative part.",
        ),
    ] = "default",
    max_budget: Annotated[
        str | None, Option("--max-budget", metavar="AMOUNT", help="Only those known to cost at most this.")
    ] = None,
    category: Annotated[
        list[str] | None, Option("--category", metavar="NAME", help="Only this category. Repeat for any of.")
    ] = None,
    text: Annotated[
        str | None, Option("--text", metavar="WORDS", help="Only those with these words.")
    ] = None,
    near: Annotated[str | None, Option("--near", metavar="LAT,LON", help="Only those near here.")] = None,
    radius: Annotated[
        str | None, Option("--radius", metavar="DISTANCE", help="Such as 500m or 2km. Default: 1km.")
    ] = None,
    show_query: Annotated[
        bool, Option("--show-query", help="Print the body of the search instead of its hits.")
    ] = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Rank an area by the examples that you like, there or elsewhere."""
    ranking = _open(name, url).rank(
        like,
        to,
        unlike=unlike or (),
        size=size,
        from_=start,
        filters=filters or (),
        exclude=exclude or (),
        skip_missing=skip_missing,
        lang=lang,
        method=method,
        max_budget=max_budget,
        category=category,
        text=text,
        near=near,
        radius=radius,
    )
    for note in ranking.notes:
        say(note)
    if show_query:
        say(f"POST /{name}/_search")
        print_json(ranking.query)
    elif as_json:
        print_json(ranking.to_json())
    else:
        print_ranking(ranking, start)


@app.command()
def areas(name: options.IndexName, as_json: options.AsJson = False, url: options.Url = None) -> None:
    """List the areas, with the usual, low and high values of their numbers, and their specialities."""
    items = _open(name, url)
    if as_json:
        print_json(items.overview())
    else:
        print_areas(items.areas(), items.schema())


@app.command()
def find(
    name: options.IndexName,
    text: Annotated[
        list[str] | None, Argument(metavar="[TEXT]", help="Words of the name, categories or description.")
    ] = None,
    area: Annotated[str | None, Option("--area", metavar="AREA", help="Default: all areas.")] = None,
    size: Size = 20,
    start: Start = 0,
    filters: Filters = None,
    sort: Annotated[str | None, Option("--sort", metavar="FIELD:asc|desc", help="Order by a number.")] = None,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Find examples."""
    words = " ".join(text or ())
    listing = _open(name, url).find(words, area, size=size, offset=start, filters=filters or (), sort=sort)
    if as_json:
        print_json(listing.to_json())
        return
    for item in listing.items:
        print_line(describe(item, with_area=not area))
    if not listing.total:
        say("Nothing matches. Try fewer words or filters, or none to list them all.")
    elif listing.total > len(listing.items):
        say(f"These are {len(listing.items):,} of {listing.total:,}. --size shows more.")


def _open(name: str, url: str | None, *, is_restaurants: bool = False) -> "Items":
    from cluster_label.ranking import Items, Restaurants

    return (Restaurants if is_restaurants else Items)(open_engine(url), name)
