"""Choosing among columns: people's names, uploads, and items with fields of their own."""

import pytest

from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, Upload, read_columns, read_documents, read_items

COMMENTS = ["配送が遅い", "店員が親切でした", "駐車場が少ない"]


@pytest.mark.parametrize("header", ["name,comment", "name,Q5", "氏名,Q5", "Q1,Q5"])
@pytest.mark.parametrize(
    "people", [("伊藤 愛", "佐々木美咲", "高橋　健太様"), ("Mary Smith", "J. O'Neil", "Ann McKay")]
)
def test_peoples_names_are_neither_title_nor_body(save, header, people):
    path = save("a.csv", "\n".join([header, *map(",".join, zip(people, COMMENTS, strict=True))]))
    column = header.partition(",")[0]
    records = [(r.fields["title"], r.fields["body"], r.fields[column]) for r in read_documents(path)]
    assert records == list(zip([""] * 3, COMMENTS, people, strict=True))
    assert [column.role for column in read_columns(path)] == [None, "body"]


@pytest.mark.parametrize(("name", "body"), [("田中商店", "comment"), ("Grand Hotel", "description")])
def test_the_name_of_a_thing_is_its_title(name, body):
    assert next(read_documents([{"name": name, body: "広い"}])).fields["title"] == name


def test_a_person_is_the_title_of_an_article_and_else_the_report_says_why_not():
    assert next(read_documents([{"name": "Ann Lee", "text": "A life. " * 99}])).fields["title"] == "Ann Lee"
    said = []
    next(read_documents([{"name": "Ann Lee", "text": "Too slow."}], ReadOptions(report=said.append)))
    assert "people's names" in said[0]


def test_an_upload_lists_its_columns_where_no_body_can_be_told(workbook):
    rows = [
        ["日付", "満足度", "良い点", "悪い点"],
        ["2024/9/5", 5, "近い", COMMENTS[0]],
        ["2024/9/6", 5, "安い"],
    ]
    upload = Upload("回答.xlsx", workbook(回答=rows))
    assert [(c.name, c.filled, c.distinct, c.kind, c.role) for c in read_columns(upload)] == [
        ("日付", 2, 2, "date", None),
        ("満足度", 2, 1, "long", None),
        ("良い点", 2, 2, "keyword", None),
        ("悪い点", 1, 1, "keyword", "body"),
    ]
    with pytest.raises(InputError, match=r"^回答\.xlsx, sheet 回答: found no column for body"):
        list(read_documents(upload))


def test_items_have_the_fields_that_the_caller_names(save):
    path = save(
        "a.csv", 'ホテル名,エリア,Price,種別,HP,駅\n青葉荘,北町,"9,000円",旅館;温泉,https://a.test,北\n'
    )
    named = {"numbers": ["price", "広さ"], "categories": ["種別"]}
    expected = {"name": "青葉荘", "area": "北町", "HP": "https://a.test", "駅": "北"}
    expected |= {"price": "9,000円", "種別": ["旅館", "温泉"]}
    assert next(read_items(path, **named)).fields == expected
    as_restaurant = save("b.csv", path.read_text().replace("ホテル名", "店名"))
    assert next(read_items(as_restaurant, restaurants=True, **named)).fields == expected


def test_html_files_in_a_folder_are_documents(save):
    page = "<html><title>医療費 &amp; 控除</title><p>医療費<b>控除</b></p></html>"
    folder = save("site/a.html", page, "cp932").parent
    save("site/b.HTM", "<p>見出しなし</p>")
    assert [(r.id, r.fields["title"], r.fields["body"]) for r in read_documents(folder)] == [
        ("site/a.html", "医療費 &amp; 控除", page),
        ("site/b.HTM", "b", "<p>見出しなし</p>"),
    ]
