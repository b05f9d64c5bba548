"""The commands for ranking by example: restaurants index, rank, areas and find."""

from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperCommand

from cluster_label.cli import options
from cluster_label.cli.terminal import open_engine, print_json, printable, reading, say

if TYPE_CHECKING:
    from cluster_label.ranking import Area, Ranking, Restaurant, Restaurants

app = typer.Typer(
    name="restaurants", no_args_is_help=True, help="Rank restaurants by examples from another area."
)
Size = Annotated[int, Option("--size", metavar="N", help="How many to show.")]


class _WithExampleLists(TyperCommand):
    """Reads `--like A B` as `--like A --like B`. Click's options take a fixed number of values."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        expanded: list[str] = []
        for argument in args:
            follows_an_example = len(expanded) >= 2 and expanded[-2] in ("--like", "--unlike")
            if follows_an_example and not argument.startswith("-"):
                expanded.append(expanded[-2])
            expanded.append(argument)
        return super().parse_args(ctx, expanded)


@app.command()
def index(
    files: options.Files,
    name: options.IndexName,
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
    """Index restaurants: name and area, and any of id, categories, genre, description, budget, lat, lon."""
    restaurants = _open(name, url)
    with reading(column, encoding, skip_bad, area) as read_options:
        result = restaurants.index(
            files,
            replace=replace,
            append=append,
            lambda_=lambda_,
            shards=shards,
            replicas=replicas,
            options=read_options,
        )
    for note in result.notes:
        say(note)
    areas = f"{result.areas:,} area{'s' if result.areas > 1 else ''}"
    engine = restaurants.engine.describe()
    typer.echo(f"The index {name} now has {result.count:,} restaurants in {areas}, on {engine}.")


@app.command(cls=_WithExampleLists)
def rank(
    name: options.IndexName,
    like: Annotated[list[str], Option("--like", metavar="ID...", help="Places you like, by id or name.")],
    to: Annotated[str, Option("--to", metavar="AREA", help="The area to rank.")],
    unlike: Annotated[
        list[str] | None, Option("--unlike", metavar="ID...", help="Places you dislike, by id or name.")
    ] = None,
    size: Size = 10,
    method: Annotated[
        str,
        Option(
            "--method",
            metavar="default|rap-svm|svm|nns",
            help="rap-svm is the paper's; svm and nns ignore the relative part.",
        ),
    ] = "default",
    max_budget: Annotated[
        str | None, Option("--max-budget", metavar="AMOUNT", help="Only places known to cost at most this.")
    ] = None,
    category: Annotated[
        list[str] | None, Option("--category", metavar="NAME", help="Only this category. Repeat for any of.")
    ] = None,
    text: Annotated[
        str | None, Option("--text", metavar="WORDS", help="Only places with these words.")
    ] = None,
    near: Annotated[str | None, Option("--near", metavar="LAT,LON", help="Only places near here.")] = None,
    radius: Annotated[
        str | None, Option("--radius", metavar="DISTANCE", help="Such as 500m or 2km. Default: 1km.")
    ] = None,
    show_query: Annotated[
        bool, Option("--show-query", help="Print the body of the search instead of its hits.")
    ] = False,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Rank an area by the restaurants that you like, there or elsewhere."""
    ranking = _open(name, url).rank(
        like,
        to,
        unlike=unlike or (),
        size=size,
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
        print_ranking(ranking)


@app.command()
def areas(name: options.IndexName, as_json: options.AsJson = False, url: options.Url = None) -> None:
    """List the areas, with their typical, cheapest and dearest budgets and their specialities."""
    found = _open(name, url).areas()
    if as_json:
        print_json({"areas": [area.to_json() for area in found]})
    else:
        print_areas(found)


@app.command()
def find(
    name: options.IndexName,
    text: Annotated[
        list[str] | None, Argument(metavar="[TEXT]", help="Words of the name, categories or description.")
    ] = None,
    area: Annotated[str | None, Option("--area", metavar="AREA", help="Default: all areas.")] = None,
    size: Size = 20,
    as_json: options.AsJson = False,
    url: options.Url = None,
) -> None:
    """Find restaurants to give as examples."""
    listing = _open(name, url).find(" ".join(text or ()), area, size=size)
    if as_json:
        print_json(listing.to_json())
        return
    for place in listing.restaurants:
        _echo(_describe(place, with_area=not area))
    if not listing.total:
        say("No restaurant matches. Try fewer words, or none to list them all.")
    elif listing.total > len(listing.restaurants):
        say(f"These are {len(listing.restaurants):,} of {listing.total:,}. --size shows more.")


def print_ranking(ranking: "Ranking") -> None:
    for verb, examples in (("Like", ranking.liked), ("Unlike", ranking.disliked)):
        for place in examples:
            _echo(f"{verb} {_describe(place, with_area=True)}")
    if not ranking.hits:
        _echo(f"No other place in {ranking.area.name} is left to rank. Loosen any filters.")
        return
    _echo(f"The best {len(ranking.hits):,} of {ranking.total:,} in {ranking.area.name}:", bold=True)
    width = len(str(len(ranking.hits))) + 2
    for number, hit in enumerate(ranking.hits, 1):
        _echo(f"{number:{width}}. {_describe(hit.restaurant)}")
        _echo(" " * (width + 2) + "; ".join(reason.text for reason in hit.reasons), dim=True)


def print_areas(areas: "list[Area]") -> None:
    for area in areas:
        _echo(f"{area.name}: {area.count:,} restaurant{'s' if area.count > 1 else ''}", bold=True)
        budgets = {
            "typical": area.typical_budget,
            "cheapest": area.cheapest_budget,
            "dearest": area.dearest_budget,
        }
        known = ", ".join(f"{kind} {_amount(budget)}" for kind, budget in budgets.items() if budget)
        _echo(f"  budget: {known or 'unknown'}")
        if area.specialities:
            _echo(f"  local specialities: {', '.join(area.specialities)}")


def _open(name: str, url: str | None) -> "Restaurants":
    from cluster_label.ranking import Restaurants

    return Restaurants(open_engine(url), name)


def _describe(place: "Restaurant", with_area: bool = False) -> str:
    facts = [place.area if with_area else "", ", ".join(place.categories), _amount(place.budget)]
    return "  ".join(filter(None, [place.name, f"[{place.id}]", *facts]))


def _amount(budget: float | None) -> str:
    if budget is None:
        return ""
    return f"{budget:,.0f}" if budget >= 100 else f"{budget:.3g}"


def _echo(line: str, **style: Any) -> None:
    typer.secho(printable(line), **style)
