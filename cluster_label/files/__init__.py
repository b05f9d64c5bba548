"""Users' files to records, and results to CSV. docs/files.md has the formats, roles and limits."""

from cluster_label.files.column_types import ColumnType
from cluster_label.files.former_ids import with_former_ids
from cluster_label.files.options import ReadOptions, Record, Source, TableRow, Upload
from cluster_label.files.overview import Column, read_columns
from cluster_label.files.reader import read_documents, read_items, read_restaurants, read_table
from cluster_label.files.spelt_dates import as_date, date_span
from cluster_label.files.spelt_numbers import as_boolean, as_number
from cluster_label.files.values import is_unknown
from cluster_label.files.values import labels as as_list
from cluster_label.files.writing import replacing, write_bytes, write_csv

__all__ = [
    "Column",
    "ColumnType",
    "ReadOptions",
    "Record",
    "Source",
    "TableRow",
    "Upload",
    "as_boolean",
    "as_date",
    "as_list",
    "as_number",
    "date_span",
    "is_unknown",
    "read_columns",
    "read_documents",
    "read_items",
    "read_restaurants",
    "read_table",
    "replacing",
    "with_former_ids",
    "write_bytes",
    "write_csv",
]
