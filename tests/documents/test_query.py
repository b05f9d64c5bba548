import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cluster_label.documents.query import Group, Term, parse_query
from cluster_label.errors import InputError


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        ("ダム　建設", [Term("ダム"), Term("建設")]),
        ('"bank of england" -rate', [Term("bank of england", quoted=True), Term("rate", excluded=True)]),
        ("ダム　－”黒部 川”", [Term("ダム"), Term("黒部 川", quoted=True, excluded=True)]),
        ('wi-fi "never closed', [Term("wi-fi"), Term("never closed", quoted=True)]),
        (
            "ダム OR 堰 AND 川 NOT 予算",
            [Term("ダム"), Term("堰", alternative=True), Term("川"), Term("予算", excluded=True)],
        ),
        ("ダム ー予算 or", [Term("ダム"), Term("予算", excluded=True), Term("or")]),
        ("白書 －防災編－ ーサーバー", [Term("白書"), Term("防災編－"), Term("サーバー", excluded=True)]),
        ('  "" ', []),
    ],
)
def test_parsing(query, terms):
    assert parse_query(query) == terms


@pytest.mark.parametrize("query", ["あ" * 1001, "a " * 51, f"({'a ' * 51})", "( " * 6])
def test_a_query_past_the_limits_is_refused(query):
    with pytest.raises(InputError, match="must be from"):
        parse_query(query)


WORD = st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=8).map("x{}".format)
TERM = st.builds(Term, WORD, st.booleans(), st.booleans())


@settings(derandomize=True, deadline=None)
@given(st.lists(TERM, max_size=8))
def test_written_terms_are_read_back(terms):
    written = ("-" * term.excluded + (f'"{term.text}"' if term.quoted else term.text) for term in terms)
    assert parse_query(" ".join(written)) == terms


@pytest.mark.parametrize(
    ("query", "items"),
    [
        (
            "防災 -(地域 OR 観光)",
            [Term("防災"), Group((Term("地域"), Term("観光", alternative=True)), excluded=True)],
        ),
        (
            "（防災　地域）OR（観光）",
            [Group((Term("防災"), Term("地域"))), Group((Term("観光"),), alternative=True)],
        ),
        ("(a)OR(b)", [Group((Term("a"),)), Group((Term("b"),), alternative=True)]),
        ("a NOT(b c)", [Term("a"), Group((Term("b"), Term("c")), excluded=True)]),
        ("防災(地域 観光", [Term("防災"), Group((Term("地域"), Term("観光")))]),
        ("1) ダム ()", [Term("1"), Term("ダム")]),
        ("(株)山田 -第3条(定義)", [Term("(株)山田"), Term("第3条(定義)", excluded=True)]),
        ("「黒部 ダム」の建設", [Term("黒部 ダム", quoted=True), Term("の建設")]),
        ('-｢a (b｣ "「c」"', [Term("a (b", quoted=True, excluded=True), Term("「c」", quoted=True)]),
    ],
)
def test_brackets_group_and_corner_brackets_quote(query, items):
    assert parse_query(query) == items
