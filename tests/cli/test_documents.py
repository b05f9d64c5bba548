"""The commands, as processes."""

import csv
import json

from typer.testing import CliRunner

from cluster_label import samples
from cluster_label.cli import demo, main


def test_index_search_list_and_delete(run_cli, engine_url, index_name):
    def run(*arguments):
        return run_cli(*arguments, "--index", index_name, url=engine_url)

    indexed = run("index", samples.DOCUMENTS)
    assert "149 documents" in indexed.stdout and engine_url in indexed.stdout
    again = run("index", samples.DOCUMENTS)
    assert again.returncode == 1 and "--replace" in again.stderr and "Traceback" not in again.stderr

    answer = json.loads(
        run("search", "ウイルス", "-ワクチン", "-india", "--filter", "fictional=true", "--json").stdout
    )
    assert {"hits", "clusters", "info"} <= answer.keys()
    assert answer["hits"]["hits"] and not any(
        "ワクチン" in hit["_source"]["body"] for hit in answer["hits"]["hits"]
    )
    assert all(
        {"id", "label", "phrases", "documents", "concordance", "filter", "total"} <= c.keys()
        for c in answer["clusters"]
    )
    assert all(isinstance(value, str) for value in answer["info"].values())
    assert "ランサムウェア (10)" in run("search", "ウイルス").stdout

    assert "148 documents" in run("delete", "--id", "article-001").stdout
    assert "148 documents" in run("reindex").stdout
    assert index_name in run_cli("indices", url=engine_url).stdout
    assert run("delete").returncode == 0
    assert "No index named" in run("search", "ウイルス").stderr


def test_cluster_needs_no_engine_and_keeps_every_column(run_cli, tmp_path):
    rows = [
        ["007", "=1+1", "天文台で彗星を見た"],
        ["008", "", "天文台の望遠鏡と彗星"],
        ["009", "x", "関係のない昼食"],
    ]
    with (tmp_path / "in.csv").open("w", encoding="cp932", newline="") as file:
        csv.writer(file).writerows([["id", "label", "本文"], *rows])
    assert run_cli("cluster", tmp_path / "in.csv", "--out", tmp_path / "out.csv").returncode == 0
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file)) == [
            ["id", "label", "本文", "label_2"],
            ["007", "'=1+1", rows[0][2], "天文台"],
            [*rows[1], "天文台"],
            [*rows[2], ""],
        ]
    assert (
        "overwrite the input" in run_cli("cluster", tmp_path / "in.csv", "--out", tmp_path / "in.csv").stderr
    )


def test_control_characters_do_not_reach_the_terminal(run_cli, tmp_path):
    text = "天文台\x1b]0;owned\x07\x9b2J\u202eの彗星"
    (tmp_path / "in.json").write_text(json.dumps([{"title": text, "body": text + end} for end in "。！"]))
    tree, as_json = (run_cli("cluster", tmp_path / "in.json", *flags).stdout for flags in ([], ["--json"]))
    assert "天文台" in tree and not set("\x1b\x07\x9b\u202e") & set(tree + as_json)
    assert json.loads(as_json)["hits"]["hits"][0]["_source"]["title"] == text


def test_the_demo_shows_both_jobs(engine_url, index_name, monkeypatch):
    monkeypatch.setattr(demo, "DOCUMENTS_INDEX", f"{index_name}-documents")
    monkeypatch.setattr(demo, "RESTAURANTS_INDEX", f"{index_name}-restaurants")
    output = CliRunner().invoke(main.app, ["demo", "--url", engine_url], catch_exceptions=False).output
    assert all(
        text in output for text in ("fictional", "ランサムウェア", "in 札幌", "among the dearest here")
    )
