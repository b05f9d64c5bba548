"""The demo command: all three jobs on the bundled samples."""

import shlex
from typing import Annotated
from urllib.parse import urlencode

import typer

from cluster_label.cli import options
from cluster_label.cli.item_list import print_ranking
from cluster_label.cli.search import print_search
from cluster_label.cli.serve import serve_in_browser
from cluster_label.cli.terminal import open_engine
from cluster_label.cli.topic_list import print_topics

app = typer.Typer()
DOCUMENTS_INDEX, RESTAURANTS_INDEX = "cluster-label-demo-documents", "cluster-label-demo-restaurants"
QUERIES = ("ウイルス", "クラブ")
DEAR_PLACES_IN_KYOTO = ("kyoto-010", "kyoto-018", "kyoto-072")


@app.command()
def demo(
    serve: Annotated[bool, typer.Option("--serve", help="Open the samples in a browser.")] = False,
    url: options.Url = None,
) -> None:
    """Show topics, facets and ranking by example on small, fictional Japanese samples."""
    from cluster_label import Documents, Restaurants, find_topics, samples

    if not serve:  # first, since it needs no engine
        _show_command(f"cluster {shlex.quote(str(samples.SURVEY))} --by 年代 --titles 1")
        print_topics(find_topics(samples.SURVEY), ["年代"], 1)
        typer.echo()
    engine = open_engine(url)
    documents, restaurants = Documents(engine, DOCUMENTS_INDEX), Restaurants(engine, RESTAURANTS_INDEX)
    articles = documents.index(samples.DOCUMENTS, replace=True)
    places = restaurants.index(samples.RESTAURANTS, replace=True).count
    typer.echo(
        f"Indexed {articles} fictional articles and {places} fictional restaurants on {engine.describe()}."
    )
    if serve:
        search = urlencode({"index": DOCUMENTS_INDEX, "q": QUERIES[0]})
        serve_in_browser(engine, f"/?{search}", public=(DOCUMENTS_INDEX, RESTAURANTS_INDEX))
        return
    for query in QUERIES:
        _show_command(f"search {query} --index {DOCUMENTS_INDEX}")
        print_search(documents.search(query), query, titles=2)
    examples = " ".join(DEAR_PLACES_IN_KYOTO)
    _show_command(f"restaurants rank --index {RESTAURANTS_INDEX} --like {examples} --to 札幌 --size 5")
    print_ranking(restaurants.rank(DEAR_PLACES_IN_KYOTO, "札幌", size=5))
    typer.echo("\nNext: `cluster-label demo --serve` opens these in a browser.")
    typer.echo("`cluster-label index FILE --index NAME` takes your own documents.")
    typer.echo("`cluster-label cluster FILE --report report.html` takes your own survey.")


def _show_command(arguments: str) -> None:
    typer.secho(f"\n$ cluster-label {arguments}", fg="green")
