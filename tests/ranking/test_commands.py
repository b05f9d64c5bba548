import orjson
import pytest
from typer.testing import CliRunner

from cluster_label.cli.main import app


@pytest.fixture
def run(engine_url):
    def invoke(index, *arguments):
        result = CliRunner().invoke(
            app, ["restaurants", *arguments, "-i", index, "--url", engine_url], catch_exceptions=False
        )
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


def test_rank_takes_lists_of_examples(run, indexed):
    arguments = [
        "rank",
        "--like",
        "札幌-58",
        "札幌-59",
        "--unlike",
        "札幌-01",
        "京都-01",
        "--to",
        "東京",
        "--size",
        "3",
    ]
    expected = indexed.rank(["札幌-58", "札幌-59"], "東京", unlike=["札幌-01", "京都-01"], size=3)
    hits = orjson.loads(run(indexed.name, *arguments, "--json"))["hits"]["hits"]
    assert [(hit["_id"], hit["_score"]) for hit in hits] == [
        (hit.restaurant.id, hit.score) for hit in expected.hits
    ]
    assert hits[0]["_source"]["area"] == "東京"
    assert hits[0]["reasons"][0] in run(indexed.name, *arguments)
    assert orjson.loads(run(indexed.name, *arguments, "--show-query")) == expected.query


def test_areas_and_find(run, indexed):
    assert "local specialities: ジンギスカン" in run(indexed.name, "areas")
    assert "札2番館  [札幌-02]  ジンギスカン  1,081" in run(
        indexed.name, "find", "ジンギスカン", "--area", "札幌"
    )


def test_a_spreadsheet_of_one_area_ranks_and_cannot_command_the_terminal(run, index_name, tmp_path):
    file = tmp_path / "shops.csv"
    file.write_text("店名,ジャンル,予算\n松,寿司,5千円\n竹\x1b[2J,寿司,4千円\n梅,そば,800円\n", "cp932")
    assert "3 restaurants in 1 area," in run(index_name, "index", str(file), "--area", "焼津")
    output = run(index_name, "rank", "--like", "松", "--to", "焼津")
    assert "1. 竹 [2J" in output
    assert "\x1b" not in output
