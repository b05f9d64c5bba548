"""Indexed documents with gold classes, and the result sets that are clustered."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, NamedTuple

from cluster_label.documents.stored import KIND, TIE_BREAK_FIELD
from cluster_label.engine import Engine, read_manifest
from cluster_label.errors import InputError, check_range
from cluster_label.evaluation.running import Progress, chosen, index_of
from cluster_label.facets import Documents
from cluster_label.facets.corpus.protocol import Target
from cluster_label.facets.corpus.targets import on_target
from cluster_label.facets.options import MAX_HITS
from cluster_label.files import ReadOptions, Source, read_table
from cluster_label.text import fold, words

PARTS = {"all": slice(None), "even": slice(0, None, 2), "odd": slice(1, None, 2)}
MIN_CLASSES = MIN_CLASS_SIZE = 4  # of a result set worth clustering
_SAMPLE = 2_000  # documents whose nouns are the candidate queries
_TRIES_PER_SET = 50
_DEPTH = 10  # times the hits wanted, when only some documents qualify


class Document(NamedTuple):
    id: str
    classes: list[str]
    text: str

    def names_its_class(self) -> bool:
        text = fold(self.text)
        return any(fold(name) in text for name in self.classes)


class ResultSet(NamedTuple):
    query: str
    documents: list[Document]

    @property
    def ids(self) -> list[str]:
        return [document.id for document in self.documents]

    @property
    def request(self) -> dict[str, Any]:
        """The search whose hits are exactly these."""
        return _by_ids(self.ids)


@dataclass(frozen=True)
class Collection:
    target: Target
    gold: str
    """The field with a document's class, or its classes from general to specific. `a.b` reaches into an
    object, and `a.1` into a list."""

    def result_sets(
        self,
        source: Source | None = None,
        *,
        part: str = "all",
        count: int = 40,
        hits: int = 100,
        seed: int = 0,
        self_naming: bool = False,
    ) -> list[ResultSet]:
        """The rows of `source`, which have `query` and perhaps `ids`, or else `count` drawn searches.

        `part` may be "even" or "odd", counting from 0. `self_naming` runs every search anew, among the
        documents that contain the name of one of their classes.
        """
        chosen("part", [part], PARTS)
        check_range("The number of hits", hits, MIN_CLASSES * MIN_CLASS_SIZE, MAX_HITS)
        check_range("The number of result sets", count, 1, 10_000)
        if source is None:
            sets = self._drawn(count, hits, seed, self_naming)[PARTS[part]]
        else:
            sets = [
                self._frozen(row.fields["query"], row.fields["ids"], row.origin)
                if "ids" in row.fields and not self_naming
                else self._searched(row.fields["query"], hits, self_naming)
                for row in list(read_table(source, "query", optional=["ids"]))[PARTS[part]]
            ]
        if not (sets := [found for found in sets if found.documents]):
            raise InputError("No result set has any hits to evaluate. Check the queries and the gold field.")
        return sets

    def _frozen(self, query: str, ids: list[str], origin: str) -> ResultSet:
        check_range(f"The number of ids ({origin})", len(ids), 0, MAX_HITS)
        found = {document.id: document for document in self._fetch(_by_ids(ids))}
        for id in ids:
            if id not in found:
                raise InputError(f"{origin}: the collection has no document {id!r}.")
            if not found[id].classes:
                raise InputError(f"{origin}: the document {id!r} has no class in the field {self.gold!r}.")
        return ResultSet(query, [found[id] for id in dict.fromkeys(ids)])

    def _searched(self, query: str, hits: int, self_naming: bool) -> ResultSet:
        request = self.target.ranked(self.target.phrase(query), [query])
        found = self._fetch({**request, "size": min(MAX_HITS, hits * _DEPTH) if self_naming else hits})
        return ResultSet(query, [d for d in found if _qualifies(d, self_naming)][:hits])

    def _drawn(self, count: int, hits: int, seed: int, self_naming: bool) -> list[ResultSet]:
        """Nouns at random, of those whose best hits hold four classes of four or more documents."""
        sets = []
        for noun in self._nouns(hits, seed, self_naming)[: count * _TRIES_PER_SET]:
            found = self._searched(noun, hits, self_naming)
            sizes = Counter(document.classes[0] for document in found.documents).values()
            if sum(size >= MIN_CLASS_SIZE for size in sizes) >= MIN_CLASSES:
                sets.append(found)
            if len(sets) == count:
                break
        if not sets:
            among = " among the documents that contain their class's name" * self_naming
            raise InputError(
                f"No noun finds {MIN_CLASSES} classes of {MIN_CLASS_SIZE} documents each{among}. "
                "Give your own queries with the option `result_sets`."
            )
        return sets

    def _nouns(self, hits: int, seed: int, self_naming: bool) -> list[str]:
        """In random order, but those that are likely to fill a result set come first."""
        sample = self._fetch({"size": _SAMPLE, "sort": [TIE_BREAK_FIELD]})
        holders: Counter[str] = Counter()
        spellings: dict[str, str] = {}
        for document in sample:
            if _qualifies(document, self_naming):
                nouns = {
                    word.key: word.surface
                    for word in self.target.analyzer.words(document.text)
                    if word.kind in (words.NOUN, words.PROPER_NOUN, words.LATIN_WORD) and len(word.key) > 1
                }
                holders.update(nouns.keys())
                spellings |= nouns
        scale = self.target.engine.request("GET", self.target.name, "_count")["count"] / max(len(sample), 1)
        keys = sorted(key for key in holders if holders[key] * scale >= MIN_CLASSES * MIN_CLASS_SIZE)
        random.Random(seed).shuffle(keys)
        return [spellings[key] for key in sorted(keys, key=lambda key: holders[key] * scale < hits)]

    def _fetch(self, request: Mapping[str, Any]) -> list[Document]:
        answer = self.target.engine.search(self.target.name, request, {"search_type": "dfs_query_then_fetch"})
        sources = {hit["_id"]: hit["_source"] for hit in answer["hits"]["hits"]}
        return [
            Document(id, _classes(source, self.gold), f"{source['title']}\n{source['body']}")
            for id, source in sources.items()
        ]


@contextmanager
def open_collection(
    engine: Engine,
    source: Source | None = None,
    *,
    index: str | None = None,
    gold: str = "categories",
    options: ReadOptions | None = None,
    progress: Progress = None,
) -> Iterator[Collection]:
    """The documents of `source` in a temporary index, or else the existing `index`, which is only read."""

    def build(name: str, files: Source) -> None:
        Documents(engine, name).index(files, options=options, progress=progress, replicas=0)

    with index_of(engine, source, index, build) as name:
        read_manifest(engine, name, KIND)  # refuses an index that is not ours
        target = on_target(engine, name, None, lambda target: target)
        field = re.sub(r"\.\d+(\..*)?$", "", gold)  # without a place in a list
        target.field_filter(field, [])  # names the index's fields if it lacks this one
        yield Collection(target, gold)


def _by_ids(ids: Sequence[str]) -> dict[str, Any]:
    return {"query": {"ids": {"values": ids}}, "size": len(ids)}


def _qualifies(document: Document, self_naming: bool) -> bool:
    return document.names_its_class() if self_naming else bool(document.classes)


def _classes(source: Mapping[str, Any], field: str) -> list[str]:
    value: Any = source
    for step in [field] if field in source else field.split("."):
        children = (
            {str(place): item for place, item in enumerate(value)} if isinstance(value, list) else value
        )
        value = children.get(step) if isinstance(children, Mapping) else None
    values = value if isinstance(value, list) else [value]
    return [name for item in values if item is not None and (name := str(item).strip())]
