"""Topics in a terminal: shares by theme, and tables by segment."""

import shutil
from collections.abc import Sequence
from typing import TYPE_CHECKING

import typer

from cluster_label.cli.terminal import counted, cut_to, printable

if TYPE_CHECKING:
    from cluster_label.topics import SegmentTable, Topic, Topics

_LABEL_CELLS, _SEGMENT_CELLS, _SHARE_CELLS = 32, 16, 7
_MARKS = {1: "+", -1: "-", 0: " "}


def summary(topics: "Topics") -> str:
    counts = topics.counts
    apart = {"ungrouped": "ungrouped", "non_answers": "saying nothing", "blank": "blank"}
    rest = [f"{counts[key]:,} {name}" for key, name in apart.items() if counts[key]]
    grouped = f"{counts['grouped']:,} in {counted(len(topics.clusters), 'topic')}"
    return f"{counted(counts['rows'], 'text')}: {', '.join([grouped, *rest])}"


def print_topics(topics: "Topics", by: Sequence[str], answers: int) -> None:
    """`answers` is how many to show under each topic."""
    counts = topics.counts
    typer.secho(summary(topics), bold=True)
    if topics.clusters:
        typer.echo(f"Shares are of the {counted(counts['answers'], 'answer')}.")
    for theme in topics.themes:
        is_shown = len(theme.topics) > 1 or theme.label != topics.clusters[theme.topics[0]].label
        if is_shown:
            typer.secho(f"\n{theme.share:6.1%}  {printable(theme.label)} ({theme.size:,})", bold=True)
        elif answers:
            typer.echo()
        for place in theme.topics:
            _print_topic(topics, topics.clusters[place], answers, "  " * is_shown)
    if topics.clusters and counts["ungrouped"]:
        typer.echo(f"\n{counts['ungrouped'] / counts['answers']:6.1%}  Ungrouped ({counts['ungrouped']:,})")
    if topics.proposed:
        typer.secho("\nNew topics among the ungrouped. --save-topics NEW.toml writes them out.", bold=True)
        for topic in topics.proposed.clusters:
            _print_topic(topics, topic, answers, "  ")
    for column in by if topics.clusters else ():
        _print_table(topics.by(column))


def _print_topic(topics: "Topics", topic: "Topic", answers: int, indent: str) -> None:
    name = typer.style(printable(topic.label), fg="cyan", bold=True)
    figures = [f"CR {topic.concordance:.2f}", *["near-copies"] * topic.near_copies]
    if topic.second_documents:
        figures.append(f"{len(topic.second_documents):,} more as second topic")
    typer.echo(f"{indent}{topic.share:6.1%}  {name} ({len(topic.positions):,})  {_dim(', '.join(figures))}")
    if not answers or not topic.positions:
        return
    shown = {example.id: example.text for example in topic.typical}
    for row in topic.positions[:answers]:
        record = topics.records[row]
        shown.setdefault(record.id, f"{record.fields['title']} {record.fields['body']}".strip())
    width = _width() - len(indent) - 8
    typer.echo(f"{indent}        {_dim(cut_to(' / '.join(topic.keywords), width))}")
    for text in list(dict.fromkeys(shown.values()))[:answers]:
        typer.echo(f"{indent}        {cut_to(text, width)}")


def _print_table(table: "SegmentTable") -> None:
    from rich.cells import cell_len

    title = f"By {printable(table.column)}{', month by month' * (table.is_time and '-' in table.segments[0])}"
    typer.secho(f"\n{title}", bold=True)
    typer.echo("Shares of each column. + and - mark those significantly higher and lower than in the others.")
    lines = [*table.topics, table.ungrouped._replace(label="Ungrouped")]
    labels = [cut_to(text, _LABEL_CELLS) for text in ("", "Answers", *(line.label for line in lines))]
    left = max(map(cell_len, labels))
    # Columns that do not fit beside each other go on in a block below.
    blocks: list[list[str]] = []
    for at, segment in enumerate(table.segments):
        cells = [f"{cut_to(segment, _SEGMENT_CELLS)} ", f"{table.sizes[at]:,} "]
        cells += [f"{line.shares[at]:.1%}{_MARKS[line.marks[at]]}" for line in lines]
        width = max(_SHARE_CELLS, *map(cell_len, cells)) + 1
        if not blocks or cell_len(blocks[-1][0]) + width > _width():
            blocks.append([label + " " * (left - cell_len(label)) for label in labels])
        blocks[-1] = [
            row + " " * (width - cell_len(cell)) + cell for row, cell in zip(blocks[-1], cells, strict=True)
        ]
    typer.echo("\n\n".join("\n".join(map(str.rstrip, block)) for block in blocks))


def _width() -> int:
    return max(60, shutil.get_terminal_size((110, 24)).columns)


def _dim(text: str) -> str:
    return typer.style(text, dim=True)
