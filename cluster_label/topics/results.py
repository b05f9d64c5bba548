"""The topics of a file, and what can be made of them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from cluster_label.errors import ClusterLabelError
from cluster_label.facets.results import Cluster
from cluster_label.files import Record, write_bytes, write_csv
from cluster_label.files.table import unused_name
from cluster_label.text.mentions import Integers
from cluster_label.topics.answers import BLANK, NON_ANSWER
from cluster_label.topics.saved import SavedTopics
from cluster_label.topics.segments import SegmentTable, by_column
from cluster_label.topics.topic_file import write_topics

if TYPE_CHECKING:
    import pandas as pd

UNGROUPED = -3
STATUSES = {BLANK: "blank", NON_ANSWER: "non-answer", UNGROUPED: "ungrouped"}


class Example(NamedTuple):
    id: str
    text: str  # without markup, links and footers


@dataclass(kw_only=True)
class Topic(Cluster):
    theme: str
    share: float
    """Of the rows that say something."""
    keywords: list[str]
    typical: list[Example]
    second_documents: list[str]
    """Ids of the rows that have this as their second topic."""
    near_copies: bool

    def to_json(self, id: int, matches: int | None = None) -> dict[str, Any]:
        return {
            **super().to_json(id, matches),
            "theme": self.theme,
            "count": len(self.documents),
            "share": self.share,
            "keywords": self.keywords,
            "typical": [example._asdict() for example in self.typical],
            "second_documents": self.second_documents,
            "near_copies": self.near_copies,
        }


class Theme(NamedTuple):
    label: str
    topics: list[int]  # places in `Topics.clusters`
    size: int
    share: float


@dataclass
class Topics:
    clusters: list[Topic]
    """The topics, largest first. A row is in one at most."""
    saved: SavedTopics
    """What `apply_topics` takes, and `save` writes."""
    records: list[Record] = field(repr=False)
    first: Integers = field(repr=False)
    """For each row, its topic's place in `clusters`, or BLANK, NON_ANSWER or UNGROUPED."""
    second: Integers = field(repr=False)
    """For each row, its second topic's place, or -1."""
    info: dict[str, str] = field(default_factory=dict, repr=False)
    proposed: "Topics | None" = None
    """New topics among the rows that fit no saved one."""
    notes: list[str] = field(default_factory=list)
    """What a reader should know, such as why there are no topics."""

    @property
    def counts(self) -> dict[str, int]:
        """`answers` are the rows that say something: the grouped and the ungrouped."""
        blank, non_answers, ungrouped = (int((self.first == status).sum()) for status in STATUSES)
        answers = len(self.first) - blank - non_answers
        return {
            "rows": len(self.first),
            "answers": answers,
            "grouped": answers - ungrouped,
            "ungrouped": ungrouped,
            "non_answers": non_answers,
            "blank": blank,
        }

    @property
    def themes(self) -> list[Theme]:
        """Largest first."""
        themes = []
        for label in dict.fromkeys(topic.theme for topic in self.clusters):
            own = {place: topic for place, topic in enumerate(self.clusters) if topic.theme == label}
            size = sum(len(topic.positions) for topic in own.values())
            themes.append(Theme(label, list(own), size, sum(topic.share for topic in own.values())))
        return sorted(themes, key=lambda theme: -theme.size)

    def by(self, column: str) -> SegmentTable:
        """Topics by the values of a column, or by month if it holds dates."""
        answered = np.flatnonzero((self.first >= 0) | (self.first == UNGROUPED))
        themes = {theme.label: theme.topics for theme in self.themes}
        labels = [topic.label for topic in self.clusters]
        return by_column(self.records, column, answered, self.first[answered], labels, themes)

    def rows(self) -> tuple[list[str], list[list[Any]]]:
        """A header, and every row as it stood with its label, second label, theme and status."""
        columns = list(dict.fromkeys(name for record in self.records for name in record.columns))
        added = [unused_name(name, columns) for name in ("label", "second_label", "theme", "status")]
        rows = []
        for record, first, second in zip(
            self.records, self.first.tolist(), self.second.tolist(), strict=True
        ):
            ours = [None, None, None, STATUSES.get(first)]
            if first >= 0:
                topic, other = self.clusters[first], self.clusters[second].label if second >= 0 else None
                ours = [topic.label, other, topic.theme, "near-copy" if topic.near_copies else "grouped"]
            rows.append([*map(record.columns.get, columns), *ours])
        return [*columns, *added], rows

    def to_frame(self) -> "pd.DataFrame":
        """`rows` as a DataFrame."""
        try:
            import pandas as pd
        except ImportError:
            raise ClusterLabelError("A DataFrame needs pandas: pip install pandas") from None
        header, rows = self.rows()
        return pd.DataFrame(rows, columns=header)

    def to_json(self, by: Sequence[str] = (), *, hits: bool = True) -> dict[str, Any]:
        """As a search response with `clusters` and `info`. Themes and tables name topics by their ids."""
        rows = [{"_id": record.id, "_source": record.fields} for record in self.records] if hits else []
        return {
            "hits": {"total": {"value": len(self.records), "relation": "eq"}, "hits": rows},
            "clusters": _listed(self),
            "themes": [
                {"label": label, "count": size, "share": share, "clusters": [place + 1 for place in topics]}
                for label, topics, size, share in self.themes
            ],
            "counts": self.counts,
            "ungrouped": [self.records[row].id for row in np.flatnonzero(self.first == UNGROUPED).tolist()],
            "proposed": _listed(self.proposed) if self.proposed else [],
            "segments": [self.by(column).to_json() for column in by],
            "notes": self.notes,
            "info": {**self.info, "max-hits": ""},
        }

    def to_toml(self) -> str:
        return write_topics(self.saved, self.proposed.saved.definitions if self.proposed else ())

    def save(self, path: str | Path) -> None:
        """Write the topics file. Proposed topics stand in it, switched off."""
        write_bytes(path, self.to_toml().encode())

    def write(self, path: str | Path, by: Sequence[str] = (), language: str | None = None) -> None:
        """Write `rows` as CSV or TSV, or as .xlsx with more sheets for the topics and each table."""
        if Path(path).suffix.lower() == ".xlsx":
            from cluster_label.topics.workbook import workbook

            write_bytes(path, workbook(self, by, language))
        else:
            write_csv(path, *self.rows())

    def write_report(
        self, path: str | Path, by: Sequence[str] = (), language: str | None = None, source: str = ""
    ) -> None:
        """Write one self-contained page, in "ja" or "en", or else in the answers' language."""
        from cluster_label.topics.report import report

        write_bytes(path, report(self, by, language, source).encode(errors="replace"))


def _listed(topics: Topics) -> list[dict[str, Any]]:
    return [topic.to_json(id) for id, topic in enumerate(topics.clusters, 1)]
