"""A restaurant as the features see it."""

import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import orjson

from cluster_label.files import Record
from cluster_label.ranking.budgets import parse_budget
from cluster_label.text import Analyzer, analyse_in_parallel

TEXT_FIELDS = ("name", "genre", "description")
_BATCH_SIZE = 500


@dataclass(frozen=True, slots=True)
class Place:
    id: str
    area: str
    words: Sequence[str] = ()  # repeats included; each word in the spelling that is commonest in the index
    categories: Sequence[str] = ()
    budget: float | None = None
    search_terms: bytes = b"{}"  # `Analyzer.index_terms` as JSON, which takes far less memory


def analyse_places(records: Sequence[Record]) -> list[Place]:
    """A place for each record, in order, analysed on all cores."""
    batches = (
        [(_texts(record), record.fields.get("categories", ())) for record in records[at : at + _BATCH_SIZE]]
        for at in range(0, len(records), _BATCH_SIZE)
    )
    analysed: list[tuple[list[str], bytes]] = []
    spellings: Counter[tuple[str, str]] = Counter()
    for batch, batch_spellings in analyse_in_parallel(_analyse_batch, batches):
        analysed += [(list(map(sys.intern, keys)), search_terms) for keys, search_terms in batch]
        spellings.update(batch_spellings)
    commonest = dict(sorted(spellings, key=lambda word: (spellings[word], word)))

    # Many listings have a genre column and no other categories.
    genre_is_category = not any(record.fields.get("categories") for record in records)
    places = []
    for record, (keys, search_terms) in zip(records, analysed, strict=True):
        fields = record.fields
        genres = [fields["genre"]] if genre_is_category and fields.get("genre") else ()
        words, categories = tuple(map(commonest.__getitem__, keys)), fields.get("categories") or genres
        budget = parse_budget(fields.get("budget"))
        places.append(Place(record.id, fields["area"], words, categories, budget, search_terms))
    return places


def _texts(record: Record) -> list[str]:
    return [record.fields[name] for name in TEXT_FIELDS if record.fields.get(name)]


@cache
def shared_analyzer() -> Analyzer:
    return Analyzer()


def _analyse_batch(
    batch: list[tuple[list[str], Sequence[str]]],
) -> tuple[list[tuple[list[str], bytes]], Counter[tuple[str, str]]]:
    analyzer = shared_analyzer()
    runs = analyzer.split([*texts, *categories] for texts, categories in batch)
    analysed = []
    spellings: Counter[tuple[str, str]] = Counter()
    for (texts, _), document, terms in zip(batch, runs.documents, analyzer.index_terms(runs), strict=True):
        words = [word for text in document[: len(texts)] for word in analyzer.content_words(text)]
        spellings.update(words)
        analysed.append(([key for key, _ in words], orjson.dumps(terms)))
    return analysed, spellings
