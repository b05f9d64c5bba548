"""Tables by segment, the report, the workbook and the command."""

import csv
import json
from html.parser import HTMLParser
from math import comb

import numpy as np
import openpyxl
import pytest
from typer.testing import CliRunner

from cluster_label import apply_topics, samples
from cluster_label.cli import main
from cluster_label.errors import InputError
from cluster_label.evaluation.topics import evaluate_topics
from cluster_label.topics import Definition, SavedTopics
from cluster_label.topics.report.charts import Box, squarified
from cluster_label.topics.segments import significance

BUS_AND_PARK = SavedTopics([Definition("バス", words={"バス": 1}), Definition("公園", words={"公園": 1})])


def table(values, texts=None):
    rows = [
        {"body": text, "x": value}
        for value, text in zip(values, texts or ["バス"] * len(values), strict=True)
    ]
    return apply_topics(rows, BUS_AND_PARK).by("x")


def cluster(*arguments):
    return CliRunner().invoke(main.app, ["cluster", *map(str, arguments)], catch_exceptions=False)


def test_significance_is_fishers_test_adjusted_for_the_number_of_cells():
    # 9 of one segment's 10 answers and 1 of the other's. The second topic is even.
    p = 2 * sum(comb(10, k) * comb(10, 10 - k) for k in (9, 10)) / comb(20, 10)
    assert significance(np.array([[9, 1], [1, 1]]), np.array([10, 10])) == pytest.approx(
        np.array([[p * 4 / 2] * 2, [1, 1]])
    )


def test_shares_leave_out_blanks_and_only_real_differences_are_marked():
    texts = ["バス"] * 18 + ["公園"] * 2 + ["", "特になし"] + ["バス"] * 4 + ["公園"] * 16
    found = table(["北"] * 22 + ["南"] * 20, texts)
    assert (found.segments, found.sizes) == (["北", "南"], [20, 20])
    assert [(line.label, line.shares, line.marks) for line in found.topics] == [
        ("バス", [0.9, 0.2], [1, -1]),
        ("公園", [0.1, 0.8], [-1, 1]),
    ]
    assert table(["北"] * 3 + ["南"] * 3, ["バス"] * 3 + ["公園"] * 3).topics[0].marks == [0, 0]


def test_dates_go_by_month_numbers_by_band_and_spellings_together():
    months = table(["2024/10/5", "令和6年9月30日", "2024-09-01 10:00", None, "2024年10月"])
    assert (months.is_time, months.segments, months.sizes) == (
        True,
        ["2024-09", "2024-10", "(blank)"],
        [2, 2, 1],
    )
    assert table(list(range(18, 80))).segments[:2] == ["10–19", "20–29"]
    assert table(["１００代", "20代", "２０代 ", "不明"]).segments == ["20代", "１００代", "不明"]
    assert table([f"店{n}" for n in range(100)]).sizes[-1] == 70
    with pytest.raises(InputError, match=r'no column "bodi".*Did you mean "body"'):
        apply_topics([{"body": "バス"}], BUS_AND_PARK).by("bodi")


def test_the_treemap_of_the_paper():
    tiles = squarified([6, 6, 4, 3, 2, 2, 1], Box(0, 0, 6, 4))
    assert np.array(tiles[:4]) == pytest.approx(
        np.array([(0, 0, 3, 2), (0, 2, 3, 2), (3, 0, 12 / 7, 7 / 3), (3 + 12 / 7, 0, 9 / 7, 7 / 3)])
    )
    assert [tile.width * tile.height for tile in tiles] == pytest.approx([6, 6, 4, 3, 2, 2, 1])


