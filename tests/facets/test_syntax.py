import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cluster_label.errors import InputError
from cluster_label.facets.syntax import Term, parse_query


@pytest.mark.parametrize(
    ("query", "terms"),
    [
        ("ダム　建設", [Term("ダム"), Term("建設")]),
        ('"bank of england" -rate', [Term("bank of england", quoted=True), Term("rate", excluded=True)]),
        ("ダム　－”黒部 川”", [Term("ダム"), Term("黒部 川", quoted=True, excluded=True)]),
        ('wi-fi "never closed', [Term("wi-fi"), Term("never closed", quoted=True)]),
        ('  "" ', []),
    ],
)
def test_parsing(query, terms):
    assert parse_query(query) == terms


@pytest.mark.parametrize("query", ["あ" * 1001, "a " * 51])
def test_a_query_past_the_limits_is_refused(query):
    with pytest.raises(InputError, match="must be from"):
        parse_query(query)


WORD = st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=8)
TERM = st.builds(Term, WORD, st.booleans(), st.booleans())


@settings(derandomize=True, deadline=None)
@given(st.lists(TERM, max_size=8))
def test_written_terms_are_read_back(terms):
    written = ("-" * term.excluded + (f'"{term.text}"' if term.quoted else term.text) for term in terms)
    assert parse_query(" ".join(written)) == terms


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text(st.characters() | st.sampled_from('"- ダムの{}*\\\0\ud800'), max_size=30))
def test_any_query_is_a_search_that_the_engine_takes(sample, query):
    facets = sample.search(query, hits=5)
    assert len(facets.hits) == min(facets.total, 5)
