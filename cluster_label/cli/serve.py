"""The serve command."""

import os
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from cluster_label.cli import options
from cluster_label.cli.terminal import say
from cluster_label.errors import InputError

if TYPE_CHECKING:
    from cluster_label.engine import Engine

app = typer.Typer()
DEFAULT_HOST, DEFAULT_PORT = "127.0.0.1", 8080
MAX_DEFAULT_WORKERS = 4  # each holds a dictionary and the numeric libraries
WORKER_BYTES = 3 << 30  # room for the largest search that the limits allow


@app.command()
def serve(
    host: Annotated[
        str, Option("--host", metavar="ADDRESS", help="The address to listen on.")
    ] = DEFAULT_HOST,
    port: Annotated[
        int, Option("--port", metavar="N", min=0, max=65535, help="0 takes a free one.")
    ] = DEFAULT_PORT,
    workers: Annotated[
        int | None,
        Option(
            "--workers",
            metavar="N",
            min=1,
            help=f"Default: one a core and 3 GB, up to {MAX_DEFAULT_WORKERS}.",
        ),
    ] = None,
    public: Annotated[
        list[str] | None,
        Option(
            "--public",
            metavar="INDEX",
            envvar="CLUSTER_LABEL_PUBLIC",
            help="Let anyone search this index, with the service's own credentials. Repeatable.",
        ),
    ] = None,
    allow_origin: Annotated[
        list[str] | None,
        Option("--allow-origin", metavar="ORIGIN", help="Let pages from this origin call. Repeatable."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        Option("--allow-host", metavar="NAME", help="Answer to this name too, behind a proxy. Repeatable."),
    ] = None,
    allow_writes: Annotated[
        bool,
        Option("--allow-writes", help="Add _doc, _update and _bulk, which use the caller's credentials."),
    ] = False,
    timeout: Annotated[
        float, Option("--timeout", metavar="SECONDS", min=0.1, help="For each call to the engine.")
    ] = 10,
    url: options.Url = None,
) -> None:
    """Serve the web page and the HTTP API, which Carrot2's clients can use too."""
    from cluster_label.engine import connect
    from cluster_label.service import server
    from cluster_label.service.settings import Settings

    port = server.listening_port(host, port)
    settings = Settings(host, port, public or (), allow_origin or (), allow_host or (), allow_writes)
    engine = connect(url, timeout=timeout, progress=say, lazy=True)
    workers = workers or _default_workers()

    def announce(address: str) -> None:
        say(f"Serving {engine.url} at {address}, with the API at {address}/docs. Ctrl-C stops it.")
        if not (settings.is_private or public):
            say("No index is --public, so callers need credentials, and the cluster needs security.")

    if workers == 1:
        server.run(engine, settings, announce)
    else:
        server.run_workers(url, timeout, settings, workers, announce)


def _default_workers() -> int:
    import psutil

    room = max(psutil.virtual_memory().total // WORKER_BYTES, 1)
    return min(os.cpu_count() or 1, MAX_DEFAULT_WORKERS, room)


def serve_in_browser(engine: "Engine", path: str = "/", public: tuple[str, ...] = ()) -> None:
    """Serve on loopback until interrupted, and open `path` there. Another port stands in for a busy one.

    On a cluster with security, `public` names the indices that the page may search without logging in.
    """
    import webbrowser

    from cluster_label.service import server
    from cluster_label.service.settings import Settings

    def announce(address: str) -> None:
        say(f"Serving at {address}{path}. Ctrl-C stops it.")
        webbrowser.open(address + path)

    try:
        port = server.listening_port(DEFAULT_HOST, DEFAULT_PORT)
    except InputError:
        port = server.listening_port(DEFAULT_HOST, 0)
    server.run(engine, Settings(DEFAULT_HOST, port, public), announce)
