"""The `cluster-label` command."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from cluster_label.cli import cluster, demo, engine, evaluate, index, indices, items, search, serve
from cluster_label.cli.terminal import say
from cluster_label.errors import ClusterLabelError

# Plain help: rich's takes longer to import than all the rest of `--help`.
app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, pretty_exceptions_enable=False, add_completion=False
)
app.add_typer(demo.app)
app.add_typer(index.app)
app.add_typer(search.app)
app.add_typer(cluster.app)
app.add_typer(items.app, name="items", help="Rank anything by examples from another area.")
app.add_typer(items.app, name="restaurants", help="The same, with the fields of restaurants filled in.")
app.add_typer(serve.app)
app.add_typer(indices.app)
app.add_typer(engine.app)
app.add_typer(evaluate.app)


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"cluster-label {version('cluster-label')}")
        raise typer.Exit


@app.callback()
def _overview(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Search with labelled facets, the topics of a file, and ranking by example. Try `cluster-label demo`.

    Commands use the cluster at --url or CLUSTER_LABEL_URL, with CLUSTER_LABEL_API_KEY or CLUSTER_LABEL_USER
    and CLUSTER_LABEL_PASSWORD, and CLUSTER_LABEL_CA_FILE. With none named, they install and start a local
    node.
    """


def main() -> None:
    # Scanning the imported libraries for cycles, as they load and at exit, takes a sixth of a `search`.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal in CP932 cannot show every character
    try:
        app(prog_name="cluster-label")
    except ClusterLabelError as error:
        say(f"Error: {error}")
        sys.exit(1)
