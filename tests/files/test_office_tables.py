"""Tables as offices make them. The files in cases/ are made up."""

import csv
import io
from pathlib import Path

import openpyxl
import pytest

from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, read_documents, read_restaurants

CASES = Path(__file__).with_name("cases")
NAMES = ["そば処あおば", "食堂こだま", "鮨ひなた", "麺屋つばめ", "鮨かもめ", "喫茶すずめ"]
BUDGETS = ["900", "800", "6000", "850", "7000", "600"]


def column(records, name):
    return [record.fields.get(name) for record in records]


def restaurants(source, **options):
    return list(read_restaurants(source, ReadOptions(**options)))


def documents(source, **options):
    return list(read_documents(source, ReadOptions(**options)))


@pytest.fixture(params=["as it is", "in the other format"])
def case(request, save, workbook):
    """case("a.csv") is that file, or the same cells as a workbook. A workbook becomes CSV."""

    def find(name, encoding="utf-8-sig"):
        path = CASES / name
        if request.param == "as it is":
            return path
        if path.suffix == ".csv":
            return save("a.xlsx", workbook(s=list(csv.reader(io.StringIO(path.read_text(encoding))))))
        csv.writer(text := io.StringIO()).writerows(openpyxl.load_workbook(path).active.values)
        return save("a.csv", text.getvalue(), "cp932")

    return find


@pytest.fixture(params=["csv", "xlsx"])
def table(request, save, workbook):
    """table("a,b", "1,2") is a file of these rows."""

    def write(*lines):
        if request.param == "csv":
            return save("a.csv", "\n".join(lines) + "\n")
        return save("a.xlsx", workbook(s=[[cell or None for cell in line.split(",")] for line in lines]))

    return write


@pytest.mark.parametrize("name", ["merged.xlsx", "two-row-header.xlsx", "ditto.csv"])
def test_six_restaurants_in_two_areas(case, name):
    records = restaurants(case(name, "cp932"))
    assert column(records, "name") == NAMES
    assert column(records, "area") == ["北町"] * 3 + ["南町"] * 3
    assert column(records, "budget") == BUDGETS


@pytest.mark.parametrize("name", ["licences.csv", "standard.csv"])
def test_the_governments_lists(case, name):
    records = restaurants(case(name))
    assert column(records, "name") == NAMES
    assert column(records, "area") == ["北町市"] * 3 + ["南町市"] * 3
    assert column(records, "genre")[:2] == ["そば", "定食"]


def test_notes_under_the_table_are_left_out_and_reported(case):
    said = []
    assert column(restaurants(case("notes.csv", "cp932"), area="北町", report=said.append), "name") == NAMES
    assert said[-1].endswith("s 9, 10.")


@pytest.mark.parametrize("body", ["Q2", "保育園やバスなど市政へのご意見をお書きください。", None])
def test_a_survey_tools_three_header_rows(case, body):
    bodies = column(documents(case("three-header-rows.csv"), columns={"body": body} if body else {}), "body")
    assert (len(bodies), bodies[0]) == (30, "保育園の定員を増やしてください。")


def test_japanese_date_formats(save, workbook):
    [record] = documents(CASES / "japanese-dates.xlsx")
    assert list(record.fields.values())[2:] == ["2024-04-01"] * 5

    def style(book):
        book["s"]["B2"].number_format = '[$-411]ggge"年"'
        book["s"]["C2"].number_format = "[<=999]000;[<=9999]000\\-00;000\\-0000"

    [record] = documents(save("a.xlsx", workbook(style, s=[["body", "年", "〒"], ["a", 45383, 600001]])))
    assert (record.fields["年"], record.fields["〒"]) == ("2024-04-01", "060-0001")


def test_an_old_workbook():
    common = {"area": "北町", "開店日": "2024-04-01"}
    assert [(record.id, record.fields) for record in restaurants(CASES / "merged.xls")] == [
        ("007", common | {"name": "そば処あおば", "個室": "TRUE"}),
        ("008", common | {"name": "食堂こだま", "個室": "FALSE"}),
    ]


def test_windows_euc():
    said = []
    bodies = column(documents(CASES / "windows-euc.csv", report=said.append), "body")
    assert (bodies[0][:5], bodies[-1]) == ("ドライバー", "①㈱")
    assert "EUC-JP" in said[0]


@pytest.mark.parametrize(("encoding", "name"), [("cp932", "CP932"), ("euc_jp", "EUC-JP"), ("utf-8", "UTF-8")])
def test_one_bad_byte_spoils_one_row(save, encoding, name):
    upper, lower = "本文\n駅が遠いので困る\n店が".encode(encoding), "\n待ち時間が長い\n".encode(encoding)
    path = save("a.csv", upper + b"\x85" + lower)
    with pytest.raises(InputError, match=f"line 3: it is not valid {name}"):
        documents(path)
    assert column(documents(path, skip_bad=True), "body") == ["駅が遠いので困る", "待ち時間が長い"]


