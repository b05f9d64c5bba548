from math import log2

import pytest
from typer.testing import CliRunner

from cluster_label import Documents
from cluster_label.cli import main
from cluster_label.errors import InputError
from cluster_label.evaluation import evaluate_search

RECORDS = [
    {"id": "a", "title": "売上の報告", "body": "今期の売上と売上の見通し"},
    {"id": "b", "title": "経費", "body": "経費は売上から引く。残りを利益として次の期に繰り越す。"},
    {"id": "c", "title": "経費", "body": "旅費の精算"},
]


def test_queries_are_scored_beside_multi_match(engine, engine_url, index_name, tmp_path):
    Documents(engine, index_name).index(RECORDS)
    queries = [
        {"query": "売り上げ", "id": "b"},  # second for us, and no bigram of it is in any document
        {"query": "旅費はいつ精算しますか", "ids": ["c"]},
    ]
    table = evaluate_search(engine, index=index_name, queries=queries)["search"].set_index("method")
    assert table["ndcg"].to_dict() == pytest.approx(
        {"cluster-label": (1 / log2(3) + 1) / 2, "multi_match": 0.5}
    )
    assert table["no_hits"].to_dict() == {"cluster-label": 0, "multi_match": 0.5}

    plot = tmp_path / "search.svg"
    arguments = [
        "evaluate",
        "search",
        "-i",
        index_name,
        "--titles",
        "9",
        "--plot",
        str(plot),
        "--url",
        engine_url,
    ]
    output = CliRunner().invoke(main.app, arguments, catch_exceptions=False).output
    assert "| cluster-label | 1.000 | 1.000          | 0.000   | 2 " in output and plot.exists()
    with pytest.raises(InputError, match="no document 'z'"):
        evaluate_search(engine, index=index_name, queries=[{"query": "売上", "id": "z"}])
