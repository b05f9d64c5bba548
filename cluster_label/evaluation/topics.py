"""How well a file's topics agree with classes that people gave its rows."""

import time
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

from cluster_label.errors import InputError
from cluster_label.evaluation.report import Report, Table
from cluster_label.facets.options import DEFAULTS, FacetOptions
from cluster_label.files import ReadOptions, Record, Source, read_documents
from cluster_label.files.options import DEFAULTS as READ_DEFAULTS
from cluster_label.topics import Topics, apply_topics, find_topics
from cluster_label.topics.embeddings import Model
from cluster_label.topics.segments import find_column


def evaluate_topics(
    source: Source,
    gold: str,
    *,
    min_class: int = 1,
    options: FacetOptions = DEFAULTS,
    model: Model | None = None,
    read: ReadOptions = READ_DEFAULTS,
    progress: Callable[[float], None] = lambda share: None,
) -> Report:
    """AMI and ARI of the topics and the themes, with the rows in no topic as one cluster.

    Only rows whose class, in the column `gold`, has `min_class` rows or more are clustered. The
    "saved topics" are found on every second row and applied to the others, which alone are scored.
    """
    records, classes = labelled_rows(source, gold, min_class, read)
    started = time.process_time()
    topics = find_topics(records, options=options, model=model, progress=lambda share: progress(share / 2))
    seconds = time.process_time() - started
    half = find_topics(records[::2], options=options, progress=lambda share: progress(0.5 + share / 2))
    applied = apply_topics(records[1::2], half, propose=False)
    themes = [topics.clusters[topic].theme if topic >= 0 else "" for topic in topics.first]
    frame = pd.DataFrame(
        [
            {**_scores("topics", classes, topics, np.maximum(topics.first, -1)), "seconds": seconds},
            _scores("themes", classes, topics, themes) | {"clusters": len(topics.themes)},
            _scores("saved topics", classes[1::2], applied, np.maximum(applied.first, -1)),
        ]
    )
    commonest = [
        Counter(classes[row] for row in topic.positions).most_common(1)[0] for topic in topics.clusters
    ]
    scores = pd.DataFrame(
        [
            (topic.label, len(topic.positions), topic.concordance, name, rows / len(topic.positions))
            for topic, (name, rows) in zip(topics.clusters, commonest, strict=True)
        ],
        columns=["label", "rows", "concordance", "commonest_class", "purity"],
    )

    def draw(figure: Any) -> None:
        frame.plot.bar(x="level", y=["ami", "ari"], rot=0, ax=figure.subplots())

    title = f"{len(records):,} rows of {len(set(classes)):,} classes. Seconds are processor time."
    return Report({"agreement": Table(title, frame)}, scores, draw)


def labelled_rows(
    source: Source, gold: str, min_class: int = 1, read: ReadOptions = READ_DEFAULTS
) -> tuple[list[Record], list[str]]:
    """The rows of classes that are large enough, and each one's class. Of a list, the first counts."""
    records = list(read_documents(source, read))
    column = find_column(records, gold)
    cells = (record.columns.get(column) for record in records)
    firsts = (next(iter(cell), None) if isinstance(cell, list) else cell for cell in cells)
    classes = ["" if cell is None else str(cell).strip() for cell in firsts]
    sizes = Counter(filter(None, classes))
    kept = [row for row, name in enumerate(classes) if name and sizes[name] >= min_class]
    if len({classes[row] for row in kept}) < 2:
        raise InputError(f'The column "{column}" needs two classes with at least {min_class:,} rows each.')
    if any(
        all(records[row].fields[role].strip() == classes[row] for row in kept) for role in ("title", "body")
    ):
        raise InputError(f'"{column}" would be clustered too. Name the text with the option `columns`.')
    return [records[row] for row in kept], [classes[row] for row in kept]


def _scores(level: str, classes: list[str], topics: Topics, clusters: Any) -> dict[str, Any]:
    grouped = topics.counts["grouped"]
    found_again = sum(topic.concordance * len(topic.positions) for topic in topics.clusters)
    return {
        "level": level,
        "ami": adjusted_mutual_info_score(classes, clusters),
        "ari": adjusted_rand_score(classes, clusters),
        "clusters": len(topics.clusters),
        "ungrouped": 1 - grouped / len(classes),
        "concordance": found_again / grouped if grouped and level != "themes" else np.nan,
    }
