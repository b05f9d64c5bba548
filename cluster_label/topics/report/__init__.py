"""The report: one page with no script and nothing to fetch, fit to print."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from cluster_label.topics.report import charts
from cluster_label.topics.results import Topics
from cluster_label.topics.segments import SegmentTable
from cluster_label.topics.wording import segment_names, wording

LARGEST_NAMED, DIFFERENCES_NAMED = 3, 3

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters.update(number="{:,}".format, percent="{:.1%}".format)


def report(topics: Topics, by: Sequence[str] = (), language: str | None = None, source: str = "") -> str:
    """`source` says where the answers came from, under the title."""
    words, tables = wording(topics, language), list(map(topics.by, by))
    return _TEMPLATES.get_template("report.html").render(
        t=words,
        source=source,
        topics=topics,
        themes=topics.themes,
        counts=topics.counts,
        findings=_findings(topics, tables, words),
        tables=[table for table in tables if len(table.segments) > 1 and topics.clusters],
        names=lambda table: segment_names(table.segments, words),
        charts=charts,
    )


def _findings(topics: Topics, tables: Sequence[SegmentTable], words: dict[str, str]) -> list[str]:
    largest = [topic for topic in topics.clusters[:LARGEST_NAMED] if topic.positions]
    if not largest:
        return [words["nothing"], *topics.notes]
    named = (words["named"].format(topic.label, f"{topic.share:.1%}") for topic in largest)
    findings = [words["largest"].format(words["and"].join(named))]
    for table in tables:
        segments = segment_names(table.segments, words)
        if len(segments) == 1:
            findings.append(words["one_segment"].format(table.column, segments[0]))
            continue
        higher = [(line, at) for line in table.topics for at, mark in enumerate(line.marks) if mark > 0]
        for line, at in sorted(higher, key=lambda cell: cell[0].p[cell[1]])[:DIFFERENCES_NAMED]:
            rest = (sum(line.counts) - line.counts[at]) / (sum(table.sizes) - table.sizes[at])
            shares = {"share": f"{line.shares[at]:.1%}", "rest": f"{rest:.1%}"}
            findings.append(
                words["higher"].format(column=table.column, segment=segments[at], topic=line.label, **shares)
            )
        if not any(any(line.marks) for line in (*table.topics, *table.themes, table.ungrouped)):
            findings.append(words["no_differences"].format(table.column))
    return findings
