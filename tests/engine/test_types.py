"""Users' own fields: their types, odd names, and rows without ids."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from cluster_label import Documents, ReadOptions
from cluster_label.engine import read_manifest
from cluster_label.engine.field_types import MAX_FIELDS, FieldTypes
from cluster_label.engine.operations import Write
from cluster_label.errors import InputError

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def documents(engine, index_name):
    return Documents(engine, index_name)


def ids(documents, query=None, **body):
    answer = documents.engine.search(documents.name, {"query": query or {"match_all": {}}, **body})
    return [hit["_id"] for hit in answer["hits"]["hits"]]


def fields_of(documents):
    return FieldTypes.of(read_manifest(documents.engine, documents.name))


@pytest.mark.parametrize("first", ["price.csv", "price.jsonl"])
def test_a_price_is_a_number_and_stays_one(documents, first):
    documents.index(CASES / first)
    documents.index(CASES / "price-more.csv", append=True)
    assert ids(documents, {"range": {"price": {"gte": 2000}}}, sort="price") == ["4", "3"]


def test_spelt_values_under_japanese_headers(documents, tmp_path):
    file, notes = tmp_path / "shops.csv", []
    file.write_text(
        "id,本文,価格（税込）,公開日,在庫,地区,席数\n"
        'a,寿司,"1,200",令和6年9月5日,TRUE,0600001,10\n'
        "b,蕎麦,９００,2024/10/1,false,1000001,20\n"
        "c,天丼,-,2023-12-31,true,1000002,30\n"
        "d,鰻重,15000,,,,応相談\n",
        "utf-8",
    )
    documents.index(file, options=ReadOptions(report=notes.append))
    types = {name: field.type for name, field in fields_of(documents).items()}
    assert types == {
        "価格（税込）": "long",
        "公開日": "date",
        "在庫": "boolean",
        "地区": "keyword",
        "席数": "keyword",
    }
    assert any("席数" in note and "応相談" in note for note in notes)
    assert ids(documents, sort="価格（税込）") == ["b", "a", "d", "c"]
    assert ids(documents, {"range": {"公開日": {"gte": "2024-01-01"}}}, sort="公開日") == ["a", "b"]
    total = documents.engine.search(documents.name, {"aggs": {"it": {"sum": {"field": "価格（税込）"}}}})
    assert total["aggregations"]["it"]["value"] == 17100
    for name, value in (("価格（税込）", "1,200"), ("公開日", "2024/9/5"), ("地区", "0600001")):
        assert ids(documents, fields_of(documents).filter(name, value)) == ["a"]


def test_an_append_adds_fields_in_place_and_never_retypes_one(documents, tmp_path):
    documents.index(CASES / "price.csv")
    generation = read_manifest(documents.engine, documents.name).generation
    documents.index([{"id": "a", "body": "新", "rating": 4, "at": "2024-09-05T01:02:03.456Z"}], append=True)
    documents.index([{"id": "b", "body": "新", "rating": 4.5}], append=True)
    assert ids(documents, {"range": {"rating": {"gt": 4.2}}}) == ["b"]
    assert documents.live.get("a")["_source"]["at"] == "2024-09-05T01:02:03.456Z"
    assert ids(documents, {"range": {"at": {"gt": "2024-09-05T01:02:03.400Z"}}}) == ["a"]

    (file := tmp_path / "more.csv").write_text("id,body,price,color\nc,x,100,red\nd,y,時価,blue\n", "utf-8")
    with pytest.raises(InputError, match=r"more\.csv, line 3: The field 'price'.*時価"):
        documents.index(file, append=True)
    for value in (1.5, {"yen": 1}, True):
        with pytest.raises(InputError, match="'price'"):
            documents.index([{"id": "c", "body": "x"}, {"id": "d", "body": "y", "price": value}], append=True)
    assert len(ids(documents)) == 5 and "color" not in fields_of(documents)
    assert read_manifest(documents.engine, documents.name).generation == generation
    documents.reindex()
    assert [fields_of(documents)[name].type for name in ("price", "rating")] == ["long", "double"]


def test_two_writers_who_bring_one_field_agree_on_its_type(documents):
    documents.index(CASES / "price.csv")

    def write(value):
        (outcome,) = documents.live.write(
            [Write("index", str(value), {"body": "x", "size": value})], refresh="true"
        )
        return isinstance(outcome, dict)

    with ThreadPoolExecutor(2) as pool:
        number_is_in, text_is_in = pool.map(write, [30, "大"])
    assert number_is_in and fields_of(documents)["size"].type == ("keyword" if text_is_in else "double")
    assert ids(documents, {"term": {"size": 30}}) == ["30"]


def test_dotted_and_odd_names_keep_their_values(documents):
    assert documents.index(CASES / "dotted-columns.csv") == 2
    odd = {"a.b": 1, "No.": 2, "": 3, "_id": 4, "title.en": 5, "Q1．1": 6, "cluster_label.x": 7, "Q1.2": None}
    writes = [Write("index", "odd", {"body": "x", **odd}), Write("update", "odd", {"a": 8})]
    assert [outcome["result"] for outcome in documents.live.write(writes)] == ["created", "updated"]
    del odd["Q1.2"]
    documents.reindex()
    stored, types = documents.live.get_many(["1", "odd"]), fields_of(documents)
    assert stored["1"] == {"title": "", "body": "配送が遅い", "Q1": 3, "Q1.1": 4}
    assert stored["odd"] == {"title": "", "body": "x", "a": 8, **odd}
    assert ids(documents, {"range": {"a.b": {"gte": 1}}}) == ["odd"]
    assert ids(documents, types.filter("Q1.1", 5)) == ids(documents, types.filter("Q1", 5)) == ["2"]
    assert all(ids(documents, types.filter(name, value)) == ["odd"] for name, value in odd.items())
    assert documents.search("配送").hits[0].source == stored["1"]


def test_fields_past_the_limit_are_kept_and_can_be_filtered(documents):
    wide = {f"f{number}": number for number in range(MAX_FIELDS + 50)}
    documents.index([{"id": "wide", "body": "x", **wide}])
    documents.index([{"id": "more", "body": "y", "f1.1": 1, "extra": 2}], append=True)
    assert documents.live.get("more")["_source"] == {"title": "", "body": "y", "f1.1": 1, "extra": 2}
    assert ids(documents, fields_of(documents).filter(f"f{MAX_FIELDS + 9}", MAX_FIELDS + 9)) == ["wide"]


def test_rows_without_ids_neither_overwrite_each_other_nor_double(documents):
    documents.index(CASES / "jan.csv")
    assert [documents.index(CASES / name, append=True) for name in ("feb.csv", "jan.csv")] == [4, 4]
