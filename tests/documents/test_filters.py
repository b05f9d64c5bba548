from datetime import date

import pytest

from cluster_label.documents.filters import Range, as_range, date_bounds, number_bounds, split_filter
from cluster_label.errors import InputError


def test_a_filter_splits_at_its_first_equals_sign():
    assert split_filter("url＝a=b") == ("url", "a=b")
    with pytest.raises(InputError, match="FIELD=VALUE"):
        split_filter("price")


@pytest.mark.parametrize(
    ("text", "bounds"),
    [
        ("1,200..１５００", {"gte": 1200, "lte": 1500}),
        ("-1.5..", {"gte": -1.5}),
        ("..0", {"lte": 0}),
        ("1..<2", {"gte": 1, "lt": 2}),
    ],
)
def test_ranges_of_numbers(text, bounds):
    assert number_bounds("price", as_range(text)) == bounds


@pytest.mark.parametrize(
    ("wanted", "bounds"),
    [
        ("2023..2024", {"gte": "2023-01-01", "lt": "2025-01-01"}),
        ("..2024/2", {"lt": "2024-03-01"}),
        ("令和6年9月5日..<2024-10", {"gte": "2024-09-05", "lt": "2024-10-01"}),
        (Range(date(2024, 2, 29), 2024), {"gte": "2024-02-29", "lt": "2025-01-01"}),
    ],
)
def test_a_date_stands_for_its_whole_period(wanted, bounds):
    assert date_bounds("day", as_range(wanted)) == bounds


@pytest.mark.parametrize(
    ("read", "text", "cause"),
    [
        (number_bounds, "cheap..", "'cheap' is not one"),
        (number_bounds, "5..1", "ends before"),
        (date_bounds, "..2024-13", "'2024-13' is not one"),
        (date_bounds, "2025..2024", "ends before"),
    ],
)
def test_a_bad_range_names_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read("field", as_range(text))
