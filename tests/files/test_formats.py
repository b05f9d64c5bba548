"""Every way to save the same table gives the same records."""

import datetime
import gzip
import io
import json
import os
import subprocess
import sys
import threading

import numpy as np
import pytest

from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, read_documents

ROWS = [
    {"id": "007", "title": "ダム", "body": "黒部ダムは、富山県にある。\n高さは日本一だ。"},
    {"id": "008", "title": "予算", "body": '国の予算が"成立"した, と報じられた。'},
]
EXPECTED = [(row["id"], {"title": row["title"], "body": row["body"]}) for row in ROWS]
DATA = '007,ダム,"黒部ダムは、富山県にある。\n高さは日本一だ。"\n'
DATA += '008,予算,"国の予算が""成立""した, と報じられた。"\n'
CSV = "id,title,body\n" + DATA
JSONL = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
CELLS = [list(ROWS[0]), *(list(row.values()) for row in ROWS)]


def separated(separator):
    return CSV.replace(", と", "\0").replace(",", separator).replace("\0", ", と")


def read(source, **options):
    return [(record.id, record.fields) for record in read_documents(source, ReadOptions(**options))]


def bodies(source, **options):
    return [fields["body"] for _, fields in read(source, **options)]


TABLES = {
    "clean": CSV,
    "tabs": separated("\t"),
    "semicolons": separated(";"),
    "bars": separated("|"),
    "space after comma": separated(", "),
    "excel hint": "sep=;\n" + separated(";"),
    "crlf": CSV.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "no last line end": CSV.rstrip(),
    "title": "記事の一覧\n\n" + CSV,
    "padded title that names a role": "記事,,\n作成日,2024-04-01,\n" + CSV,
    "comments": "# exported today, by hand\n" + CSV,
    "group names": "記事,,中身\n" + CSV,
    "empty rows": CSV.replace("\n008", "\n\n  \n,,\n008") + ",,\n\x1a",
    "case and width": "ＩＤ, Title ,BODY\n" + DATA,
    "japanese": "記事ID,ﾀｲﾄﾙ,本文（必須）\n" + DATA,
    "padded with NULs": CSV.replace("ダム,", "ダム\0\0,"),
    "last separator": CSV.replace('"\n', '",\n').replace("body", "body,"),
    "joined files": CSV.replace("\n008", "\n\ufeffid,title,body\n008"),
    "pasted with its fence": f"```csv\n{CSV}```\n",
    "ids kept from excel": CSV.replace("007", '="007"'),
}
JSONS = {
    "lines": JSONL,
    "crlf and blank lines": "\n" + JSONL.replace("\n", "\r\n \r\n"),
    "joined files": JSONL.replace("\n", "\n\ufeff", 1),
    "array": json.dumps(ROWS),
    "indented array": json.dumps(ROWS, indent=2),
    "last comma": json.dumps(ROWS)[:-1] + ",]",
    "indented objects": "\n".join(json.dumps(row, indent=2) for row in ROWS),
    "wrapped": json.dumps({"count": 2, "items": ROWS}),
    "wrapped and indented": json.dumps({"name": "export", "items": ROWS}, indent=1),
}


@pytest.mark.parametrize("name", ["a.csv", "A.TSV", "a.txt"])
@pytest.mark.parametrize("form", TABLES)
def test_forms_of_a_table(save, form, name):
    assert read(save(name, TABLES[form])) == EXPECTED


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "export"])
@pytest.mark.parametrize("form", JSONS)
def test_forms_of_json(save, form, name):
    assert read(save(name, JSONS[form])) == EXPECTED


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize("text", [CSV, JSONL], ids=["csv", "jsonl"])
def test_encodings(save, text, encoding, pack):
    assert read(save("export", pack(text.encode(encoding)))) == EXPECTED


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp"])
@pytest.mark.parametrize("control", "\x07\x0b\x1a\x1b")
def test_a_control_character_does_not_hide_the_encoding(save, encoding, control):
    path = save("a.csv", f"本文\n駅が遠いので困る\n店が{control}狭い\n", encoding)
    assert [body[:2] for body in bodies(path)] == ["駅が", "店が"]


def test_the_encoding_may_show_only_far_down(save):
    text = "body\n" + "plain text\n" * 10_000 + "髙橋さんの①番目の意見です\n"
    assert bodies(save("a.csv", text, "cp932"))[-1] == "髙橋さんの①番目の意見です"


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp"])
@pytest.mark.parametrize("shift", ["", "a", "aa"])
def test_a_long_line_is_sampled_between_characters(save, encoding, shift):
    body = shift + "表示された予算の話です" * 10_000
    assert bodies(save("a.json", f'["{body}"]', encoding)) == [body]


def test_a_named_encoding_wins(save):
    assert bodies(save("a.csv", "body\nПривет\n", "koi8-r"), encoding="koi8-r") == ["Привет"]
    assert bodies(save("a.csv", "body\n①㈱\n", "cp932"), encoding="Shift_JIS") == ["①㈱"]
    with pytest.raises(InputError, match="Unknown encoding 'klingon'"):
        read(save("a.csv", CSV), encoding="klingon")


def test_utf16_without_a_mark_is_not_misread(save):
    path = save("a.csv", "本文\n日本の話\n", "utf-16-le")
    with pytest.raises(InputError, match="`encoding`"):
        read(path)
    assert bodies(path, encoding="utf-16-le") == ["日本の話"]


def test_standard_input(monkeypatch, workbook):
    for data in (CSV.encode("cp932"), gzip.compress(JSONL.encode()), workbook(Sheet1=CELLS)):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        assert read("-") == EXPECTED


