"""The routes of Carrot2's Document Clustering Server, for texts that are in no index."""

import time
from typing import Annotated, Any

from fastapi import Query, Response
from pydantic import BaseModel, ConfigDict, Field

from cluster_label.errors import InputError
from cluster_label.facets import Cluster, cluster_texts
from cluster_label.facets.corpus.memory import BATCH_CHARACTERS
from cluster_label.facets.options import MAX_HITS
from cluster_label.service.carrot2.attributes import ALGORITHMS, LANGUAGES, Attributes, Choice
from cluster_label.service.carrot2.forms import Algorithm
from cluster_label.service.load import count_as_heavy
from cluster_label.service.wire import DcsError, is_on, json_response, new_router

router = new_router("Carrot2 DCS", DcsError)
Document = dict[str, str | list[str] | None]
_LARGE = 5 * BATCH_CHARACTERS


class Texts(BaseModel):
    model_config = ConfigDict(
        coerce_numbers_to_str=True,
        json_schema_extra={
            "examples": [
                {"documents": [{"title": t} for t in ("猫の餌", "猫の病気", "株価の下落", "株価の予想")]}
            ]
        },
    )

    documents: list[Document] = Field(
        max_length=MAX_HITS, description="Every field is clustered. One named `title` weighs more."
    )
    algorithm: Algorithm = None
    language: str | None = None
    parameters: Attributes | None = None
    excluded_labels: list[str] = []


class TextCluster(BaseModel):
    labels: list[str]
    documents: list[int] = Field(description="Positions in the request, counted from 0.")
    clusters: list[Any]
    score: float
    concordance: float
    total: int


class TextClusters(BaseModel):
    clusters: list[TextCluster]
    info: dict[str, str]
    serviceInfo: dict[str, int] | None = None


@router.post("/service/cluster", response_model=TextClusters)
def cluster(
    body: Texts,
    template: Annotated[str | None, Query(include_in_schema=False)] = None,
    indent: str | None = None,
    service_info: Annotated[str | None, Query(alias="serviceInfo")] = None,
) -> Response:
    """Cluster the given texts. The AND queries run over them, and the engine is not used."""
    started = time.perf_counter()
    if template:
        raise InputError(
            f"There is no template {template!r:.100}. Give algorithm and parameters in the body."
        )
    choice = Choice(body.algorithm, body.language, body.parameters or Attributes())
    options = choice.options(body.excluded_labels)
    texts = [_title_and_body(document) for document in body.documents]
    if sum(len(title) + len(rest) for title, rest in texts) > _LARGE:
        count_as_heavy()
    facets = cluster_texts(texts, query_hint=choice.attributes.queryHint or "", options=options)
    choice.finish(facets)
    answer: dict[str, Any] = {"clusters": list(map(_to_json, facets.clusters)), "info": facets.info}
    if is_on(service_info):
        answer["serviceInfo"] = {
            "clusteringTimeMillis": int(facets.info["total-millis"]),
            "requestHandlingTimeMillis": round((time.perf_counter() - started) * 1000),
        }
    return json_response(answer, pretty=is_on(indent))


@router.get("/service/list", response_model=dict[str, dict[str, list[str]]])
async def list_algorithms(indent: str | None = None) -> Response:
    """Each algorithm with its languages."""
    answer = {"algorithms": {name: list(LANGUAGES) for name in ALGORITHMS}, "templates": {}}
    return json_response(answer, pretty=is_on(indent))


def _title_and_body(document: Document) -> tuple[str, str]:
    """Line breaks between the values keep a phrase from spanning two."""
    texts = {
        name: "\n".join(value) if isinstance(value, list) else value or "" for name, value in document.items()
    }
    return texts.pop("title", ""), "\n".join(texts.values())


def _to_json(cluster: Cluster) -> dict[str, Any]:
    return {
        "labels": [cluster.label],
        "documents": cluster.positions,
        "clusters": [],
        "score": cluster.score,
        "concordance": cluster.concordance,
        "total": cluster.total,
    }
