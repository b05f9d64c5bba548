"""Suggestions for a search box: one request for a few documents, and one that counts what they suggest."""

import re
from dataclasses import dataclass

from cluster_label.documents.copies import from_binary
from cluster_label.documents.query import Query, parse_query, to_clauses
from cluster_label.documents.stored import TIE_BREAK_FIELD
from cluster_label.documents.suggestions import INITIALS_FIELD, Prefix
from cluster_label.facets.corpus.own import OwnIndex
from cluster_label.facets.counts import count_each

MAX_SUGGESTIONS = 50
SAMPLED_FOR_EACH = 2  # documents fetched for each suggestion wanted
FEWEST_SAMPLED = 20
SAMPLED_FROM = 2_000  # matches on each shard
SPARE = 4  # candidates counted beyond those wanted

_MINUS = "-－−‐–ー"
# All but the last word stays as it was typed, and so does a sign before that word.
_LAST_WORD = re.compile(r"""[^\s"“”＂「｢」｣(（)）\-－−‐–ー][^\s"“”＂「｢」｣(（)）]*\Z""")


@dataclass(frozen=True)
class Suggestion:
    text: str
    """The whole query, with its last word completed."""
    count: int
    """How many documents it finds."""


def suggestions_for(index: OwnIndex, typed: str, size: int) -> list[Suggestion]:
    def matches(query: str) -> Query:
        if _is_one_term(query):  # the same as below, in a third of the time
            return index.typed(query)
        return {"bool": to_clauses(parse_query(query), index.analyzer, index.typed)}

    if not (last := _LAST_WORD.search(typed)):
        index.check_generation([])
        return []
    before, prefix = typed[: last.start()], Prefix(index.analyzer, last[0])
    wanted = [prefix.query(), matches(before.rstrip(_MINUS))]
    sample = index.hits.as_copies(
        {
            "query": {"bool": {"filter": wanted, "should": prefix.preference()}},
            "size": max(FEWEST_SAMPLED, size * SAMPLED_FOR_EACH),
            "sort": ["_score", TIE_BREAK_FIELD],  # which is a hash, so the sample is fair and stays the same
            "terminate_after": SAMPLED_FROM,
            "track_total_hits": False,
            "docvalue_fields": [INITIALS_FIELD] * index.hits.has_copies,
        },
        {},
    )
    if not (hits := sample.response["hits"]["hits"]):
        return []
    initials = [from_binary(hit.get("fields", {}).get(INITIALS_FIELD, [""])[0]) for hit in hits]
    phrases = prefix.completions(
        [f"{title}\n{body}" for title, body in sample.texts], sample.mentions, initials
    )
    if not (queries := [before + phrase for phrase in phrases[: size + SPARE]]):
        return []
    counts = count_each(index, list(map(matches, queries)))
    found = [Suggestion(query, count) for query, count in zip(queries, counts, strict=True) if count]
    whole = [short for short in found if not any(_is_piece_of(short, long) for long in found)]
    return sorted(whole, key=lambda suggestion: -suggestion.count)[:size]


def _is_one_term(query: str) -> bool:
    """Without hiragana or Latin letters, it has neither particles nor operators."""
    return query[:1] not in _MINUS and all("ァ" <= letter <= "鿿" and letter.isalpha() for letter in query)


def _is_piece_of(short: Suggestion, long: Suggestion) -> bool:
    """天文 is no use beside 天文台 if both find the same documents."""
    return short != long and long.text.startswith(short.text) and short.count == long.count
