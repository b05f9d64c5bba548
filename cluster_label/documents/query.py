"""The query syntax: words (all must match), "phrases", -exclusions, and OR."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from cluster_label.errors import check_range
from cluster_label.text.analyzer import Analyzer

Query = dict[str, Any]
MAX_QUERY_LENGTH = 1_000
MAX_TERMS = 50

# A Japanese keyboard gives full-width signs, and ー for minus. A quote that is never closed runs to the end.
_TERM = re.compile(
    r"(?:(?<=\s)(?:(?P<either>OR|ＯＲ)|AND)\s+)?"
    r"(?P<minus>[-－−‐–ー]|NOT\s+)?"
    r'(?:["“”＂](?P<phrase>[^"“”＂]*)["“”＂]?|(?P<word>[^\s"“”＂]+))'
)


@dataclass(frozen=True)
class Term:
    text: str
    quoted: bool = False
    excluded: bool = False
    alternative: bool = False  # to the term before it


def parse_query(query: str) -> list[Term]:
    check_range("The number of characters in a query", len(query), 0, MAX_QUERY_LENGTH)
    terms = [
        Term(text, match["phrase"] is not None, bool(match["minus"]), bool(match["either"]))
        for match in _TERM.finditer(query.encode(errors="replace").decode())
        if (text := (match["word"] or match["phrase"]).strip())
    ]
    check_range("The number of words and phrases in a query", len(terms), 0, MAX_TERMS)
    return terms


def sought_phrases(terms: list[Term], analyzer: Analyzer) -> list[str]:
    """What the hits are known to hold, which is therefore no use as a label."""
    texts = [term.text for term in _required(terms, analyzer)]
    return list(
        dict.fromkeys([*texts, *(part for text in texts for part in analyzer.between_particles(text))])
    )


def to_clauses(
    terms: list[Term], analyzer: Analyzer, phrase: Callable[[str], Query]
) -> dict[str, list[Query]]:
    """The `must` and `must_not` of a bool query. `phrase` gives the query for one phrase."""
    groups: list[list[Query]] = []
    for term in _required(terms, analyzer):
        if not (term.alternative and groups):
            groups.append([])
        groups[-1].append(phrase(term.text))
        # Japanese has no spaces, so 京都の寺 without quotes also means 京都 AND 寺.
        if not term.quoted and (parts := analyzer.between_particles(term.text)) not in ([], [term.text]):
            groups[-1].append({"bool": {"must": [phrase(part) for part in parts]}})
    return {
        "must": [group[0] if len(group) == 1 else {"bool": {"should": group}} for group in groups],
        "must_not": [phrase(term.text) for term in terms if term.excluded],
    }


def _required(terms: list[Term], analyzer: Analyzer) -> list[Term]:
    """Stop words count only in quotes, or when there is nothing else."""
    required = [term for term in terms if not term.excluded]
    return [term for term in required if term.quoted or not analyzer.is_stopword(term.text)] or required
