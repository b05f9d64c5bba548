"""The query syntax: words (all must match), "phrases" and -exclusions."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cluster_label.facets.options import MAX_QUERY_LENGTH, MAX_TERMS, check_range
from cluster_label.text import Analyzer, unquoted_query

Query = dict[str, Any]

# A Japanese keyboard gives full-width signs. A quote that is never closed runs to the end.
_TERM = re.compile(r'(?P<minus>[-－−]?)(?:["“”＂](?P<phrase>[^"“”＂]*)["“”＂]?|(?P<word>[^\s"“”＂]+))')


@dataclass(frozen=True)
class Term:
    text: str
    quoted: bool = False
    excluded: bool = False


def parse_query(query: str) -> list[Term]:
    check_range("characters in a query", len(query), 0, MAX_QUERY_LENGTH)
    terms = [
        Term(text, match["phrase"] is not None, bool(match["minus"]))
        for match in _TERM.finditer(query.encode(errors="replace").decode())
        if (text := (match["word"] or match["phrase"]).strip())
    ]
    check_range("words and phrases in a query", len(terms), 0, MAX_TERMS)
    return terms


def sought_phrases(terms: list[Term], analyzer: Analyzer) -> list[str]:
    """What the hits are known to hold, which is therefore no use as a label."""
    texts = [term.text for term in terms if not term.excluded]
    return list(
        dict.fromkeys([*texts, *(part for text in texts for part in analyzer.between_particles(text))])
    )


def to_clauses(
    terms: list[Term], analyzer: Analyzer, phrase: Callable[[str], Query]
) -> dict[str, list[Query]]:
    """The `must` and `must_not` of a bool query. `phrase` gives the query for one phrase."""

    def find(term: Term) -> Query:
        return (
            phrase(term.text) if term.quoted or term.excluded else unquoted_query(analyzer, term.text, phrase)
        )

    def is_noise(term: Term) -> bool:
        return not term.quoted and analyzer.is_stopword(term.text)

    required = [term for term in terms if not term.excluded]
    return {
        "must": [find(term) for term in [term for term in required if not is_noise(term)] or required],
        "must_not": [find(term) for term in terms if term.excluded],
    }
