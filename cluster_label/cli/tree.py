"""Facets as a tree of labels, counts and top titles."""

import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from cluster_label.cli.terminal import printable

if TYPE_CHECKING:
    from cluster_label.facets import Facets, Hit

CONTEXT_BEFORE = 12  # characters of a snippet before the match


def print_facets(facets: "Facets", heading: str, titles: int) -> None:
    """`titles` is how many hits to show under each label."""
    branches = []
    for cluster in facets.clusters:
        figures = f"CR {cluster.concordance:.2f}, {cluster.total:,} with this label in all"
        hits = [facets.hits[place] for place in cluster.positions]
        branches.append((cluster.label, figures, hits, [cluster.label, *facets.sought]))
    if ungrouped := facets.ungrouped:
        branches.append(("Ungrouped", "", ungrouped, facets.sought))

    typer.secho(printable(heading), bold=True)
    width = max(40, shutil.get_terminal_size((100, 24)).columns) - 6
    for number, (label, figures, hits, phrases) in enumerate(branches, 1):
        fork, stem = ("└─", "  ") if number == len(branches) else ("├─", "│ ")
        name = typer.style(printable(label), fg="cyan", bold=True)
        typer.echo(f"{fork} {name} ({len(hits):,})  {typer.style(figures, dim=True)}".rstrip())
        # Without a cluster, the hits themselves are the answer.
        for hit in hits[: titles if facets.clusters else max(titles, 10)]:
            typer.echo(f"{stem}   {_line(hit, phrases, width)}")


def _line(hit: "Hit", phrases: Sequence[str], width: int) -> str:
    from rich.cells import cell_len, set_cell_size

    def fit(text: str, cells: int) -> str:
        text = printable(text[: 2 * cells]).strip()
        return text if cell_len(text) <= cells else set_cell_size(text, cells - 1).rstrip() + "…"

    title = fit(hit.title, width // 2 if hit.body else width)
    body = hit.body.lower()
    match = next((place for phrase in phrases if (place := body.find(phrase.lower())) >= 0), 0)
    start = max(0, match - CONTEXT_BEFORE)
    snippet = fit("…" * (start > 0) + hit.body[start:], width - cell_len(title) - 2)
    return f"{title}  {typer.style(snippet, dim=True)}" if title else snippet or printable(hit.id)
