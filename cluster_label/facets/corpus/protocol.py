"""What the steps need from a search's hits, and what searching needs from an index, whoever built it."""

from collections.abc import Mapping, Sequence
from typing import Any, Protocol

from cluster_label.documents.filters import Field
from cluster_label.documents.query import Query
from cluster_label.documents.statistics import CorpusStatistics
from cluster_label.engine import Engine
from cluster_label.facets.corpus.fetched import Fetched
from cluster_label.facets.steps.candidates import Answer, Question
from cluster_label.facets.summaries import Summariser, Summary
from cluster_label.text import Analyzer

Body = Mapping[str, Any]


class Corpus(Protocol):
    """Hits, and the texts that they were found among: `IndexCorpus` or `MemoryCorpus`."""

    analyzer: Analyzer
    summaries: list[Summary]
    statistics: CorpusStatistics | None
    total: int | None
    """All matches of the search, if it is one and they were counted."""

    def and_queries(self, questions: list[Question]) -> list[list[Answer]]: ...


class Target(Protocol):
    """`OwnIndex` or `ForeignIndex`. Each serves one request."""

    engine: Engine
    name: str
    analyzer: Analyzer
    statistics: CorpusStatistics | None
    is_one_index: bool

    @property
    def warning(self) -> str | None:
        """What may be missing from the answer. Read it after fetching."""

    def phrase(self, text: str) -> Query:
        """Finds a label."""

    def typed(self, text: str) -> Query:
        """Finds a word or phrase of the user's query."""

    def partial(self, text: str) -> Query:
        """Scores documents by whatever they have of a text."""

    def fields(self) -> dict[str, Field]:
        """Those with a type, by name."""

    def field_filter(self, field: str, value: Any) -> Query:
        """Finds a value, or any of a list."""

    def reach(self, field: str, query: Query) -> Query:
        """A query on that field, as it must stand at the top of a search."""

    def ranked(self, query: Query, sought: Sequence[str]) -> dict[str, Any]:
        """The part of a search request that finds `query` and orders its hits."""

    def visible(self, request: Body) -> Body:
        """The same request, kept from what is no user's document."""

    def fetch(self, request: Body, params: Body, summariser: Summariser) -> Fetched: ...

    def fetch_with_page(
        self, request: Body, page: Body, params: Body, summariser: Summariser
    ) -> tuple[Fetched, Fetched | None]:
        """The hits to cluster, which need no source, and the page if the same search could bring it."""

    def check_generation(self, hits: Sequence[Body]) -> None:
        """Raises GenerationChanged if the index was replaced before these hits were found."""
