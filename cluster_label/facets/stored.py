"""What an index of documents stores besides them: how they were analysed, their fields, and statistics."""

import base64
import binascii
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Self

import numpy as np

from cluster_label.engine import Manifest, ManifestCache
from cluster_label.facets.statistics import CorpusStatistics
from cluster_label.text import Analyzer, UserWord, compile_user_words, dictionary_version
from cluster_label.text.mentions import Mentions

KIND = "documents"
MENTIONS_FIELD, TIE_BREAK_FIELD = "cluster_label.mentions", "cluster_label.tie_break"
TEXT_FIELDS = ("title", "body")


@dataclass(frozen=True)
class Lexicon:
    user_words: tuple[UserWord, ...] = ()
    stopwords: tuple[str, ...] = ()
    compiled: bytes = field(default=b"", compare=False, repr=False)  # stored, to spare each process the work

    def __post_init__(self) -> None:
        if self.user_words and not self.compiled:
            object.__setattr__(self, "compiled", compile_user_words(self.user_words))


@lru_cache(maxsize=16)
def analyzer_for(lexicon: Lexicon) -> Analyzer:
    return Analyzer(lexicon.user_words, lexicon.stopwords, lexicon.compiled)


@dataclass
class IndexData:
    lexicon: Lexicon
    field_types: dict[str, str]
    statistics: CorpusStatistics

    def to_json(self) -> dict[str, Any]:
        return {
            **vars(self.lexicon),
            "compiled": base64.b64encode(self.lexicon.compiled).decode(),
            "field_types": self.field_types,
            "statistics": self.statistics.to_json(),
        }

    @classmethod
    def of(cls, manifest: Manifest) -> Self:
        data = manifest.data
        compiled = base64.b64decode(data["compiled"]) if manifest.dictionary == dictionary_version() else b""
        lexicon = Lexicon(tuple(map(tuple, data["user_words"])), tuple(data["stopwords"]), compiled)
        return cls(lexicon, data["field_types"], CorpusStatistics.from_json(data["statistics"]))


INDICES = ManifestCache(KIND, lambda manifest: (data := IndexData.of(manifest), analyzer_for(data.lexicon)))


def stored_mentions(fields: Mapping[str, list[str]]) -> Mentions:
    """Decode a hit's doc value. Some engines leave out base64's padding, and an empty value altogether."""
    return np.frombuffer(binascii.a2b_base64(fields.get(MENTIONS_FIELD, [""])[0] + "=="), np.uint64)
