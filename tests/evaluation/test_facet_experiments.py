"""`evaluate clusters` and `evaluate labels` on a collection whose right answers are plain."""

import csv
import json
import subprocess
import sys
import uuid
from collections import Counter

import pytest
from pytest import approx

from cluster_label.engine import delete_index, list_indices
from cluster_label.errors import InputError
from cluster_label.evaluation import evaluate_clusters, evaluate_labels, open_collection
from cluster_label.facets import Documents

TOPICS = {
    "温泉": ["旅館", "浴衣", "源泉"],
    "野球": ["投手", "打者", "球場"],
    "将棋": ["棋士", "名人", "定跡"],
    "宇宙": ["惑星", "銀河", "衛星"],
}
# Six of each topic name it, and a seventh does not.
DOCUMENTS = [
    {
        "id": f"{topic}{n}",
        "title": "",
        "body": f"話題は{words[n % 3]}と{words[(n + 1) % 3]}です。"
        + f"{topic}が好きで、{topic}の本を読む。" * (n < 6),
        "categories": [topic, "趣味"],
    }
    for topic, words in TOPICS.items()
    for n in range(7)
]
IDS = [document["id"] for document in DOCUMENTS]
NAMING = [id for id in IDS if not id.endswith("6")]


@pytest.fixture(scope="module")
def index(engine):
    name = f"test-{uuid.uuid4().hex[:12]}"
    Documents(engine, name).index(DOCUMENTS)
    yield name
    delete_index(engine, name)


@pytest.fixture
def collection(engine, index):
    with open_collection(engine, index=index) as opened:
        yield opened


def test_our_clusters_beside_another_systems(collection):
    sets = collection.result_sets([{"query": "話題", "ids": NAMING}])
    clusters = [
        {"label": "Other", "documents": NAMING[6:], "other_topics": True, "score": 9},
        {"label": "旅館", "documents": NAMING[:6], "score": 1},
        {"label": "温泉", "documents": NAMING[:6], "score": 2},
    ]
    report = evaluate_clusters(collection, sets, saved={"peer": [{"query": "話題", "clusters": clusters}]})
    means = report["means"].set_index("method")
    measures = ["ari", "bcubed_f", "label_match", "clusters", "left_over", "mean_cr"]
    assert means.loc["default", measures].tolist() == approx([1, 1, 1, 4, 0, 1])
    # BCubed precision is 1/2 and recall 1. Four of the six about 温泉 have 旅館.
    assert means.loc["peer", measures[1:]].tolist() == approx([2 / 3, 1 / 4, 2, 3 / 4, (1 + 4 / 6) / 2])
    assert set(report["tests"]["against"]) == {"paper", "peer"}


def test_drawn_sets_hold_four_classes_of_four(collection):
    sets = collection.result_sets()
    assert "話題" in [found.query for found in sets]
    for found in sets:
        sizes = Counter(document.classes[0] for document in found.documents)
        assert len(sizes) == 4 and min(sizes.values()) >= 4


def test_even_and_odd_sets(collection):
    rows = [{"query": topic} for topic in TOPICS]
    assert [found.query for found in collection.result_sets(rows, part="even")] == ["温泉", "将棋"]
    assert [found.query for found in collection.result_sets(rows, part="odd")] == ["野球", "宇宙"]


def test_the_gold_field_may_reach_into_a_list(engine, index):
    with open_collection(engine, index=index, gold="categories.1") as collection:
        (found,) = collection.result_sets([{"query": "温泉"}])
    assert [document.classes for document in found.documents] == [["趣味"]] * 6


def test_labels_follow_the_papers_protocol(collection, tmp_path):
    sets = collection.result_sets([{"query": "話題", "ids": IDS}], self_naming=True)
    assert sorted(sets[0].ids) == sorted(NAMING)
    report = evaluate_labels(collection, sets, clustering="default", concordance_weights=[0, 2])
    first = report["at_rank"].set_index(["measure", "method"])["1"]
    # Each of four clusters has two gold labels, its topic and 趣味, which no text holds.
    assert first["precision"].to_dict() == dict.fromkeys(["crw", "ctf-cdf-idf", "w", "default"], 1)
    assert set(first["recall"]) == {0.5}
    assert report["cr_weight"]["cr_weight"].tolist() == [0, 2, 0, 2]
    report.plot(tmp_path / "labels.svg")
    assert "labels shown" in (tmp_path / "labels.svg").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("sets", "clusters", "message"),
    [
        ([{"query": "話題", "ids": ["none"]}], [], "no document 'none'"),
        ([{"query": "火山"}], [], "No result set has any hits"),
        ([{"query": "温泉"}], [], "no row for the query '温泉'"),
        ([{"query": "話題"}], [{"label": "x"}], "`label` and `documents`"),
        ([{"query": "話題"}], [{"label": "x", "documents": ["none"]}], "not among the hits"),
    ],
)
def test_bad_input_is_named(collection, sets, clusters, message):
    with pytest.raises(InputError, match=message):
        saved = {"peer": [{"query": "話題", "clusters": clusters}]}
        evaluate_clusters(collection, collection.result_sets(sets), saved=saved)


def test_a_temporary_index_goes_after_a_failure(engine, deleted):
    with (
        pytest.raises(InputError, match=r"no field 'topic'.*categories"),
        open_collection(engine, DOCUMENTS, gold="topic"),
    ):
        pass
    assert len(deleted) == 1 and deleted[0] not in [found.name for found in list_indices(engine)]


def test_the_command_writes_what_it_prints(run_cli, engine_url, tmp_path):
    file = tmp_path / "documents.jsonl"
    file.write_text("\n".join(json.dumps(d) for d in DOCUMENTS if d["id"] in NAMING))
    outputs = ["--out", tmp_path / "out.csv", "--plot", tmp_path / "plot.png"]
    result = run_cli("evaluate", "clusters", file, "--cr-weight", "2", *outputs, url=engine_url)
    assert result.returncode == 0, result.stderr
    assert "| default      | 1.000 | 1.000 " in result.stdout and "paper CR^2" in result.stdout
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert (rows[0]["table"], rows[0]["method"], rows[0]["ari"]) == ("means", "default", "1.0")
    assert (tmp_path / "plot.png").read_bytes().startswith(b"\x89PNG")


def test_a_wrong_output_name_is_refused_before_the_run(run_cli):
    result = run_cli("evaluate", "labels", "--index", "any", "--out", "tables.xlsx")
    assert result.returncode == 1 and ".json, .csv" in result.stderr


def test_a_missing_extra_gives_one_line():
    code = "import sys; sys.modules['statsmodels'] = None; from cluster_label.cli.main import main; main()"
    result = subprocess.run(
        [sys.executable, "-c", code, "evaluate", "labels"], capture_output=True, text=True
    )
    assert (
        result.stderr
        == "Error: Evaluation needs an extra. In the project's folder: pip install '.[evaluate]'\n"
    )
