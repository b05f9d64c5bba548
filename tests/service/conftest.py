import uuid
from contextlib import contextmanager

import pytest
from fastapi.testclient import TestClient

from cluster_label import Documents, Restaurants, samples
from cluster_label.service.app import create_app
from cluster_label.service.settings import Settings

# Three senses of ウイルス, four texts each. A text's sense is the first letter of its id.
SENSES = {
    "f": ("インフルエンザ", ["予防接種", "発熱", "学級閉鎖", "流行期"], 2020),
    "c": ("コンピュータ", ["暗号化", "添付ファイル", "脆弱性", "身代金"], 2021),
    "t": ("トマト", ["葉", "温室", "収穫量", "農薬"], 2022),
}
ARTICLES = {
    f"{sense}{number}": {
        "headline": f"{topic}と{detail}",
        "text": f"{topic}のウイルスが広がった。{topic}の{detail}に気をつけたい。",
        "year": year + number // 3,
        "team": "open" if number else "secret",
    }
    for sense, (topic, details, year) in SENSES.items()
    for number, detail in enumerate(details)
}


@contextmanager
def temporary_name(engine):
    name = f"test-{uuid.uuid4().hex[:12]}"
    yield name
    for index in engine.request("GET", f"{name}*", "_settings", params={"expand_wildcards": "all"}):
        engine.request("DELETE", index)


@pytest.fixture(scope="session")
def make_foreign():
    """Index ARTICLES as someone else would, with the cjk analyzer."""

    def make(engine, name):
        text = {"type": "text", "analyzer": "cjk"}
        properties = {
            "headline": text,
            "text": text,
            "year": {"type": "integer"},
            "team": {"type": "keyword"},
        }
        engine.request("PUT", name, body={"mappings": {"properties": properties}})
        for id, article in ARTICLES.items():
            engine.request("PUT", name, "_doc", id, body=article)
        engine.request("POST", name, "_refresh")
        return name

    return make


@pytest.fixture(scope="session")
def records():
    """ARTICLES as records for an index of ours."""
    return [
        {"id": id, "title": article["headline"], "body": article["text"], "year": article["year"]}
        for id, article in ARTICLES.items()
    ]


@pytest.fixture(scope="package")
def foreign(engine, make_foreign):
    with temporary_name(engine) as name:
        yield make_foreign(engine, name)


@pytest.fixture(scope="package")
def ours(engine, records):
    with temporary_name(engine) as name:
        Documents(engine, name).index(records)
        yield name


@pytest.fixture(scope="package")
def places(engine):
    with temporary_name(engine) as name:
        Restaurants(engine, name).index(samples.RESTAURANTS)
        yield name


@pytest.fixture(scope="session")
def client_for():
    """A client of a service on the given engine, with the given settings."""
    return lambda engine, **settings: TestClient(
        create_app(engine, Settings(**settings)), base_url="http://localhost:8080"
    )


@pytest.fixture(scope="package")
def client(engine, client_for):
    return client_for(engine)


@pytest.fixture
def body():
    """A request for all of ARTICLES in the foreign index."""
    return {
        "search_request": {"query": {"match_phrase": {"text": "ウイルス"}}, "size": 100},
        "query_hint": "ウイルス",
        "field_mapping": {"title": ["_source.headline"], "content": ["_source.text"]},
    }
