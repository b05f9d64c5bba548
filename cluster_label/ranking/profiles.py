"""An item as the attributes see it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import tee
from typing import Any

import orjson

from cluster_label.engine.follower import chunks
from cluster_label.engine.kinds import Entry
from cluster_label.ranking.attributes.names import name_words
from cluster_label.ranking.attributes.text import Spelt, Words
from cluster_label.ranking.schema import Schema
from cluster_label.text import Analyzer, analyse_in_parallel, fold_name

_BATCH_SIZE = 500

_Texts = tuple[str, str, list[str], list[str]]  # the name, the area, the texts and the categories


@dataclass(frozen=True, slots=True)
class Profile:
    id: str
    area: str  # as this item spells it
    values: Sequence[Any]  # one for each of the schema's attributes
    search_terms: bytes = b"{}"  # `Analyzer.index_terms` as JSON, which takes far less memory

    @property
    def area_key(self) -> str:
        return fold_name(self.area)

    @property
    def has_values(self) -> bool:
        """Whether it has anything but a name."""
        words, *others = self.values
        return bool(words.of_texts) or any(value not in (None, []) for value in others)


def analyse(records: Iterable[Entry], schema: Schema) -> list[Profile]:
    """A profile for each id with its fields, in order, analysed on all cores."""
    ahead, records = tee(records)
    batches = chunks((_texts(fields, schema) for _, fields in ahead), _BATCH_SIZE)
    analysed = (item for batch in analyse_in_parallel(_analyse_batch, batches) for item in batch)
    seen: dict[Spelt, Spelt] = {}  # one copy of each word
    profiles = []
    for (id, fields), (words, search_terms) in zip(records, analysed, strict=True):
        values = (
            Words(*(tuple([seen.setdefault(word, word) for word in part]) for part in words)),
            *(attribute.read(fields) for attribute in schema.category_attributes),
            *(attribute.parse(fields.get(attribute.name)) for attribute in schema.number_attributes),
        )
        profiles.append(Profile(id, fields["area"], values, search_terms))
    return profiles


@cache
def shared_analyzer() -> Analyzer:
    return Analyzer()


def _texts(fields: dict[str, Any], schema: Schema) -> _Texts:
    texts = [str(fields[name]) for name in schema.texts if fields.get(name)]
    labels = [label for attribute in schema.category_attributes for label in attribute.read(fields)]
    return fields["name"], fields["area"], texts, labels


def _analyse_batch(batch: list[_Texts]) -> list[tuple[Words, bytes]]:
    analyzer = shared_analyzer()
    runs = analyzer.split([name, *map(analyzer.readable, texts), *labels] for name, _, texts, labels in batch)
    analysed = []
    documents = zip(batch, runs.documents, analyzer.index_terms(runs), strict=True)
    for (name, area, texts, _), (_, *document), terms in documents:
        of_texts, of_labels = (
            [word for text in part for word in analyzer.content_words(text)]
            for part in (document[: len(texts)], document[len(texts) :])
        )
        town = fold_name(area)
        of_name = [word for word in name_words(analyzer, name) if fold_name(word[1]) != town]
        analysed.append((Words(of_texts, of_name, of_labels), orjson.dumps(terms)))
    return analysed
