"""Carrot2's algorithm names, languages and attributes, as our options."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field

from cluster_label.errors import InputError
from cluster_label.facets import FacetOptions, Facets
from cluster_label.facets.options import MAX_CLUSTERS
from cluster_label.service.carrot2.dictionaries import Dictionary, label_filter, word_filter

# The first is the default.
ALGORITHMS = {
    "default": "default",
    "paper": "paper",
    "Lingo": "default",
    "STC": "default",
    "Bisecting K-Means": "paper",
}
_OLDER_ALGORITHMS = {"lingo": "Lingo", "stc": "STC", "kmeans": "Bisecting K-Means"}

LANGUAGES = {"Japanese": "ja", "English": "en"}
# The rest of what the plugin ships with. They are accepted so that clients keep working, with a warning.
_OTHER_LANGUAGES = {
    **{"Danish": "da", "Dutch": "nl", "Finnish": "fi", "French": "fr", "German": "de", "Hungarian": "hu"},
    **{"Italian": "it", "Norwegian": "no", "Portuguese": "pt", "Romanian": "ro", "Russian": "ru"},
    **{"Spanish": "es", "Swedish": "sv", "Turkish": "tr"},
}


def _count(description: str, *names: str) -> Any:
    """`names` are the attribute's name today and in Carrot2 3."""
    return Field(
        default=None, ge=1, le=MAX_CLUSTERS, description=description, validation_alias=AliasChoices(*names)
    )


class _Attributes(BaseModel):
    model_config = ConfigDict(extra="allow")

    def ignored(self) -> Iterator[str]:
        """The dotted names of the attributes that have no effect here."""
        yield from _leaves(self.model_extra or {})
        for name in sorted(self.model_fields_set & type(self).model_fields.keys()):
            if isinstance(inner := getattr(self, name), _Attributes):
                yield from (f"{name}.{leaf}" for leaf in inner.ignored())


class Dictionaries(_Attributes):
    wordFilters: list[Dictionary] = []
    labelFilters: list[Dictionary] = []


class DocumentAssigner(_Attributes):
    minClusterSize: int | None = Field(default=None, ge=1, description="Dissolve smaller clusters.")


class Preprocessing(_Attributes):
    documentAssigner: DocumentAssigner = DocumentAssigner()


class Attributes(_Attributes):
    """Any other attribute is listed in `info` as ignored."""

    desiredClusterCount: int | None = _count(
        "Cut the hits into this many groups, and leave out groups of one.",
        "desiredClusterCount",
        "LingoClusteringAlgorithm.desiredClusterCountBase",
    )
    maxClusters: int | None = _count(
        "Make at most this many clusters.", "maxClusters", "STCClusteringAlgorithm.maxClusters"
    )
    clusterCount: int | None = _count(
        "Make this many clusters.", "clusterCount", "BisectingKMeansClusteringAlgorithm.clusterCount"
    )
    minBaseClusterSize: int | None = Field(default=None, ge=1, description="Dissolve smaller clusters.")
    scoreWeight: float = Field(
        default=0, ge=0, le=1, description="0 orders the clusters by size, 1 by score."
    )
    queryHint: str | None = None
    preprocessing: Preprocessing = Preprocessing()
    dictionaries: Dictionaries = Dictionaries()


@dataclass(frozen=True)
class Choice:
    """What a request says about how to cluster."""

    algorithm: str | None
    language: str | None
    attributes: Attributes

    def __post_init__(self) -> None:
        if self.language is not None and not _is_among(self.language, LANGUAGES | _OTHER_LANGUAGES):
            raise InputError(
                f"The language {self.language!r:.100} is not supported. Choose Japanese or English, "
                "or leave it out: each word's script decides."
            )

    def options(self, excluded_labels: Sequence[str]) -> FacetOptions:
        given = self.attributes
        min_size = given.minBaseClusterSize or given.preprocessing.documentAssigner.minClusterSize
        count = given.clusterCount or given.desiredClusterCount
        return FacetOptions(
            self._method(),
            clusters=count and min(count, given.maxClusters or count),
            max_clusters=given.maxClusters,
            min_size=min_size or (2 if given.desiredClusterCount else 1),
            excluded_labels=excluded_labels,
            reject_label=label_filter(given.dictionaries.labelFilters),
            ignore_word=word_filter(given.dictionaries.wordFilters),
        )

    def finish(self, facets: Facets, ignored: Sequence[str] = ()) -> None:
        """Order the clusters as asked, and say in `info` what was not done as asked."""
        if weight := self.attributes.scoreWeight:
            facets.clusters.sort(key=lambda c: -(len(c.documents) ** (1 - weight)) * c.score**weight)
        if self.algorithm:
            facets.info["requested-algorithm"] = self.algorithm
        if names := [*self.attributes.ignored(), *ignored]:
            facets.info["ignored-attributes"] = ", ".join(names)
        if self.language and not _is_among(self.language, LANGUAGES):
            warning = f"There is no analysis for {self.language}: its words were taken for English."
            facets.info["warning"] = f"{facets.info.get('warning', '')} {warning}".strip()

    def _method(self) -> str:
        name = "default" if self.algorithm is None else _OLDER_ALGORITHMS.get(self.algorithm, self.algorithm)
        if name not in ALGORITHMS:
            raise InputError(f"There is no algorithm {name!r:.100}. Choose one of: {', '.join(ALGORITHMS)}.")
        return ALGORITHMS[name]


def _is_among(language: str, languages: Mapping[str, str]) -> bool:
    return language.capitalize() in languages or language.lower() in languages.values()


def _leaves(attributes: Mapping[str, Any], depth: int = 5) -> Iterator[str]:
    for name, value in attributes.items():
        if isinstance(value, dict) and value and depth:
            yield from (f"{name}.{leaf}" for leaf in _leaves(value, depth - 1))
        else:
            yield name
