import re

import orjson
import pytest
from typer.testing import CliRunner

from cluster_label.cli.main import app


@pytest.fixture
def command(engine_url):
    def invoke(*arguments):
        result = CliRunner().invoke(app, [*map(str, arguments), "--url", engine_url], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return invoke


@pytest.fixture
def run(command):
    return lambda index, *arguments: command("restaurants", *arguments, "-i", index)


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


def test_a_hotel_site(command, index_name, tmp_path):
    file, more = tmp_path / "hotels.csv", tmp_path / "more.csv"
    rows = [
        f"{a}{n},宿{a}{n},{a},{k * n}㎡,{'旅館' if n % 2 else '民宿'}"
        for a, k in (("Oita", 2), ("Tokyo", 1))
        for n in range(1, 31)
    ]
    file.write_text("\n".join(["id,ホテル名,エリア,広さ,種別", *rows]), "cp932")
    more.write_text("id,ホテル名,エリア,広さ,種別\nnew,新館,tokyo,29㎡,旅館\n")
    schema = ["--number", "広さ", "--category", "種別"]
    assert "60 items in 2 areas" in command("items", "index", file, *schema, "-i", index_name)
    assert "61 items in 2 areas" in command("items", "index", more, "--append", "-i", index_name)
    assert "now has 60 items" in command("delete", "--id", "Tokyo27", "-i", index_name)
    assert re.search(f"{index_name} +60 items; 2 changes since the fit", command("indices"))

    copy = f"{index_name}-copy"
    assert "with 60 items" in command("reindex", "--from", index_name, "-i", copy)
    options = "--like Oita27 Oita29 gone --skip-missing --to ＴＯＫＹＯ --filter 広さ=28.. --filter 種別=旅館"
    for name in (index_name, copy):
        ranked = command(
            "items", "rank", *options.split(), "--exclude", "Tokyo29", "--lang", "ja", "-i", name
        )
        assert "1. 新館  [new]  旅館  広さ 29㎡\n" in ranked
        assert "広さがエリア内で大きいほう" in ranked
        assert "2." not in ranked
    assert "広さ: typical" in command("items", "areas", "-i", copy)
    assert command("items", "find", "--sort", "広さ:desc", "--from", 1, "-i", copy).startswith("宿Oita29 ")


def test_a_copy_of_restaurants_holds_restaurants(command, indexed, index_name):
    assert "with 180 restaurants" in command("reindex", "--from", indexed.name, "-i", index_name)
    assert re.search(f"{index_name} +180 restaurants", command("indices"))
    rank = ["restaurants", "rank", "--like", "札幌-30", "--to", "東京", "-i"]
    assert command(*rank, index_name) == command(*rank, indexed.name)
