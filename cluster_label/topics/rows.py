"""A file's rows again, each with its label."""

from collections.abc import Sequence
from pathlib import Path

from cluster_label.facets.results import Facets
from cluster_label.files import Record, write_csv
from cluster_label.files.table import unused_name


def write_labelled_rows(path: str | Path, records: Sequence[Record], facets: Facets) -> None:
    """Write the rows as they stood, as CSV for Excel, with a column for the label (empty for no cluster)."""
    labels = {place: cluster.label for cluster in facets.clusters for place in cluster.positions}
    columns = list(dict.fromkeys(name for record in records for name in record.columns))
    rows = ([*map(record.columns.get, columns), labels.get(place)] for place, record in enumerate(records))
    write_csv(path, [*columns, unused_name("label", columns)], rows)
