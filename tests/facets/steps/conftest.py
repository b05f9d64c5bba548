import pytest

from cluster_label.facets.steps.candidates import keys_of_query
from cluster_label.facets.steps.features import Hits
from cluster_label.facets.summaries import Summariser
from cluster_label.text import Analyzer


@pytest.fixture(scope="session")
def analyzer():
    return Analyzer()


@pytest.fixture
def hits_of(analyzer):
    def hits_of(texts, sought=(), statistics=None, total=None):
        pairs = [text if isinstance(text, tuple) else ("", text) for text in texts]
        summaries = Summariser(analyzer, sought).from_texts(pairs)
        return Hits(summaries, keys_of_query(analyzer, sought), statistics, total)

    return hits_of
