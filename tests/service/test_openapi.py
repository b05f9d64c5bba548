"""The OpenAPI description allows real requests and their answers, on every route that it has."""

import base64
import json

import pytest
from jsonschema import Draft202012Validator

from cluster_label import Documents
from cluster_label.service.app import create_app

DESCRIPTION = create_app(None).openapi()
ROUTES = [f"{method.upper()} {path}" for path, methods in DESCRIPTION["paths"].items() for method in methods]

ANSWERS = "".join(
    f"{text},{age}\n" for text in ("駐車場が少ない", "バスを増やして") for age in ("20代", "60代") * 4
)
FILE = {"name": "a.csv", "content": base64.b64encode(f"意見,年代\n{ANSWERS}".encode()).decode()}
JOB = FILE | {"question": "意見", "by": ["年代"]}
RECORD = {"title": "ダム", "body": "ダムの放流。", "year": 2024}
MAPPING = {"title": ["_source.headline"], "content": ["_source.text"]}
BULK = """{"index": {"_id": "b"}}
{"body": "ダム"}
{"delete": {"_id": "none"}}
{"update": {"_id": "none"}}
{"doc": {}}
"""
LIKE = {"like": ["kyoto-010", "kyoto-018"], "to": "札幌"}

# For each route: the status, the URL, in which {ours} and the like stand for indices, and any body.
CALLS = {
    "GET /{index}/_facets": [
        (200, "/{ours}/_facets?q=ウイルス&create_ungrouped=true&count=year&sort=year:desc&size=3&mark=葉"),
        (200, "/{ours}/_facets?q=トマトの葉の病気を防ぐにはどうしたらいいですか"),
        (200, "/{ours}/_facets?q=火星&create_ungrouped=true"),
        (200, "/{ours}/_facets?method=paper&max_hits=0"),
        (200, "/{foreign}/_facets?q=ウイルス&title_field=headline&body_field=text&count=team"),
        (400, "/{ours}/_facets?hits=0"),
        (404, "/no-such-index/_facets"),
    ],
    "GET /{index}/_suggest": [(200, "/{ours}/_suggest?q=いんふ"), (400, "/{places}/_suggest?q=a")],
    "GET /{index}/_fields": [(200, "/{ours}/_fields"), (200, "/{foreign}/_fields")],
    "GET /{index}/_text_fields": [(200, "/{foreign}/_text_fields")],
    "POST /{index}/_search_with_clusters": [
        (200, "/{ours}/_search_with_clusters", {"search_request": {"query": {"cluster_label": "ウイルス"}}}),
        (
            200,
            "/{ours}/_search_with_clusters",
            {"search_request": {"track_total_hits": False, "_source": False}},
        ),
        (
            200,
            "/{foreign}/_search_with_clusters?rest_total_hits_as_int=true",
            {
                "search_request": {"size": 100, "sort": ["year"], "aggs": {"y": {"max": {"field": "year"}}}},
                "query_hint": "ウイルス",
                "field_mapping": MAPPING,
                "cluster_aggs": {"teams": {"terms": {"field": "team"}}},
                "create_ungrouped": True,
                "language": "German",
                "attributes": {"unknown": 1},
            },
        ),
        (400, "/{ours}/_search_with_clusters", {"search_request": {"query": {"no_such_query": {}}}}),
        (400, "/{ours}/_search_with_clusters", {"search_request": {"sort": ["no_such_field"]}}),
    ],
    "GET /{index}/_search_with_clusters": [(200, "/{ours}/_search_with_clusters?q=葉&max_hits=1")],
    "GET /_algorithms": [(200, "/_algorithms")],
    "POST /service/cluster": [
        (
            200,
            "/service/cluster?serviceInfo",
            {"documents": [{"title": t} for t in ("猫の餌", "猫の病気", "株価")]},
        ),
        (400, "/service/cluster", {"documents": [], "algorithm": "none"}),
    ],
    "GET /service/list": [(200, "/service/list")],
    "POST /{index}/_rank_by_example": [
        (200, "/{places}/_rank_by_example", LIKE),
        (200, "/{places}/_rank_by_example", LIKE | {"unlike": "kyoto-001", "show_query": True}),
        (200, "/{places}/_rank_by_example", LIKE | {"near": [43.06, 141.35], "radius": "20km"}),
        (200, "/{places}/_rank_by_example", LIKE | {"max_budget": 1}),
        (200, "/{places}/_rank_by_example", LIKE | {"to": ["札幌", "東京"], "from": 5, "lang": "ja"}),
        (200, "/{places}/_rank_by_example", LIKE | {"filter": ["budget=..3000"], "exclude": ["sapporo-001"]}),
        (200, "/{places}/_rank_by_example", LIKE | {"unlike": "無い", "skip_missing": True}),
        (200, "/{places}/_rank_by_example", {"like": "kyoto-010", "near": "43.06,141.35"}),
        (400, "/{places}/_rank_by_example", LIKE | {"filter": "stars=5"}),
        (404, "/{places}/_rank_by_example", LIKE | {"to": "火星"}),
    ],
    "GET /{index}/_areas": [(200, "/{places}/_areas")],
    "GET /{index}/_items": [
        (200, "/{places}/_items?q=ラーメ&sort=budget:desc&filter=budget=..3000"),
        (400, "/{places}/_items?sort=name"),
    ],
    "GET /{index}/_restaurants": [
        (200, "/{places}/_restaurants?q=寿司"),
        (200, "/{places}/_restaurants?id=kyoto-010"),
    ],
    "GET /_indices": [(200, "/_indices")],
    "GET /health": [(200, "/health")],
    "GET /metrics": [(200, "/metrics")],
    "POST /_topics/columns": [
        (200, "/_topics/columns", FILE),
        (400, "/_topics/columns", FILE | {"content": ""}),
    ],
    "POST /_topics": [(200, "/_topics", JOB)],
    "POST /_topics/report": [(200, "/_topics/report", JOB)],
    "POST /_topics/workbook": [(200, "/_topics/workbook", JOB)],
    "PUT /{index}/_doc/{id}": [
        (201, "/{live}/_doc/new", RECORD),
        (200, "/{live}/_doc/new", RECORD),
        (409, "/{live}/_doc/new?if_seq_no=9999&if_primary_term=1", RECORD),
        (400, "/{live}/_doc/new", RECORD | {"year": "soon"}),
    ],
    "POST /{index}/_doc/{id}": [(200, "/{live}/_doc/f0", RECORD)],
    "POST /{index}/_doc": [(201, "/{live}/_doc", RECORD)],
    "PUT /{index}/_create/{id}": [
        (201, "/{live}/_create/created", RECORD),
        (409, "/{live}/_create/f1", RECORD),
    ],
    "POST /{index}/_update/{id}": [
        (200, "/{live}/_update/f2", {"doc": {"year": 1999}}),
        (200, "/{live}/_update/f2", {"doc": {"year": 1999}}),
        (404, "/{live}/_update/none", {"doc": {"year": 1999}}),
    ],
    "GET /{index}/_doc/{id}": [
        (200, "/{live}/_doc/f3"),
        (404, "/{live}/_doc/none"),
        (404, "/no-such-index/_doc/a"),
    ],
    "DELETE /{index}/_doc/{id}": [
        (200, "/{live}/_doc/c0"),
        (404, "/{live}/_doc/c0"),
        (404, "/no-such-index/_doc/a"),
    ],
    "POST /{index}/_bulk": [(200, "/{live}/_bulk", BULK), (400, "/{live}/_bulk", "")],
    "POST /_bulk": [(200, "/_bulk", '{"delete": {"_index": "no-such-index", "_id": "a"}}\n')],
}


