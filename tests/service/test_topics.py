"""The routes for an uploaded file. tests/page/test_topics.py does the whole job through them."""

import base64
import json

import pytest
from fastapi.testclient import TestClient

from cluster_label import samples
from cluster_label.service import topics
from cluster_label.service.app import create_app

FILE = {"name": "survey.csv", "content": base64.b64encode(samples.SURVEY.read_bytes()).decode()}


@pytest.fixture(scope="module")
def post():
    client = TestClient(create_app(None), "http://127.0.0.1")
    return lambda path="", **more: client.post(f"/_topics{path}", json=FILE | more)


def lines(response):
    return [json.loads(line) for line in response.content.splitlines()]


def test_progress_rises_to_a_result(post):
    *steps, last = lines(post(by=["年代"]))
    shares = [step["progress"] for step in steps]
    assert shares == sorted(shares) and len(set(shares)) > 3 and shares[-1] == 1
    result = last["result"]
    assert "駐車場" in result["answers"][result["clusters"][0]["typical"][0]["id"]]
    assert result["segments"][0]["column"] == "年代" and "[[topic]]" in result["toml"]


@pytest.mark.parametrize(
    ("job", "status", "reason"),
    [
        ({"question": "Q9"}, 400, "Q9"),
        ({"by": ["性別"]}, 400, "性別"),
        ({"topics": "[[topic]]\nname = 1"}, 400, "line 2"),
        (
            {"topics": "[[topic]]\nname='a'\nwords=['b']", "edits": [{"action": "delete", "topic": "c"}]},
            404,
            "'c'",
        ),
        ({"content": ""}, 400, "no records"),
    ],
)
def test_a_wrong_job_is_told_why_by_every_route(post, job, status, reason):
    for answer in (lines(post(**job))[-1], post("/report", **job).json(), post("/workbook", **job).json()):
        assert answer["status"] == status and reason in answer["error"]["reason"]


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_ROWS", "MAX_CHARACTERS"])
def test_a_file_past_a_limit_is_refused(post, monkeypatch, limit):
    monkeypatch.setattr(topics, limit, 100)
    response = post("/report")
    assert response.status_code == 413 and "more than 100 " in response.text