def test_users_text_stays_text_in_the_report_and_the_workbook(tmp_path):
    odd = ["=SUM(1,2)バス", '"><script>バス', "<r>バス</r>", "バス\x07{{7*7}}", "http://example.com バス"]
    name, column = '=1+1"><img src=x>', "<i>[a/b]'"
    rows = [{"body": text, column: text, "code": "007", "age": "42"} for text in odd]
    topics = apply_topics(rows, SavedTopics([Definition(name, name, {"バス": 1})]))
    topics.write_report(tmp_path / "report.html", [column], source="<u>")
    tags, texts, parser = set(), [], HTMLParser()
    parser.handle_starttag, parser.handle_data = lambda tag, _: tags.add(tag), texts.append
    parser.feed((tmp_path / "report.html").read_text("utf-8"))
    assert not tags & {"script", "img", "link", "a", "u", "r"} and name in texts and f"{column}別" in texts

    topics.write(tmp_path / "out.xlsx", [column, column], "en")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert book.sheetnames == ["Rows", "Topics", "By <i> a b", "By <i> a b_2"]
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    written = list(book["Rows"].values)[1:]
    assert [row[0].replace("_x0007_", "\x07") for row in written] == odd
    assert written[0][2:5] == ("007", 42, name)


def test_the_whole_job_in_the_terminal(tmp_path):
    saved, report, out = (tmp_path / name for name in ("topics.toml", "report.html", "out.xlsx"))
    for _ in range(2):
        printed = cluster(samples.SURVEY, "--save-topics", saved, "--by", "年代").stdout
    assert "7 saying nothing, 14 blank" in printed and "7.2%  Wi-Fiがつながらない (10)" in printed
    assert "%+" in next(line for line in printed.splitlines() if line.startswith("駐車場が少ない"))
    saved.write_text(saved.read_text("utf-8").replace("トイレが汚い", "トイレの清掃"), "utf-8")
    assert cluster(samples.SURVEY, "--save-topics", saved).exit_code == 2

    more = ["--by", "回答日", "--report", report, "--out", out, "--language", "en", "--json"]
    answer = json.loads(cluster(samples.SURVEY, "--topics", saved, *more).stdout)
    assert answer["segments"][0]["segments"] == ["2025-07", "2025-08", "2025-09"]
    ids = [id for topic in answer["clusters"] for id in topic["documents"]] + answer["ungrouped"]
    assert len(ids) == len(set(ids)) == answer["counts"]["answers"] == 138
    page = report.read_text("utf-8")
    assert all(
        part in page for part in ("トイレの清掃", "Trends: 回答日", "<polyline", 'class="treemap"', "▲")
    )
    assert openpyxl.load_workbook(out).sheetnames == ["Rows", "Topics", "By 回答日"]


def test_a_column_without_answers_is_a_failure_that_says_why(tmp_path):
    (tmp_path / "in.csv").write_text("id,本文\n1,\n2,特になし\n", "utf-8")
    result = cluster(tmp_path / "in.csv")
    assert result.exit_code == 1 and "1 are blank and 1 say nothing" in result.stderr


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
            ["id", "label", "本文", "label_2", "second_label", "theme", "status"],
            ["007", "'=1+1", rows[0][2], "天文台", "", "天文台", "grouped"],
            [*rows[1], "天文台", "", "天文台", "grouped"],
            [*rows[2], "", "", "", "ungrouped"],
        ]
    assert cluster(tmp_path / "in.csv", "--out", tmp_path / "in.csv").exit_code == 2


def test_control_characters_do_not_reach_the_terminal(tmp_path):
    text = "天文台\x1b]0;title\x07\x9b2J\u202eの彗星"
    (tmp_path / "in.json").write_text(json.dumps([{"title": text, "body": text + end} for end in "。！"]))
    tree, as_json = (
        cluster(tmp_path / "in.json", "--by", "title", *flags).stdout for flags in ([], ["--json"])
    )
    assert "天文台" in tree and not set("\x1b\x07\x9b\u202e") & set(tree + as_json)
    assert json.loads(as_json)["hits"]["hits"][0]["_source"]["title"] == text


def test_evaluation_scores_the_classes_that_are_large_enough(comments):
    rows = [{"body": text, "gold": f"class {n // 6}", "dealt": n % 6} for n, text in enumerate(comments)]
    rows.append({"body": "バスの話", "gold": "rare", "dealt": ""})
    assert evaluate_topics(rows, "gold", min_class=2)["agreement"].ami.tolist() == pytest.approx([1, 1, 1])
    assert evaluate_topics(rows, "gold")["agreement"].ami[0] < 0.99
    assert evaluate_topics(rows, "dealt")["agreement"].ami[0] < 0
