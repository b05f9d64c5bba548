"""`cluster-label engine`: the local node."""

import os

import typer

from cluster_label.cli.terminal import printable, say

app = typer.Typer()
commands = typer.Typer(no_args_is_help=True, rich_markup_mode=None)
app.add_typer(commands, name="engine", help="Start, stop or inspect the local node, or print its key.")

NOT_RUNNING = 3  # as service managers report it


@commands.command()
def start() -> None:
    """Start the local node, installing it first if need be, and print its address."""
    from cluster_label.local.node import LocalNode

    typer.echo(LocalNode().start(say))
    _mention_named_cluster()


@commands.command()
def stop() -> None:
    """Stop the local node. Its indices are kept."""
    from cluster_label.local.node import LocalNode

    typer.echo("Stopped the local node." if LocalNode().stop(say) else "The local node is not running.")


@commands.command()
def key() -> None:
    """Print the local node's key. Your own clients send it as the password of any user, or as an API key."""
    from cluster_label.local.node import LocalNode

    typer.echo(LocalNode().key())


@commands.command()
def status() -> None:
    """Say whether the local node is running, and where. Exits with 3 if it is not."""
    from cluster_label.local.node import VERSION, LocalNode

    node = LocalNode()
    url, process = node.url(), node.process()
    if url and process:
        typer.echo(f"The local node is running at {url} (OpenSearch {VERSION}, pid {process.pid}).")
    elif process:
        typer.echo(
            f"The local node is starting (pid {process.pid}). `cluster-label engine start` waits for it."
        )
    elif node.is_installed:
        typer.echo("The local node is stopped. `cluster-label engine start` starts it.")
    else:
        typer.echo("The local node is not installed. `cluster-label engine start` installs it.")
    if node.runs_unlocked:
        typer.echo("It is not locked with its key. `cluster-label engine start` locks it.")
    typer.echo(f"Its folder is {printable(node.home)}.")
    _mention_named_cluster()
    if not url:
        raise typer.Exit(NOT_RUNNING)


def _mention_named_cluster() -> None:
    if os.environ.get("CLUSTER_LABEL_URL"):
        say("CLUSTER_LABEL_URL is set, so other commands use that cluster and not the local node.")
