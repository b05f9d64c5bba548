"""The `evaluate` commands: experiments on the user's own data."""

import typer

from cluster_label.cli.evaluate import facets, ranking, search, topics

app = typer.Typer(
    name="evaluate",
    help="Measure searches, clusters, labels, topics or rankings against your own judgements.",
    no_args_is_help=True,
)

app.add_typer(search.app)
app.add_typer(facets.app)
app.add_typer(topics.app)
app.add_typer(ranking.app)