def test_a_named_pipe(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[CSV.encode()], daemon=True).start()
    assert read(pipe) == EXPECTED


def test_plain_lines_are_taken_as_they_are(save):
    lines = ['"Best" ramen, they say', "内容", "駅が遠い", "a\tb"]
    assert bodies(save("a.txt", "\n\n".join(lines))) == lines


@pytest.mark.parametrize(
    "header", ["本文\n", "Q1\n", "ご意見をお書きください。\n", "調査結果\n\n自由記述\n", ""]
)
def test_a_single_column(save, header):
    text = header + '駅が遠い。\n"二行の\n意見"\n1,000円は高い\n'
    assert bodies(save("a.csv", text)) == ["駅が遠い。", "二行の\n意見", "1,000円は高い"]


def test_commas_below_a_lone_header_are_text(save):
    assert bodies(save("a.csv", "本文\n価格は1,000円\n合計は2,000円\n")) == ["価格は1,000円", "合計は2,000円"]


def test_a_table_without_a_header_keeps_its_first_row(save):
    assert bodies(save("a.csv", "1,駅が遠い\n2,店が狭い\n")) == ["駅が遠い", "店が狭い"]


def test_group_names_above_an_unfamiliar_header(save):
    path = save("a.csv", "基本,,評価\n受付日,Q1,点数\n2024-01-15,駅が遠い,3\n")
    assert read(path)[0][1] == {"title": "", "body": "駅が遠い", "受付日": "2024-01-15", "点数": "3"}


def test_quotes_inside_unquoted_cells(save):
    assert bodies(save("a.tsv", 'id\tbody\n1\t"Best" ramen\n2\t5" disks\n')) == ['"Best" ramen', '5" disks']


def test_a_json_array_of_texts(save):
    assert bodies(save("a.json", '["駅が遠い", "店が狭い"]')) == ["駅が遠い", "店が狭い"]


def test_a_long_json_array_keeps_its_line_numbers(save):
    rows = [{"id": n, "body": "あ" * (n % 300), "x": [-1.5e10, None, True]} for n in range(2000)]
    path = save("a.json", "[\n" + ",\n".join(map(json.dumps, rows)) + "\n]")
    assert [(record.origin, record.columns) for record in read_documents(path)] == [
        (f"{path}, line {n}", row) for n, row in enumerate(rows, 2)
    ]


def test_excel_finds_the_table(save, workbook):
    shifted = [["記事の一覧"], [], *([None, *row] for row in CELLS)]
    said = []
    path = save("a.xlsx", workbook(注意=[["内容"], ["転載禁止"]], 記事=shifted))
    assert read(path, report=said.append) == EXPECTED
    assert "left out the sheets 注意" in said[0]


def test_excel_reads_every_visible_sheet_of_records(save, workbook):
    def hide(book):
        book["old"].sheet_state = "hidden"

    path = save("a.xlsx", workbook(hide, april=CELLS[:2], old=CELLS, may=CELLS[::2]))
    assert read(path) == EXPECTED
    assert list(read_documents(path))[1].origin == f"{path}, sheet may, row 2"


def test_excel_cells_read_as_they_are_shown(save, workbook):
    def pad(book):
        book["s"]["A2"].number_format = "0000"

    rows = [["id", "body", "day", "n", "ok"], [7, "a_x000D_\nb", datetime.date(2024, 4, 1), 3.0, True]]
    assert read(save("a.xlsx", workbook(pad, s=rows))) == [
        ("0007", {"title": "", "body": "a\nb", "day": "2024-04-01", "n": "3", "ok": "TRUE"})
    ]


def test_a_folder(save, tmp_path):
    save("notes/b/か\u3099け.txt", "崖の上の家について。\r\n", "cp932")
    save("notes/a.md", "# ダム\n\n黒部の話")
    save("notes/c.MD", '---\ntitle: "予算"\n---\n国の話')
    save("notes/.git/d.txt", "hidden")
    save("notes/photo.png", b"\x89PNG")
    said = []
    assert read(tmp_path / "notes", report=said.append) == [
        ("notes/a.md", {"title": "ダム", "body": "黒部の話"}),
        ("notes/b/がけ.txt", {"title": "がけ", "body": "崖の上の家について。"}),
        ("notes/c.MD", {"title": "予算", "body": "国の話"}),
    ]
    assert len(said) == 1
    assert "photo.png" in said[0]
    assert read(tmp_path / "notes/a.md") == read(tmp_path / "notes")[:1]


def test_a_folder_of_tables(save, tmp_path):
    save("data/a.csv", CSV)
    save("data/~$a.xlsx", "lock")
    assert read(tmp_path / "data") == EXPECTED


def test_records_in_memory():
    assert read(ROWS) == read(iter(ROWS)) == EXPECTED
    row = {"id": np.int64(1), "本文": "a\ud800", 5: np.array([1.5, np.nan]), "day": datetime.date(2024, 4, 1)}
    assert read([row]) == [("1", {"title": "", "body": "a\ufffd", "5": [1.5, None], "day": "2024-04-01"})]


def test_progress_rises_to_one_over_several_files(save):
    paths = [save(f"{name}.csv", "body\n" + f"{name} some words\n" * 5000) for name in "ab"]
    shares = []
    read(paths, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[0] < 0.25
    assert any(0.6 < share < 0.9 for share in shares)
    assert shares[-1] == 1


def test_importing_is_light():
    code = "import sys, cluster_label.files; print({'numpy', 'openpyxl'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
