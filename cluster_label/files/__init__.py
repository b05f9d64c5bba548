"""Users' files to records, and results to CSV. docs/files.md has the formats, roles and limits."""

from cluster_label.files.options import ReadOptions, Record, Source, TableRow
from cluster_label.files.reader import read_documents, read_restaurants, read_table
from cluster_label.files.writing import write_csv

__all__ = [
    "ReadOptions",
    "Record",
    "Source",
    "TableRow",
    "read_documents",
    "read_restaurants",
    "read_table",
    "write_csv",
]
