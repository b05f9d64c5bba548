"""Callers' and the service's credentials, on an engine with security."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from cluster_label import Documents, Restaurants, connect, samples

PUBLIC, PRIVATE, FOREIGN, PLACES = (f"service-{name}" for name in ("public", "private", "foreign", "places"))
RANKING = {"like": "kyoto-010", "to": "札幌"}


@pytest.fixture(scope="module")
def cluster(secure_engine, records, make_foreign):
    for name in (PUBLIC, PRIVATE):
        Documents(secure_engine.admin, name).index(records)
    Restaurants(secure_engine.admin, PLACES).index(samples.RESTAURANTS)
    make_foreign(secure_engine.admin, FOREIGN)
    return secure_engine


@pytest.fixture(scope="module", params=["127.0.0.1", "0.0.0.0"])
def service(request, cluster, client_for):
    """It holds the superuser's credentials, so any use of them would show."""
    return client_for(cluster.admin, host=request.param, public=[PUBLIC])


@pytest.fixture(scope="module")
def reader(cluster):
    return {"authorization": cluster.basic(*cluster.create_user([PRIVATE, FOREIGN, PLACES]))}


@pytest.fixture(scope="module")
def outsider(cluster):
    return {"authorization": connect(cluster.url, **cluster.create_credentials(["something-else"])).caller}


def test_what_is_cached_for_a_reader_reaches_nobody_else(service, reader, outsider, body):
    for method, path, json in (
        ("GET", f"/{PRIVATE}/_facets?q=ウイルス", None),
        ("GET", f"/{PRIVATE}/_facets?filter=unknown=1", None),
        ("GET", f"/{PRIVATE}/_suggest?q=ト", None),
        ("GET", f"/{PRIVATE}/_fields", None),
        ("POST", f"/{FOREIGN}/_search_with_clusters", body),
        ("GET", f"/{FOREIGN}/_text_fields", None),
        ("GET", f"/{PLACES}/_areas", None),
        ("GET", f"/{PLACES}/_restaurants", None),
        ("POST", f"/{PLACES}/_rank_by_example", RANKING),
    ):
        responses = [service.request(method, path, json=json, headers=who) for who in (reader, outsider, {})]
        assert [r.status_code for r in responses] == [400 if "unknown" in path else 200, 403, 401], path
        assert responses[2].headers["www-authenticate"].startswith("Basic")


def test_a_deleted_user_loses_access_at_once(service, cluster):
    user, password = cluster.create_user([PLACES])
    headers = {"authorization": cluster.basic(user, password)}
    assert service.get(f"/{PLACES}/_areas", headers=headers).status_code == 200
    cluster.delete_user(user)
    assert service.get(f"/{PLACES}/_areas", headers=headers).status_code == 401
    # The reason of a 404 would list the areas.
    assert (
        service.post(f"/{PLACES}/_rank_by_example", json=RANKING | {"to": "x"}, headers=headers).status_code
        == 401
    )


def test_own_credentials_serve_the_public_index_only(service, reader, body):
    assert len(service.get(f"/{PUBLIC}/_facets?q=ウイルス").json()["clusters"]) == 3
    assert service.get(f"/{PUBLIC}/_facets", headers=reader).status_code == 403
    for index in (f"{PUBLIC},{FOREIGN}", "service-*", "_all"):
        assert service.post(f"/{index}/_search_with_clusters", json=body).status_code == 401


def test_a_lookup_runs_with_the_callers_rights_and_never_with_ours(service, reader, body):
    query = {"terms": {"year": {"index": FOREIGN, "id": "t0", "path": "year"}}}
    request = {"search_request": {"query": query}}
    assert service.post(f"/{PUBLIC}/_search_with_clusters", json=request).status_code == 403
    answer = service.post(f"/{PRIVATE}/_search_with_clusters", json=request, headers=reader).json()
    assert sorted(hit["_id"] for hit in answer["hits"]["hits"]) == ["c3", "t0", "t1", "t2"]


def test_indices_lists_what_each_caller_may_search(service, cluster, reader, outsider):
    def names(headers):
        listed = service.get("/_indices", headers=headers).json()["indices"]
        # OpenSearch lets an account list all names or none, so only ours are known to be readable.
        return [i["name"] for i in listed if i["kind"] != "foreign" or not cluster.admin.is_opensearch]

    readable = [PLACES, PRIVATE] if cluster.admin.is_opensearch else [PLACES, PRIVATE, FOREIGN]
    assert (names({}), names(reader), names(outsider)) == ([PUBLIC], readable, [])


def test_read_on_the_public_index_is_all_that_the_service_needs(cluster, client_for):
    engine = connect(cluster.url, **cluster.create_credentials([PUBLIC]), ca_file=cluster.ca_file)
    service = client_for(engine, host="0.0.0.0", public=[PUBLIC, PRIVATE])
    for path in (
        "/health",
        "/_indices",
        f"/{PUBLIC}/_facets?q=ウイルス",
        f"/{PUBLIC}/_search_with_clusters?q=葉",
    ):
        assert service.get(path).status_code == 200
    refused = service.get(f"/{PRIVATE}/_facets")
    assert refused.status_code == 503 and "service's credentials" in refused.text


def test_writes_have_the_callers_rights_and_never_ours(cluster, client_for, records):
    name = "service-written"
    Documents(cluster.admin, name).index(records)
    service = client_for(cluster.admin, host="0.0.0.0", public=[name], allow_writes=True)
    callers = [{}] + [
        {"authorization": cluster.basic(*cluster.create_user([f"{name}*"], privilege))}
        for privilege in ("read", "write")
    ]
    record = {"title": "ダム", "body": "ダムの放流。"}
    for method, path, json, done in (
        ("PUT", "_doc/new", record, 201),
        ("POST", "_update/new", {"doc": {"year": 1999}}, 200),
        ("DELETE", "_doc/f0", None, 200),
    ):
        responses = [service.request(method, f"/{name}/{path}", json=json, headers=who) for who in callers]
        assert [response.status_code for response in responses] == [401, 403, done], responses[-1].text
    refused = service.put(f"/{name}/_doc/wider", json=record | {"colour": "red"}, headers=callers[-1])
    assert refused.status_code == 403 and "colour" in refused.text
    with ThreadPoolExecutor() as pool:
        rebuild = pool.submit(Documents(cluster.admin, name).reindex)
        while not rebuild.done():
            written = service.put(f"/{name}/_doc/new", json=record, headers=callers[-1])
            assert written.status_code == 200, written.text
        assert rebuild.result() == len(records)
    assert service.get(f"/{name}/_doc/new").status_code == 401
    assert service.get(f"/{name}/_facets?q=放流").json()["hits"]["total"]["value"] == 1