@pytest.mark.parametrize("comma", [", ", ",", "，", "; "])
def test_a_text_file_with_a_comma_on_each_line_is_lines(save, comma):
    text = (CASES / "lines.txt").read_text().replace(", ", comma)
    assert column(documents(save("a.txt", text)), "body") == text.splitlines()


def test_a_text_file_with_an_unfamiliar_header_is_a_table(save):
    assert column(documents(save("a.txt", "点,声\n3,駅が遠い\n4,店が狭い\n")), "body") == [
        "駅が遠い",
        "店が狭い",
    ]


@pytest.mark.parametrize(
    "header",
    [
        ["エリア,店名,予算,", ",,昼,夜"],
        ["エリア,店名,予算（昼）,予算（夜）", ",,-,-"],
        ["エリア,店名,予算,予算", "エリア,店名,昼,夜"],
        ["店舗,,予算,", "エリア,店名,昼,夜"],
        ["飲食店一覧,,,令和6年4月現在", "エリア,店名,予算,", ",,昼,夜", ",,（円）,（円）"],
        ["基本情報,,料金等,", "エリア,店名,予算（昼）,予算（夜）", "-,-,円,円"],
        ["エリア,店名,予算（昼）,予算（夜）", ",,単位：円,"],
    ],
)
def test_headers_of_several_rows(table, header):
    records = restaurants(table(*header, "北町,あおば,1000,900", *header[-2:], "南町,つばめ,700,850"))
    assert [record.fields for record in records] == [
        {"name": "あおば", "area": "北町", "budget": "900", "予算（昼）": "1000"},
        {"name": "つばめ", "area": "南町", "budget": "850", "予算（昼）": "700"},
    ]


def test_three_levels(table):
    [record] = restaurants(
        table("エリア,店名,席数,,,", ",,一階,,二階,", ",,卓,座敷,卓,座敷", "北町,あおば,1,2,3,4")
    )
    assert list(record.fields)[2:] == [
        "席数（一階 卓）",
        "席数（一階 座敷）",
        "席数（二階 卓）",
        "席数（二階 座敷）",
    ]


def test_questions_under_their_codes(table):
    path = table("Q1,Q2", "満足度を選んでください,ご意見をお書きください", "3,駅が遠い", "4,店が狭い")
    assert column(documents(path), "body") == ["駅が遠い", "店が狭い"]


@pytest.mark.parametrize(
    "rows",
    [
        ["Q1,本文", "未記入,駅が遠い", "3,狭い", "4,広い"],
        ["分類,本文,", ",駅が遠い,済", "交通,狭い,"],
        ["id,本文", ",（無回答）", "2,狭い"],
        ["本文,年齢", "広い,30", "※駐車場について,", "狭い,40", "※バスについて,"],
        ["本文,年齢", "広い,30", ",", "駅が遠い。,"],
    ],
)
def test_records_that_look_like_headers_or_notes_are_kept(table, rows):
    assert len(documents(table(*rows))) == len([row for row in rows[1:] if row != ","])


@pytest.mark.parametrize(
    "below",
    [
        ["※予算は申告による"],
        ["", "出典,商工課,"],
        ["（注1）税込み,,", "ただし酒類を除く,,"],
        ["合計,,1700", "Source: the town,,"],
        [",,", "令和6年4月1日現在,,"],
    ],
)
def test_what_stands_under_a_table(table, below):
    path = table("店名,ジャンル,予算", "あおば,そば,900", "こだま,定食,800", *below)
    assert column(restaurants(path, area="北町"), "name") == ["あおば", "こだま"]


def test_ditto_words_repeat_a_value_but_not_another_persons_answer(table):
    records = documents(table("地区,本文", "北町,駅が遠い", "同上,同上", " 〃 ,狭い"))
    assert [list(record.columns.values()) for record in records][1:] == [["北町", "同上"], ["北町", "狭い"]]
    with pytest.raises(InputError, match="地区 is a ditto mark with no value above it"):
        documents(table("地区,本文", "〃,駅が遠い"))


def test_a_missing_area_is_not_taken_from_above(table):
    with pytest.raises(InputError, match="4: it has no area"):
        restaurants(table("エリア,店名", "北町,あおば", "北町,こだま", ",ひなた"))


def test_addresses_give_the_area_where_no_column_does(table):
    records = restaurants(table("店名,住所", "あおば, 東京都府中市1-2", "こだま,〒600-0001 京都府京都市3"))
    assert column(records, "area") == ["東京都", "京都府"]
    assert records[0].fields["住所"] == "東京都府中市1-2"


def test_unanswered_rows_of_a_single_question(table):
    path = table("ご意見", "駅が遠い", "", "", "狭い", "")
    assert column(documents(path, keep_empty_rows=True), "body") == ["駅が遠い", "", "", "狭い"]
    assert column(documents(path), "body") == ["駅が遠い", "狭い"]


def test_sheets_with_the_same_unfamiliar_header_are_all_read(save, workbook):
    path = save("a.xlsx", workbook(七月=[["Q1", "Q2"], [3, "駅が遠い"]], 八月=[["Q1", "Q2"], [4, "狭い"]]))
    assert column(documents(path), "body") == ["駅が遠い", "狭い"]
