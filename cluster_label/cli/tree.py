"""Facets as a tree of labels, counts and top titles, and the rest of a results page."""

import html
import re
import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from cluster_label.cli.terminal import cut_to, printable

if TYPE_CHECKING:
    from cluster_label.facets import Facets, Hit

CONTEXT_BEFORE = 12  # characters of a snippet before the match
LISTED_HITS = 10


def print_facets(facets: "Facets", heading: str, titles: int) -> None:
    """`titles` is how many hits to show under each label."""
    branches = []
    for cluster in facets.clusters:
        figures = f"CR {cluster.concordance:.2f}, {cluster.total:,} with this label in all"
        hits = [facets.clustered[place] for place in cluster.positions]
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
        for hit in hits[: titles if facets.clusters else max(titles, LISTED_HITS)]:
            typer.echo(f"{stem}   {_line(hit, phrases, width)}")


def print_counts(facets: "Facets") -> None:
    for name, counts in facets.aggregations.items():
        values = [f"{b.get('key_as_string', b['key'])} ({b['doc_count']:,})" for b in counts["buckets"]]
        if others := counts["sum_other_doc_count"]:
            values.append(f"others ({others:,})")
        heading = typer.style(printable(name), bold=True)
        typer.echo(f"\n{heading}: {printable(', '.join(values) or 'no match has it')}")


def print_page(hits: Sequence["Hit"], start: int, total: int, fields: Sequence[str]) -> None:
    """`start` is how many matches come before these. Each shows its values of `fields`."""
    if hits:
        typer.secho(f"\nMatches {start + 1:,} to {start + len(hits):,} of {total:,}", bold=True)
    for number, hit in enumerate(hits, start + 1):
        values = "  ".join(f"{name}: {hit.source[name]}" for name in fields if name in hit.source)
        title = _marked(hit.highlight["title"]) or printable(hit.id)
        typer.echo(
            f"{number:>3,}. {title}  {typer.style(printable(values), dim=True) if values else ''}".rstrip()
        )
        if body := _marked(hit.highlight["body"]):
            typer.echo(f"     {body}")


def _marked(fragments: Sequence[str]) -> str:
    pieces = (printable(html.unescape(piece)) for piece in re.split("</?em>", " ".join(fragments)))
    return "".join(typer.style(piece, fg="yellow") if odd % 2 else piece for odd, piece in enumerate(pieces))


def _line(hit: "Hit", phrases: Sequence[str], width: int) -> str:
    from rich.cells import cell_len

    title = cut_to(hit.title, width // 2 if hit.body else width)
    body = hit.body.lower()
    match = next((place for phrase in phrases if (place := body.find(phrase.lower())) >= 0), 0)
    start = max(0, match - CONTEXT_BEFORE)
    snippet = cut_to("…" * (start > 0) + hit.body[start:], width - cell_len(title) - 2)
    return f"{title}  {typer.style(snippet, dim=True)}" if title else snippet or printable(hit.id)
