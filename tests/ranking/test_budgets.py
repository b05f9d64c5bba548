import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cluster_label.ranking.budgets import parse_budget, parse_number

# Model-labelled readings of the kinds of spelling that listings use.
SPELLINGS = {
    "3000": 3000,
    "3,000円": 3000,
    "３５００円": 3500,
    "￥5000": 5000,
    "¥1,200": 1200,
    "1万円": 10000,
    "1.5万円": 15000,
    "1万5000円": 15000,
    "3千円": 3000,
    "5000円前後": 5000,
    "平均予算1,000円": 1000,
    "3001～4000円": 3500,
    "3001〜4000円": 3500,
    "3000~3999円": 3500,
    "￥1,000～￥1,999": 1500,
    "8,000円-9,000円": 8500,
    "～￥999": 999,
    "30001円～": 30001,
    "ディナー3,000円から": 3000,
    "ランチ1000円": 1000,
    "ランチ780円、ディナー2500円": 2500,
    "昼1000円～2000円/夜　1500～3000円": 2250,
    "夜1000円、昼850円": 1000,
    "3,500円（通常平均） 4,000円（宴会平均） 980円（ランチ平均）": 3500,
    "（宴会）2500円/（通常）1950円": 1950,
    "3000円※24時以降は深夜料金10％": 3000,
    "2300円 2時間飲み放題1800円": 2300,
    "-": None,
    "不明": None,
    "応相談": None,
    "1億2000万円": 120_000_000,
    "3〜4,000円": 3500,
    "2名で8000円": 4000,
    "3k": 3000,
    "1～2万円": 15000,
    "8000～1万円": 9000,
    "一万五千円": 15000,
    "千円": 1000,
    "お一人様3,000円": 3000,
    "2～4名 5000円": 5000,
    "11:00～14:00 900円": 900,
    "980円(ランチ) 3500円(ディナー)": 3500,
    "ランチ：1000円 ディナー：3000円": 3000,
    "予算3000円(ランチ1000円)": 3000,
    "宴会4000円 ランチ900円": 900,
    "3000円（税込）": 3000,
    "1,000,000円": 1000000,
    "\\3,000～\\4,000": 3500,
    "$20-$30": 25,
    "Lunch $12, dinner $30": 30,
    "22.5": 22.5,
    "$$$": None,
    "0円": None,
    "-1": None,
    "": None,
}
seeded = settings(derandomize=True, deadline=None, database=None)
yen = st.integers(100, 999_999)


@pytest.mark.parametrize(("text", "expected"), SPELLINGS.items())
def test_listing_spellings(text, expected):
    assert parse_budget(text) == (expected and pytest.approx(expected, abs=1))


@pytest.mark.parametrize("value", [None, 0, -5, math.nan, math.inf, True, [], {}, 10**400])
def test_what_is_no_price_is_unknown(value):
    assert parse_budget(value) is None


@pytest.mark.parametrize("text", ["#DIV/0!", "#N/A", "#VALUE!", "Err:502", "エラー:502"])
def test_a_spreadsheets_error_is_unknown(text):
    assert (parse_number(text), parse_budget(text)) == (None, None)


@seeded
@given(yen, yen, st.sampled_from("~～〜-"), st.sampled_from(["{}", "{:,}円", "￥{:,}"]))
def test_a_range_is_its_midpoint(low, high, dash, form):
    assert parse_budget(form.format(low) + dash + form.format(high)) == (low + high) / 2


@seeded
@given(yen, yen, st.sampled_from(["ランチ{0}円 夜{1}円", "ディナー{1}円/昼{0}円", "{0}円(宴会) {1}円(通常)"]))
def test_the_ordinary_price_wins(other, ordinary, form):
    assert parse_budget(form.format(other, ordinary)) == ordinary


@seeded
@given(st.text() | st.text("0123456789万千百円,.~()¥ 夜昼※:一〇", max_size=400))
def test_any_text_is_a_positive_number_or_unknown(text):
    budget = parse_budget(text)
    assert budget is None or 0 < budget < math.inf