@pytest.fixture(scope="module")
def indices(engine, ours, foreign, places, records):
    live = f"{ours}.live"  # deleted with `ours`
    Documents(engine, live).index(records)
    return {"ours": ours, "foreign": foreign, "places": places, "live": live}


@pytest.fixture(scope="module")
def service(engine, client_for):
    return client_for(engine, allow_writes=True)


def faults(value, content):
    assert content["schema"], "an empty schema describes nothing"
    validator = Draft202012Validator({**content["schema"], "components": DESCRIPTION["components"]})
    return [f"{error.json_path}: {error.message:.200}" for error in validator.iter_errors(value)]


@pytest.mark.parametrize("route", ROUTES)
def test_the_description_allows_what_is_really_sent_and_answered(route, service, indices):
    method, path = route.split()
    described = DESCRIPTION["paths"][path][method.lower()]
    assert route in CALLS, "A new route needs an entry in CALLS."
    for status, url, *body in CALLS[route]:
        content = None
        if body:
            (accepted,) = described["requestBody"]["content"].values()
            assert faults(body[0], accepted) == [], url
            content = body[0] if isinstance(body[0], str) else json.dumps(body[0])
        response = service.request(method, url.format(**indices), content=content)
        assert response.status_code == status, (url, response.text)
        answers = described["responses"].get(str(status)) or described["responses"][f"{status // 100}XX"]
        kind = response.headers["content-type"].partition(";")[0]
        assert kind in answers.get("content", {}), (url, status)
        if kind == "application/json":
            assert faults(response.json(), answers["content"][kind]) == [], url


def test_a_wrong_answer_would_be_noticed():
    described = DESCRIPTION["paths"]["/{index}/_facets"]["get"]["responses"]["200"]["content"]
    assert any("$.clusters[0]" in fault for fault in faults({"clusters": [1]}, described["application/json"]))
