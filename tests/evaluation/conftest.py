import pytest

from cluster_label.engine import delete_index
from cluster_label.evaluation import running


@pytest.fixture(autouse=True)
def deleted(monkeypatch):
    """The names of the temporary indices that this test's process has deleted."""
    names = []

    def delete(engine, name):
        delete_index(engine, name)
        names.append(name)

    monkeypatch.setattr(running, "delete_index", delete)
    return names
