"""Which column is taken for what, and what becomes of ids and the other fields."""

import pytest

from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, read_documents, read_restaurants, read_table


def documents(source, **options):
    return list(read_documents(source, ReadOptions(**options)))


def restaurants(source, **options):
    return list(read_restaurants(source, ReadOptions(**options)))


def ids(records):
    return [record.id for record in records]


def test_the_choice_is_reported_once_a_file(save):
    path, said = save("a.csv", "件名,本文\n予算の話,国の予算です\nダムの話,黒部のダムです\n", "cp932"), []
    documents(path, report=said.append)
    assert said == [
        f"{path}: took 件名 for title, 本文 for body; made ids from the content; read it as CP932."
    ]


def test_the_roles_own_name_wins_and_keys_may_differ():
    rows = [
        {"content": "c", "body": "a", "description": "d"},
        {"text": "b"},
        {"content": "c"},
        {"title": "t"},
    ]
    assert [record.fields for record in documents(rows)] == [
        {"title": "", "body": "a", "content": "c", "description": "d"},
        {"title": "", "body": "b"},
        {"title": "", "body": "c"},
        {"title": "t", "body": ""},
    ]


def test_a_choice_far_down_is_reported_too():
    said = []
    documents([{"body": "a"}] * 200 + [{"本文": "b"}], report=said.append)
    assert said == ["the records: further down, also took 本文 for body."]


def test_a_record_without_text_does_not_borrow_another_field():
    with pytest.raises(InputError, match="record 2: found no column for body"):
        documents([{"body": "a", "kind": "news"}, {"kind": "news"}])


@pytest.mark.parametrize("header", ["text,content,year", "Q1,Q2,year"])
def test_ambiguity_lists_the_columns_and_column_settles_it(save, header):
    path = save("a.csv", f"{header}\nfirst,second,2024\n")
    with pytest.raises(InputError, match=f"`columns`, as body=NAME.*{header.replace(',', ', ')}"):
        documents(path)
    assert documents(path, columns={"body": header.split(",")[1].upper()})[0].fields["body"] == "second"


def test_the_only_column_of_text_is_the_body(save):
    path = save("a.csv", "日,Q1,点\n2024年4月1日,駅が遠い,n/a\n2024年4月2日,,3\n2024年4月3日,狭い,4\n")
    said = []
    assert [record.fields["body"] for record in documents(path, report=said.append)] == [
        "駅が遠い",
        "",
        "狭い",
    ]
    assert said[-1] == "Records without any text: 1."


def test_the_only_open_question_of_a_survey_is_the_body(save):
    answers = ["駅が遠い", "特になし", "待合室が狭い", "特になし"]
    rows = [f"{'男女'[n % 2]}性,やや満足,{answer}" for n, answer in enumerate(answers)]
    path = save("a.csv", "\n".join(["性別,Q1 満足度,Q2 ご自由にお書きください", *rows]))
    assert [record.fields["body"] for record in documents(path)] == answers


@pytest.mark.parametrize(
    "rows",
    [
        ["女性,広い,駅が遠い", "女性,静か,狭い"],
        [
            "女性,山田,特にありません",
            "女性,佐藤,特にありません",
        ],  # names are not the text, though only they vary
    ],
)
def test_a_survey_without_one_clear_open_question_is_ambiguous(save, rows):
    with pytest.raises(InputError, match="`columns`, as body=NAME"):
        documents(save("a.csv", "\n".join(["性別,Q1,Q2", *rows])))


@pytest.mark.parametrize("columns", [{"bdy": "本文"}, {"body": "本分"}])
def test_a_wrong_column_option_lists_roles_and_columns(save, columns):
    with pytest.raises(InputError, match=r"roles are id, title, body, url\. The columns are 件名, 本文\."):
        documents(save("a.csv", "件名,本文\na,b\n"), columns=columns)


def test_a_displaced_column_is_kept():
    [record] = documents([{"id": 1, "title": "t", "body": "b"}], columns={"body": "title", "id": ""})
    assert record.fields == {"title": "", "body": "t", "original_id": 1, "original_body": "b"}


def test_columns_are_the_row_as_it_stood(save):
    [record] = documents(save("a.csv", "本文,備考,備考,\n駅 ,,x,\n"))
    assert record.columns == {"本文": "駅 ", "備考": "", "備考_2": "x"}
    assert record.fields == {"title": "", "body": "駅", "備考_2": "x"}


def test_names_that_an_engine_would_refuse_are_changed():
    names = ["", "a..b", "_source", "cluster_label", "cluster_label.words", "title.en", "No.", "a.b"]
    [record] = documents([{"id": 1, "body": "b", "original_source": "mine"} | dict.fromkeys(names, "x")])
    assert list(record.fields)[2:] == [
        *("original_source", "original_", "original_a__b", "original_source_2", "original_cluster_label"),
        *("original_cluster_label_words", "original_title_en", "No.", "a.b"),
    ]


