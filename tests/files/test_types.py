"""Numbers, dates and truth values as people spell them, and the types of whole columns."""

import datetime

import pytest

from cluster_label.files import ColumnType, as_boolean, as_date, as_number, date_span

NUMBERS = {
    "900": 900, "1,200": 1200, "１，２００": 1200, "¥1,200": 1200, "\\1,200": 1200, "1,200円": 1200,
    "$ 5.50": 5.5, "-$3": -3, "▲30": -30, "−0.5": -0.5, "+7": 7, ".5": 0.5, "0": 0, "12%": 12, "3.0": 3,
    "1 200": 1200, "1.5E+3": 1500, "1.2万": 12_000, "1億2000万円": 120_000_000, "2万5千": 25_000,
    "3千万": 30_000_000, "1万0500": 10_500,
}  # fmt: skip
NOT_NUMBERS = [
    "0600001", "007", "03-1234-5678", "+819012345678", "4111111111111111", "12E3", "1,2", "1.2.3", "1_000",
    "NaN", "inf", "1e+999", "2024/9/5", "1000〜2000", "万", ".", "", True, None, [1],
]  # fmt: skip
SAME_DAY = [
    "2024-09-05", "2024/9/5", "2024.9.5", "２０２４／９／５", "2024年9月5日", "2024年09月05日(木)",
    "令和6年9月5日", "令和６年９月５日 木曜日", "㋿6年9月5日", "R6.9.5", "R06/09/05", "Sep 5, 2024",
    "Thursday, September 5th, 2024", "5 Sept 2024", "5-Sep-24", datetime.date(2024, 9, 5),
]  # fmt: skip
OTHER_DATES = {
    "令和元年5月1日": "2019-05-01",
    "平成31年4月30日": "2019-04-30",
    "S64.1.7": "1989-01-07",
    "25/12/2024": "2024-12-25",
    "12/25/2024": "2024-12-25",
    "2024年7月": "2024-07-01",
    "2024-07": "2024-07-01",
    "2024/9/5 9:03": "2024-09-05T09:03:00",
    "2024年9月5日午後3時5分": "2024-09-05T15:05:00",
    "2024/09/05 12:10:11 AM": "2024-09-05T00:10:11",
    "2024/09/05 3:10:11 午後 GMT+9": "2024-09-05T15:10:11+09:00",
    "2024-09-05T10:00:00.25Z": "2024-09-05T10:00:00.250000+00:00",
}


def test_numbers():
    assert {spelling: as_number(spelling) for spelling in NUMBERS} == NUMBERS
    assert [value for value in NOT_NUMBERS if as_number(value) is not None] == []


def test_dates():
    assert {as_date(spelling) for spelling in SAME_DAY} == {"2024-09-05"}
    assert {spelling: as_date(spelling) for spelling in OTHER_DATES} == OTHER_DATES
    others = ["3/4/2024", "24/9/5", "9月5日", "2024/2/30", "2024", "2024.9", "20240905", "2024/9/5 ごろ", 5]
    assert [value for value in others if as_date(value)] == []


def test_periods():
    assert date_span("令和6年") == date_span(2024) == ("2024-01-01", "2025-01-01")
    assert date_span("2024/12") == ("2024-12-01", "2025-01-01")
    assert date_span("2024/2/29") == ("2024-02-29", "2024-03-01")
    assert date_span("2024/2/29 10:59") == ("2024-02-29T10:59:00", "2024-02-29T11:00:00")


def test_truth_values():
    spellings = ["TRUE", "ｆａｌｓｅ", "はい", False, "1", 1]
    assert [as_boolean(value) for value in spellings] == [True, False, True, False, None, None]


def settled(values, kind=None):
    column = ColumnType(kind)
    for value in values:
        column.see(value)
    return column


@pytest.mark.parametrize(
    ("values", "kind", "typed"),
    [
        (["900", "1,200", "-", "", 5], "long", [900, 1200, None, None, 5]),
        (["1", "2.5"], "double", [1, 2.5]),
        (["1.234", "1.234,5", "2,5"], "double", [1234, 1234.5, 2.5]),
        (["3/4/2024", "25/4/2024"], "date", ["2024-04-03", "2024-04-25"]),
        (["3/4/2024", "4/25/2024"], "date", ["2024-03-04", "2024-04-25"]),
        (["TRUE", "no", "N/A"], "boolean", [True, False, None]),
        (["1000001", "0600001"], "keyword", ["1000001", "0600001"]),
        (["25/4/2024", "4/25/2024"], "keyword", ["25/4/2024", "4/25/2024"]),
        (["", None], None, ["", None]),
    ],
)
def test_a_column_has_the_type_that_all_its_values_have(values, kind, typed):
    column = settled(values)
    assert (column.kind, [column.read(value) for value in values], column.doubt) == (kind, typed, "")


@pytest.mark.parametrize(("values", "kind"), [(["5/5/2024", "3/4/2024"], "date"), (["2", "1,3"], "double")])
def test_what_can_be_read_in_two_ways_is_never_guessed(values, kind):
    assert settled(values).kind == "keyword"
    assert values[1] in settled(values).doubt
    with pytest.raises(ValueError, match=values[1]):
        settled(values, kind).read(values[1])


def test_a_given_type_stays():
    column = settled(["5,000", "時価", "1.5"], "long")
    assert (column.kind, column.read("5,000")) == ("long", 5000)
    for value in ("時価", "1.5"):
        with pytest.raises(ValueError, match=f'"{value}" is not a whole number'):
            column.read(value)


def test_a_column_that_is_named_for_codes_is_text():
    codes, numbers = ["郵便番号", "ＴＥＬ", "postal_code", "shopCode"], ["電話件数", "hotel", "価格"]
    columns = [ColumnType(name=name) for name in codes + numbers]
    assert [column.see("1000001") for column in columns] == [False] * 4 + [True] * 3
    assert [column.kind for column in columns] == ["keyword"] * 4 + ["long"] * 3


def test_round_thousands_after_a_point_are_in_doubt():
    column = settled(["900", "1.200", "15.000"])
    assert (column.kind, column.doubt[:7]) == ("keyword", '"1.200"')
    assert [settled(values).kind for values in (["35.681", "34.702"], ["1.200", "0.500"])] == ["double"] * 2
    with pytest.raises(ValueError, match="thousands"):
        settled(["15.000"], "long").read("15.000")


@pytest.mark.parametrize(
    ("name", "typed"),
    [("受付日", ["2024-09-05", "2024-04-01", None]), ("平日", [20240905, 45383, None])],
)
def test_digits_are_dates_only_under_a_name_that_says_so(name, typed):
    column, values = ColumnType(name=name), ["20240905", "45383", "#DIV/0!"]
    assert all(map(column.see, values))
    assert list(map(column.read, values)) == typed
