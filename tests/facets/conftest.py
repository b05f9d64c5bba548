import json
import uuid

import pytest

from cluster_label import Documents, delete_index, samples


@pytest.fixture(scope="session")
def articles():
    return [json.loads(line) for line in samples.DOCUMENTS.read_text("utf-8").splitlines()]


@pytest.fixture(scope="session")
def sample(engine):
    """The bundled articles, indexed once. Tests only read it."""
    documents = Documents(engine, f"test-{uuid.uuid4().hex[:12]}")
    documents.index(samples.DOCUMENTS)
    yield documents
    delete_index(engine, documents.name)


@pytest.fixture
def documents(engine, index_name):
    return Documents(engine, index_name)


@pytest.fixture
def found():
    """The ids of the documents that have all of a query."""
    return lambda documents, query, **options: {
        hit.id for hit in documents.search(query, match="all", **options).hits
    }
