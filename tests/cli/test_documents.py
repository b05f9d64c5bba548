"""The commands, as processes."""

import json

from typer.testing import CliRunner

from cluster_label import Documents, samples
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


def test_a_results_page_in_the_terminal(engine, engine_url, index_name):
    hostile = "天文台\x1b]0;owned\x07\x9b2J\u202eの彗星 <b & c"
    records = [
        {"id": str(n), "title": f"記事{n}", "body": hostile, "price": n, "tag": hostile} for n in range(4)
    ]
    Documents(engine, index_name).index(records)

    def run(*arguments):
        result = CliRunner().invoke(main.app, [*arguments, "--index", index_name, "--url", engine_url])
        assert result.exit_code == 0 and not set("\x1b\x07\x9b\u202e") & set(result.output)
        return result.stdout if "--json" in arguments else result.output

    paging = ["--sort", "price:desc", "--from", "1", "--size", "1", "--filter", "price=1.."]
    page = run("search", "彗星", *paging, "--count", "price", "--count", "tag")
    assert "Matches 2 to 2 of 3\n  2. 記事2  price: 2\n" in page and "彗星 <b & c" in page
    assert "price: 1 (1), 2 (1), 3 (1)" in page
    assert json.loads(run("search", "彗星", *paging, "--json"))["hits"]["hits"][0]["_source"] == {
        key: value for key, value in records[2].items() if key != "id"
    }
    assert "best partial matches" in run("search", "彗星はいつ見えますか")
    assert "No document has 火星." in run("search", "彗星", "火星", "--match", "all")
    assert run("suggest", "てんも") == "天文台 (4)\n"


def test_the_demo_shows_the_three_jobs(engine_url, index_name, monkeypatch):
    monkeypatch.setattr(demo, "DOCUMENTS_INDEX", f"{index_name}-documents")
    monkeypatch.setattr(demo, "RESTAURANTS_INDEX", f"{index_name}-restaurants")
    output = CliRunner().invoke(main.app, ["demo", "--url", engine_url], catch_exceptions=False).output
    for text in ("By 年代", "fictional", "ランサムウェア", "in 札幌", "among the dearest here"):
        assert text in output
