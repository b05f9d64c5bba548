"""The hits of a search on an index, ours or foreign, as a corpus."""

from cluster_label.errors import InputError
from cluster_label.facets.corpus.bounded import these_hits
from cluster_label.facets.corpus.concordance import EngineQueries
from cluster_label.facets.corpus.fetched import Fetched
from cluster_label.facets.corpus.protocol import Body, Target
from cluster_label.facets.steps.candidates import Answer, Question

_PLAIN_SEARCH = {"query", "min_score", "sort", "size", "track_total_hits", "aggs"}


class IndexCorpus:
    def __init__(self, target: Target, request: Body, params: Body, fetched: Fetched) -> None:
        hits, total = fetched.response["hits"]["hits"], fetched.response["hits"].get("total")
        if not all("_id" in hit for hit in hits):
            raise InputError("The hits have no _id, which clusters need. Leave out stored_fields: _none_.")
        self.analyzer, self.statistics, self.summaries = target.analyzer, target.statistics, fetched.summaries
        is_exact = isinstance(total, dict) and total["relation"] == "eq"
        self.total: int | None = total["value"] if is_exact else None
        if hits and "min_score" in request and request.keys() <= _PLAIN_SEARCH and self.total == len(hits):
            request = {"query": these_hits(hits)}  # the same documents, without scoring the index again
        self.queries = EngineQueries(target, request, params, hits)

    def and_queries(self, questions: list[Question]) -> list[list[Answer]]:
        return self.queries(questions)
