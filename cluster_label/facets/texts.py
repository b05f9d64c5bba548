"""Facets for texts that are in no index. The AND queries run over the texts themselves."""

import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from cluster_label.documents.lexicon import Lexicon, WordList, analyzer_for, with_word_lists
from cluster_label.documents.query import parse_query, sought_phrases
from cluster_label.errors import InputError
from cluster_label.facets.corpus.memory import MemoryCorpus
from cluster_label.facets.options import DEFAULTS, FacetOptions
from cluster_label.facets.pipeline import labelled_groups
from cluster_label.facets.results import Cluster, Facets, describe_run
from cluster_label.files import Record, read_documents
from cluster_label.text import readable

Text = str | tuple[str, str] | Record | None


def cluster_texts(
    texts: Iterable[Text] | Iterable[Mapping[str, Any]],
    *,
    query_hint: str = "",
    options: FacetOptions = DEFAULTS,
    user_dict: WordList | None = None,
    stopwords: WordList | None = None,
) -> Facets:
    """Cluster texts, pairs of title and body, or records: dicts, a DataFrame, or from `read_documents`.

    Without records, a text's id is its position. The words of `query_hint` never become labels.
    """
    started = time.perf_counter()
    hits = [_as_hit(place, text) for place, text in enumerate(_listed(texts))]
    pairs = [(readable(hit["_source"]["title"]), readable(hit["_source"]["body"])) for hit in hits]
    lexicon = with_word_lists(Lexicon(), user_dict, stopwords)
    sought = sought_phrases(parse_query(query_hint), analyzer_for(lexicon))
    groups = labelled_groups(MemoryCorpus(pairs, lexicon, sought), sought, options)
    ids = [hit["_id"] for hit in hits]
    response = {"hits": {"total": {"value": len(hits), "relation": "eq"}, "hits": hits}}
    info = describe_run(options.method, 0, time.perf_counter() - started)
    return Facets([Cluster.of(group, ids) for group in groups], response, pairs, sought, info)


def _listed(texts: Any) -> list[Any]:
    if isinstance(texts, str | Path):
        raise InputError("Give a list of texts, or read_documents(path) for a file.")
    items = texts.to_dict("records") if hasattr(texts, "columns") else list(texts)
    return list(read_documents(items)) if items and isinstance(items[0], Mapping) else items


def _as_hit(place: int, text: Any) -> Mapping[str, Any]:
    if isinstance(text, Record):
        return {"_id": text.id, "_source": text.fields}
    pair = text if isinstance(text, tuple | list) and len(text) == 2 else ("", text)
    title, body = ("" if part is None or part != part else part for part in pair)  # NaN is a blank cell
    if not (isinstance(title, str) and isinstance(body, str)):
        raise InputError(f"Text {place} is {text!r:.60}. Expected a string, or a pair of title and body.")
    return {"_id": str(place), "_source": {"title": title, "body": body}}