def test_values_that_strict_json_lacks(save):
    big = "123456789012345678901234567890"
    text = (
        f'{{"id": {big}, "body": "a\\ud83d", "x": [NaN, 1e999, {2**63}]}}\n{{"id": {big}1, "body": ["a", 2]}}'
    )
    assert [(record.id, record.fields) for record in documents(save("a.jsonl", text))] == [
        (big, {"title": "", "body": "a\ufffd", "x": [None, None, str(2**63)]}),
        (big + "1", {"title": "", "body": "a\n2"}),
    ]


def test_made_ids_come_from_the_content_not_the_position(save):
    first = ids(documents(save("a.csv", "No,本文,年\n1,駅,2023\n2,店,2023\n3,店,2024\n")))
    moved = ids(documents(save("b.csv", "年,No,body\n2024,1,店\n2023,2,店\n2023,3,駅\n")))
    assert len(set(first)) == 3
    assert moved == first[::-1]
    assert ids(documents([{"body": "駅", "年": 2023}])) == first[:1]


def test_identical_rows_are_all_kept():
    first, _, second, third = ids(documents([{"body": text} for text in ("なし", "駅", "なし", "なし")]))
    assert (second, third) == (f"{first}-2", f"{first}-3")


def test_made_ids_differ_by_area():
    kyoto, sapporo = (restaurants([{"name": "一番"}], area=area)[0].id for area in ("京都", "札幌"))
    assert kyoto != sapporo
    assert restaurants([{"店名": "一番", "エリア": "京都"}])[0].id == kyoto


def test_the_layout_of_municipal_open_data(save):
    text = (
        "NO,都道府県名,市区町村名,名称,名称_カナ,緯度,経度,料金（基本）,料金（詳細）,説明,区分1,区分2,タグ1,タグ2\n"
        '0000000012,静岡県,港市,波寿司,ナミズシ,３４．５,138.25,"1,500円",,地魚の店,お食事,すし,,マグロ;カツオ\n'
    )
    [record] = restaurants(save("a.csv", text, "utf-8-sig"))
    assert record.id == "0000000012"
    assert record.fields == {
        **{"name": "波寿司", "area": "港市", "categories": ["すし", "マグロ", "カツオ"], "genre": "すし"},
        **{"description": "地魚の店", "budget": "1,500円", "lat": 34.5, "lon": 138.25},
        **{"都道府県名": "静岡県", "名称_カナ": "ナミズシ", "区分1": "お食事"},
    }


def test_a_file_without_an_area_asks_for_one(save):
    path = save("a.csv", "店名,住所\n波寿司,港区1-2\n")
    with pytest.raises(InputError, match=r"option `area`.*店名, 住所"):
        restaurants(path)
    assert restaurants(path, area="東京")[0].fields == {"name": "波寿司", "area": "東京", "住所": "港区1-2"}


def test_the_area_option_wins_and_the_column_is_kept():
    [record] = restaurants([{"name": "a", "市区町村名": "港区"}], area="東京")
    assert record.fields == {"name": "a", "area": "東京", "市区町村名": "港区"}


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"categories": "和食、寿司 / 和食"}, {"categories": ["和食", "寿司"]}),
        ({"categories": "['Bars, Pubs', 'Thai']"}, {"categories": ["Bars, Pubs", "Thai"]}),
        ({"categories": ["Parking/Valet", None]}, {"categories": ["Parking/Valet"]}),
        ({"categories": "[]", "budget": " ", "genre": None}, {}),
        ({"genre": "そは\u3099\xa0 処"}, {"genre": "そば 処"}),
        ({"予算（昼）": 900, "予算（夜）": 3000}, {"budget": 3000, "予算（昼）": 900}),
        ({"lat": "35,5", "lng": 0}, {"lat": 35.5, "lon": 0.0}),
        ({"lat": "n/a", "lon": 135}, {}),
    ],
)
def test_restaurant_values(given, expected):
    base = {"name": "a", "area": "b"}
    assert restaurants([base | given])[0].fields == base | expected


def test_judgements(save):
    path = save("a.tsv", "意図\tDoc ID\tRelevance\nデート\t007\t2\n家族\t007\t0\n")
    assert [row.fields for row in read_table(path, "intent", "id", "grade")] == [
        {"intent": "デート", "id": "007", "grade": 2.0},
        {"intent": "家族", "id": "007", "grade": 0.0},
    ]
    path = save("b.csv", "intent,id\nデート,007\n")
    assert next(read_table(path, "intent", "id", optional=["grade"])).fields == {
        "intent": "デート",
        "id": "007",
    }
    with pytest.raises(InputError, match=r"no column for grade.*intent, id"):
        list(read_table(path, "intent", "id", "grade"))
    with pytest.raises(InputError, match='line 2: grade is "good"'):
        list(read_table(save("c.csv", "intent,id,grade\na,1,good\n"), "intent", "id", "grade"))


def test_result_sets(save):
    path = save("a.jsonl", '{"query": "ダム", "ids": ["b", 1]}\n{"query": "無", "ids": []}\n')
    assert [row.fields for row in read_table(path, "query", "ids")] == [
        {"query": "ダム", "ids": ["b", "1"]},
        {"query": "無", "ids": []},
    ]
