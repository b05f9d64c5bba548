"""The query syntax: words (all must match), "phrases", -exclusions, OR, and brackets.

`ダム OR 堰 -(予算 「補正 案」)` is read as

    [Term("ダム"), Term("堰", alternative=True),
     Group((Term("予算"), Term("補正 案", quoted=True)), excluded=True)]
"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from cluster_label.errors import check_range
from cluster_label.text.analyzer import Analyzer

Query = dict[str, Any]
Finder = Callable[[str], Query]
MAX_QUERY_LENGTH = 1_000
MAX_TERMS = 50
SENTENCE_PARTS = 3
MAX_DEPTH = 5  # of brackets. The engines limit how deep a query may be.

# A Japanese keyboard gives full-width signs, and ー for minus. What is never closed runs to the end.
_QUOTE, _OPEN, _CLOSE = '"“”＂', "(（", ")）"
_LETTER = rf"[^\s{_QUOTE}「｢」｣{_OPEN}{_CLOSE}]"
_OPERATOR_ENDS = rf"(?:\s+|(?=[{_OPEN}{_QUOTE}「｢]))"
# Brackets that touch a word and hold no space belong to it: (株)山田, 第3条(定義).
_ASIDE = rf"[{_OPEN}]{_LETTER}+[{_CLOSE}](?!(?:OR|ＯＲ|AND){_OPERATOR_ENDS})"
_TOKEN = re.compile(
    rf"""(?P<close>[{_CLOSE}])
    | (?:(?<=[\s{_CLOSE}」｣])(?:(?P<either>OR|ＯＲ)|AND){_OPERATOR_ENDS})?
      (?P<minus>[-－−‐–ー]|NOT{_OPERATOR_ENDS})?
      (?: [{_QUOTE}](?P<quoted>[^{_QUOTE}]*)[{_QUOTE}]?
        | [「｢](?P<cornered>[^」｣]*)[」｣]?
        | (?P<word>(?:{_ASIDE})?{_LETTER}(?:{_LETTER}|{_ASIDE})*)
        | (?P<open>[{_OPEN}]) )""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Term:
    text: str
    quoted: bool = False
    excluded: bool = False
    alternative: bool = False  # to the item before it


@dataclass(frozen=True)
class Group:
    items: tuple["Term | Group", ...]
    excluded: bool = False
    alternative: bool = False


Item = Term | Group


def parse_query(query: str) -> list[Item]:
    check_range("The number of characters in a query", len(query), 0, MAX_QUERY_LENGTH)
    items = list(_read(_TOKEN.finditer(query.encode(errors="replace").decode()), depth=0))
    check_range("The number of words and phrases in a query", sum(map(_size, items)), 0, MAX_TERMS)
    return items


def _read(tokens: Iterator[re.Match[str]], depth: int) -> Iterator[Item]:
    """Up to the bracket that closes this depth. One that closes nothing, as in `1) foo`, is skipped."""
    check_range("The depth of brackets in a query", depth, 0, MAX_DEPTH)
    for token in tokens:
        excluded, alternative = _excludes(token), bool(token["either"])
        if token["close"]:
            if depth:
                return
        elif token["open"]:
            if inner := tuple(_read(tokens, depth + 1)):
                yield Group(inner, excluded, alternative)
        elif text := (token["word"] or token["quoted"] or token["cornered"] or "").strip():
            yield Term(text, not token["word"], excluded, alternative)


def _excludes(token: re.Match[str]) -> bool:
    """A dash at both ends sets off a subtitle: 白書 －防災編－. Many words end in ー."""
    minus = token["minus"]
    return bool(minus) and (minus == "ー" or not (token["word"] or "").endswith(minus))


def _size(item: Item) -> int:
    return sum(map(_size, item.items)) if isinstance(item, Group) else 1


def sought_terms(items: Sequence[Item], analyzer: Analyzer) -> list[Term]:
    """The words and phrases that make a document match, in the order of the query."""
    return [
        term
        for item in _required(items, analyzer)
        for term in (sought_terms(item.items, analyzer) if isinstance(item, Group) else [item])
    ]


