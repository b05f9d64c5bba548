"""A document with the hidden fields that searches and facets read."""

import hashlib
from typing import Any

import orjson

from cluster_label.documents.copies import as_binary, text_copy
from cluster_label.documents.lexicon import Lexicon, analyzer_for
from cluster_label.documents.statistics import counters_of
from cluster_label.documents.stored import TEXT_FIELDS
from cluster_label.documents.suggestions import suggestion_fields
from cluster_label.engine import field_terms
from cluster_label.text.mentions import Integers

Document = tuple[str, dict[str, Any]]


def encode(lexicon: Lexicon, lines: list[bytes]) -> tuple[list[tuple[str, bytes]], Integers]:
    analyzer = analyzer_for(lexicon)
    documents: list[Document] = list(map(orjson.loads, lines))
    texts = [[analyzer.readable(fields[name]) for name in TEXT_FIELDS] for _, fields in documents]
    runs = analyzer.split(texts)
    sources, found = [], analyzer.mentions(runs)
    analyses = zip(texts, analyzer.index_terms(runs), found, suggestion_fields(runs, found), strict=True)
    for (id, fields), (text, terms, mentions, sounds) in zip(documents, analyses, strict=True):
        fields["cluster_label"] = {
            **terms,
            **sounds,
            "text": text_copy(id, *text),
            "mentions": as_binary(mentions.data),
            "fields": field_terms({name: value for name, value in fields.items() if name not in TEXT_FIELDS}),
            # Equal scores would otherwise come in the order in which concurrent requests arrived.
            "tie_break": int.from_bytes(hashlib.blake2b(id.encode(), digest_size=6).digest()),
        }
        sources.append((id, orjson.dumps(fields)))
    return sources, counters_of(found)
