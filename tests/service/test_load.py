"""Heavy requests take turns, and light ones do not wait for them."""

import gzip

import pytest

from cluster_label.facets.corpus import bounded
from cluster_label.service import bodies, load
from cluster_label.service.settings import MAX_BODY_BYTES

NO_TEXTS = b'{"documents": []}'


def test_a_heavy_search_waits_for_its_turn_and_gives_it_back(client, foreign, body, monkeypatch):
    def status():
        return client.post(f"/{foreign}/_search_with_clusters", json=body).status_code

    monkeypatch.setattr(load, "MAX_WAIT_SECONDS", 0.01)
    with load.heavy():
        assert status() == 200
        monkeypatch.setattr(bounded, "PAGE_BYTES", 1_000)
        assert status() == 429
    assert [status() for _ in range(2)] == [200, 200]
    monkeypatch.setattr(bounded, "MAX_FETCHED_BYTES", 1_500)
    assert status() == 400
    with load.heavy():
        pass


def test_large_bodies_are_held_only_until_they_are_answered(client_for, monkeypatch):
    service = client_for(None)
    monkeypatch.setattr(bodies, "MAX_HELD_BYTES", 3 * MAX_BODY_BYTES)
    sizes = (2, 2, 4, 2)
    answers = [service.post("/service/cluster", content=b" " * n * MAX_BODY_BYTES + NO_TEXTS) for n in sizes]
    assert [answer.status_code for answer in answers] == [200, 200, 429, 200]


@pytest.mark.parametrize(
    ("packed", "status"),
    [
        (gzip.compress(NO_TEXTS), 200),
        (gzip.compress(NO_TEXTS)[:-4], 400),
        (gzip.compress(NO_TEXTS) * 2, 400),
        (NO_TEXTS, 400),
        (gzip.compress(b" " * (17 << 20) + NO_TEXTS), 413),
    ],
    ids=["whole", "cut off", "two", "plain", "too large"],
)
def test_packed_bodies(client_for, packed, status):
    response = client_for(None).post("/service/cluster", content=packed, headers={"content-encoding": "gzip"})
    assert response.status_code == status
