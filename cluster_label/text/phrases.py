"""The query that finds a phrase in analysed text. A label, a click on it and a user's words all use it."""

import marshal
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import accumulate
from typing import Any

from cluster_label.text import words
from cluster_label.text.analyzer import Analyzer
from cluster_label.text.runs import RUN
from cluster_label.text.spans import MAX_SPAN, SPACING
from cluster_label.text.spelling import KANJI

WORDS_FIELD, SPANS_FIELD = "cluster_label.words", "cluster_label.spans"
# One character beside a dot may be an affix in the document, as 科 is in タラ科・チゴダラ.
_SPLIT_BY_CONTEXT = re.compile(r"[ぁ-ゟ.,．，-]|^.・|・.$")
_KE_OF_A_NAME = re.compile(f"(?<=[{KANJI}])[ヶケヵガ](?=[{KANJI}])(?![月所国年条])")  # not that of 三ヶ月
_LATIN = "[A-Za-z0-9.Ａ-Ｚａ-ｚ０-９]+"
_LATIN_ENDS = re.compile(f"^{_LATIN}|{_LATIN}$")
_PLAIN_ENGLISH = re.compile(r"[A-Za-z '-]+")


def phrase_query(analyzer: Analyzer, text: str, raw_fields: Sequence[str]) -> dict[str, Any]:
    """`raw_fields` hold the text itself, indexed by characters and their bigrams."""
    if len(text) > MAX_SPAN:
        return _build(analyzer, text, raw_fields)
    query: dict[str, Any] = marshal.loads(_remembered(analyzer, text, tuple(raw_fields)))
    return query


@lru_cache(maxsize=50_000)
def _remembered(analyzer: Analyzer, text: str, raw_fields: tuple[str, ...]) -> bytes:
    """Different searches try the same labels. Serialised, so that each caller gets a copy of its own."""
    return marshal.dumps(_build(analyzer, text, raw_fields))


def _build(analyzer: Analyzer, text: str, raw_fields: Sequence[str]) -> dict[str, Any]:
    query = _as_spelt(analyzer, text, raw_fields)
    # A document's 茅が崎 is two nouns and a particle to Sudachi, and so is in no span.
    if analyzer.format > 1 and (with_ga := _KE_OF_A_NAME.sub("が", text)) != text:
        return {"bool": {"should": [query, _as_spelt(analyzer, with_ga, raw_fields)]}}
    return query


def _as_spelt(analyzer: Analyzer, text: str, raw_fields: Sequence[str]) -> dict[str, Any]:
    found = analyzer.words(text.strip())
    kinds = "".join([word.kind for word in found])
    key, folded = words.normal_form(found), "".join([word.folded for word in found])
    # A synonym may stand inside a longer word, where it keeps its own key: 自動車 in 自動車税.
    spans = list(dict.fromkeys([key, folded, *analyzer.equivalents(key)]))
    as_span: dict[str, Any] = {"terms": {SPANS_FIELD: spans}} if spans[1:] else {"term": {SPANS_FIELD: key}}
    is_span = RUN.fullmatch(kinds) and set(kinds).isdisjoint(SPACING) and len(folded) <= MAX_SPAN
    if is_span and not _SPLIT_BY_CONTEXT.search(text):
        return as_span

    keys = words.terms_of(found).split()
    as_words = {"match_phrase": {WORDS_FIELD: " ".join(keys)}}
    if keys and _PLAIN_ENGLISH.fullmatch(text):
        return {"bool": {"should": [as_span, as_words]}} if is_span else as_words
    as_characters = _as_characters(text, raw_fields)
    if not keys:
        return as_characters
    # Sudachi may split the phrase differently in context. Its characters find it then.
    ways = [as_span, as_words, *_in_two_halves(text, found, raw_fields)]
    if _may_open_outside_a_span(found):
        return {"bool": {"should": [*ways, as_characters]}}
    # They must not find 京都の寺 in 東京都の寺: the document needs a word that the phrase begins with.
    beginnings = {"terms": {SPANS_FIELD: list(accumulate(folded[:MAX_SPAN]))}}
    begins_a_word = {"bool": {"should": [beginnings, {"term": {WORDS_FIELD: keys[0]}}]}}
    return {"bool": {"should": [*ways, {"bool": {"filter": [begins_a_word, as_characters]}}]}}


def _as_characters(text: str, raw_fields: Sequence[str]) -> dict[str, Any]:
    return {"multi_match": {"query": text, "type": "phrase", "fields": list(raw_fields)}}


def _in_two_halves(text: str, found: Sequence[words.Word], raw_fields: Sequence[str]) -> list[dict[str, Any]]:
    """For a phrase with a Latin word or number at one end and grammar at the other, such as km、車で.

    Its characters miss 125km、車で, which has the token 125km. Its words do too, since で alone is
    another word. So it takes the words km 車 and the characters 車で, which overlap.
    """
    meant = [word for word in found if word.key]
    for inwards in (1, -1):
        *inner, outer = meant[::inwards]
        is_latin = [_LATIN_ENDS.fullmatch(word.folded) is not None for word in inner]
        if outer.kind == words.FUNCTION_WORD and is_latin[:1] == [True] and not all(is_latin):
            as_words = {"match_phrase": {WORDS_FIELD: words.terms_of(inner[::inwards])}}
            return [{"bool": {"filter": [as_words, _as_characters(_LATIN_ENDS.sub("", text), raw_fields)]}}]
    return []


def _may_open_outside_a_span(found: Sequence[words.Word]) -> bool:
    """Whether a document may have the phrase's beginning as grammar or a verb, which no span holds."""
    first = found[0]
    if words.HIRAGANA.search(first.surface):
        return len(found) > 1 or first.kind == words.FUNCTION_WORD
    if len(found) == 1:
        return False
    # Alone, 比する and 湧出し are a noun and する. A document has each as one verb, and so has no such noun.
    if len(first.surface) > 1:
        return "サ変可能" in first.pos and found[1].surface == "し"
    return found[1].kind == words.FUNCTION_WORD and not words.is_particle(found[1])
