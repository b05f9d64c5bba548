"""What an index of documents stores besides them: how they were analysed, their fields, and statistics."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from cluster_label.documents.copies import from_binary
from cluster_label.documents.lexicon import Lexicon, analyzer_for
from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.engine import Manifest, ManifestCache
from cluster_label.engine.field_types import FieldTypes
from cluster_label.text import dictionary_version
from cluster_label.text.mentions import Mentions

KIND = "documents"
MENTIONS_FIELD, TIE_BREAK_FIELD = "cluster_label.mentions", "cluster_label.tie_break"
TEXT_FIELDS = ("title", "body")


@dataclass
class IndexData:
    lexicon: Lexicon
    statistics: CorpusStatistics
    fields: FieldTypes = field(default_factory=FieldTypes)

    def to_json(self) -> dict[str, Any]:
        return {
            "user_words": self.lexicon.user_words,
            "stopwords": self.lexicon.stopwords,
            "compiled": base64.b64encode(self.lexicon.compiled).decode(),
            "statistics": self.statistics.to_json(),
        }

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        statistics = CorpusStatistics.from_json(manifest.data["statistics"])
        return cls(lexicon_of(manifest), statistics, FieldTypes.of(manifest))


def lexicon_of(manifest: Manifest) -> Lexicon:
    data = manifest.data
    compiled = base64.b64decode(data["compiled"]) if manifest.dictionary == dictionary_version() else b""
    return Lexicon(tuple(map(tuple, data["user_words"])), tuple(data["stopwords"]), compiled, manifest.format)


INDICES = ManifestCache(KIND, lambda manifest: (data := IndexData.of(manifest), analyzer_for(data.lexicon)))


def stored_mentions(fields: Mapping[str, list[str]]) -> Mentions:
    """Decode a hit's doc value. Some engines leave out an empty one."""
    return np.frombuffer(from_binary(fields.get(MENTIONS_FIELD, [""])[0]), np.uint64)
