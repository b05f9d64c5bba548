"""`evaluate ranking` on the sample restaurants, judged by their categories."""

import json
import uuid

import pandas as pd
import pytest
from pytest import approx

from cluster_label import ranking, samples
from cluster_label.engine import delete_index, list_indices
from cluster_label.errors import InputError
from cluster_label.evaluation import evaluate_ranking, open_judged
from cluster_label.evaluation.domains import FOLDS, fold_scores
from cluster_label.evaluation.rankers import METHODS, InMemory, on_engine
from cluster_label.files import read_restaurants

RECORDS = list(read_restaurants(samples.RESTAURANTS))
AREAS = sorted({record.fields["area"] for record in RECORDS})[:3]
JUDGEMENTS = [
    {"intent": intent, "id": record.id, "grade": 2}
    for intent in ("居酒屋", "ラーメン")
    for record in RECORDS
    if intent in record.fields["categories"]
]


@pytest.fixture(scope="module")
def index(engine):
    name = f"test-{uuid.uuid4().hex[:12]}"
    ranking.Restaurants(engine, name).index(samples.RESTAURANTS)
    yield name
    delete_index(engine, name)


@pytest.fixture(scope="module")
def judged(engine, index):
    with open_judged(engine, index=index, judgements=JUDGEMENTS, areas=AREAS, min_relevant=3) as opened:
        yield opened


@pytest.mark.parametrize("method", ranking.METHODS)
def test_a_search_sent_again_gives_what_rank_gives(judged, method):
    ranker = on_engine(judged.index, method)
    for search in judged.searches(3, 1, 0)[:2]:
        hits = judged.index.rank(search.examples, search.target, method=method).hits
        assert ranker(search) == [hit.restaurant.id for hit in hits]


@pytest.mark.parametrize("method", ["default", "rap-svm"])
def test_the_ablation_with_all_points_is_the_product(judged, method):
    search = judged.searches(None, 1, 0)[0]
    in_memory, by_engine = InMemory(judged).rank(method, search), on_engine(judged.index, method)(search)
    assert len(set(in_memory) & set(by_engine)) >= 9  # the index rounds its statistics


def test_every_method_finds_a_category(judged, deleted, tmp_path):
    report = evaluate_ranking(judged, experiments=["methods", "ablation"])
    overall = report["by_intent"].set_index("intent").loc["all searches"]
    assert overall.index.tolist() == list(METHODS) and overall.min() > 0.6
    assert report["anova"]["df_between"].item() == len(METHODS) - 1
    assert len(report["tests"]) == 2 * (len(METHODS) - 1)
    ablation = report["ablation"].set_index("points")["rap-svm"]
    assert ablation[["none", "all"]].tolist() == approx(overall[["svm", "rap-svm"]].tolist(), abs=0.01)
    assert len(deleted) == 1  # the copy for more_like_this
    report.plot(tmp_path / "ranking.pdf")
    report.write(tmp_path / "ranking.json")
    assert json.loads((tmp_path / "ranking.json").read_bytes()) == report.to_json()


def test_folds_hold_out_what_they_test_on(judged):
    tested = []

    def measure(method, ranker, searches):
        for search in searches:
            if search.source.split()[1] == search.target.split()[1] == AREAS[0] and search.intent == "居酒屋":
                assert {*search.examples, *search.grades} == judged.grades["居酒屋"][AREAS[0]].keys()
                assert not {*search.examples} & {*ranker(search), *search.grades}
                tested.extend(search.grades)
        return pd.DataFrame(searches)

    assert len(list(fold_scores(judged, ["nns"], None, 0, measure))) == FOLDS
    assert sorted(tested) == sorted(judged.grades["居酒屋"][AREAS[0]])


def test_the_command_gives_the_source_by_target_table(run_cli, engine, engine_url, index, tmp_path):
    file = tmp_path / "judgements.csv"
    file.write_text("intent,id\n" + "".join(f"{row['intent']},{row['id']}\n" for row in JUDGEMENTS), "utf-8")
    arguments = ["--index", index, "--judgements", file, "--experiment", "domains", "--intent", "居酒屋"]
    arguments += [word for area in AREAS for word in ("--area", area)]
    result = run_cli(
        "evaluate",
        "ranking",
        *arguments,
        "--examples",
        3,
        "--json",
        "--plot",
        tmp_path / "p.png",
        url=engine_url,
    )
    assert result.returncode == 0, result.stderr
    tables = json.loads(result.stdout)
    rows = [row for row in tables["source_by_target"] if row["method"] == "svm"]
    assert [row["source"] for row in rows] == AREAS
    (test,) = (row for row in tables["in_and_out"] if row["method"] == "svm")
    assert test["in_domain"] == approx(sum(row[row["source"]] for row in rows) / 3)
    assert [0 < row["a_distance"] <= 2 for row in tables["a_distance"]] == [True] * 3
    assert index in [found.name for found in list_indices(engine)]


@pytest.mark.parametrize(
    ("rows", "choices", "message"),
    [
        ([{"intent": "a", "id": "none"}], {}, "no restaurant has the id 'none'"),
        ([{"intent": "a", "id": RECORDS[0].id, "grade": 0.5}], {}, "whole number"),
        ([{"intent": "a", "id": RECORDS[0].id, "grade": grade} for grade in (1, 2)], {}, "another grade"),
        ([{"intent": "a", "id": RECORDS[0].id}], {}, "in two areas"),
        (JUDGEMENTS, {"intents": ["寿司"]}, "no intent '寿司'"),
        (JUDGEMENTS, {"areas": ["月"]}, "no area '月'"),
    ],
)
def test_bad_judgements_are_named(engine, index, rows, choices, message):
    with (
        pytest.raises(InputError, match=message),
        open_judged(engine, index=index, judgements=rows, **choices) as judged,
    ):
        evaluate_ranking(judged)