def sought_phrases(items: Sequence[Item], analyzer: Analyzer) -> list[str]:
    """What the hits are known to hold, which is therefore no use as a label."""
    texts = [term.text for term in sought_terms(items, analyzer)]
    return list(
        dict.fromkeys([*texts, *(part for text in texts for part in analyzer.between_particles(text))])
    )


def is_sentence(items: Sequence[Item], analyzer: Analyzer) -> bool:
    """Whether grammar joins several words: 黒部ダムの建設 and `dam repair cost` are keywords still."""
    plain = [item.text for item in items if isinstance(item, Term) and not (item.quoted or item.excluded)]
    in_japanese = _has_japanese(items)
    words = [text for text in plain if not analyzer.is_stopword(text, in_japanese=in_japanese)]
    parts = [part for text in words for part in analyzer.between_particles(text)]
    return len(parts) >= SENTENCE_PARTS and (len(parts) > len(words) or len(plain) > len(words))


def to_clauses(items: Sequence[Item], analyzer: Analyzer, phrase: Finder) -> dict[str, list[Query]]:
    """The `must` and `must_not` of a bool query. `phrase` gives the query for one phrase."""

    def ways_to_match(item: Item) -> Iterator[Query]:
        yield _exactly(item, analyzer, phrase)
        # Japanese has no spaces, so 京都の寺 without quotes also means 京都 AND 寺.
        if isinstance(item, Term) and not item.quoted:
            parts = analyzer.between_particles(item.text)
            if parts not in ([], [item.text]):
                yield {"bool": {"must": [phrase(part) for part in parts]}}

    return {
        "must": [
            _any_of([way for item in choice for way in ways_to_match(item)])
            for choice in _choices(items, analyzer)
        ],
        "must_not": [_exactly(item, analyzer, phrase) for item in items if item.excluded],
    }


def relaxed(items: Sequence[Item], analyzer: Analyzer, phrase: Finder, any_word: Finder) -> Query:
    """Keeps the quoted phrases and the exclusions. Of all else, one word is enough."""

    def loosely(item: Item) -> Query:
        if isinstance(item, Group):
            return relaxed(item.items, analyzer, phrase, any_word)
        return phrase(item.text) if item.quoted else any_word(item.text)

    clauses: dict[str, list[Query]] = {"must": [], "should": []}
    for choice in _choices(items, analyzer):
        clauses["must" if any(map(_is_firm, choice)) else "should"].append(_any_of([*map(loosely, choice)]))
    excluded = [_exactly(item, analyzer, phrase) for item in items if item.excluded]
    return {"bool": {**clauses, "must_not": excluded}}


def _is_firm(item: Item) -> bool:
    return item.excluded or (any(map(_is_firm, item.items)) if isinstance(item, Group) else item.quoted)


def _exactly(item: Item, analyzer: Analyzer, phrase: Finder) -> Query:
    if isinstance(item, Group):
        return {"bool": to_clauses(item.items, analyzer, phrase)}
    return phrase(item.text)


def _any_of(queries: list[Query]) -> Query:
    return queries[0] if len(queries) == 1 else {"bool": {"should": queries}}


def _choices(items: Sequence[Item], analyzer: Analyzer) -> list[list[Item]]:
    """`a OR b c` gives [[a, b], [c]]: a match has one item of each choice."""
    choices: list[list[Item]] = []
    for item in _required(items, analyzer):
        if not (item.alternative and choices):
            choices.append([])
        choices[-1].append(item)
    return choices


def _required(items: Sequence[Item], analyzer: Analyzer) -> list[Item]:
    """Stop words count only in quotes, or when there is nothing else."""
    in_japanese = _has_japanese(items)

    def counts(item: Item) -> bool:
        if isinstance(item, Group):
            return any(inner.excluded or counts(inner) for inner in item.items)
        return item.quoted or not analyzer.is_stopword(item.text, in_japanese=in_japanese)

    required = [item for item in items if not item.excluded]
    return list(filter(counts, required)) or required


def _has_japanese(items: Sequence[Item]) -> bool:
    return any(
        _has_japanese(item.items) if isinstance(item, Group) else any("ぁ" <= c <= "鿿" for c in item.text)
        for item in items
    )
