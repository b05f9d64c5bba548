"""Bad input stops the run with its place and cause, or is skipped and reported."""

import gzip
import json
import re

import pytest

from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, read_documents, read_restaurants

GOOD = '{"id": "1", "body": "a"}\n'
LAST = '{"id": "9", "body": "z"}\n'
JAPANESE = "id,body\n1,これは日本語で書かれた文章です。\n".encode()
# File name, content, the bad line, its cause, and the ids that --skip-bad keeps.
BAD = [
    ("a.jsonl", GOOD + "{oops}\n" + LAST, 2, "not valid JSON", "19"),
    ("a.jsonl", '{"id": "0", "bo\n' + GOOD + LAST, 1, "cut off", "19"),
    ("a.jsonl", GOOD + LAST[:-5], 2, "cut off", "1"),
    ("a.jsonl", GOOD + "[1]\n" + LAST, 2, "not a JSON object", "19"),
    ("a.jsonl", GOOD + GOOD + LAST, 2, r'id "1" is a duplicate of .*a\.jsonl, line 1', "19"),
    ("a.jsonl", GOOD + '{"id": [2], "body": "b"}\n' + LAST, 2, "not text or a number", "19"),
    ("a.jsonl", GOOD + '{"id": 2, "body": {"a": 1}}\n' + LAST, 2, "body is an object", "19"),
    ("a.jsonl", GOOD + json.dumps({"id": "あ" * 171, "body": "b"}), 2, "512 bytes", "1"),
    ("a.json", f"[{GOOD},\n{LAST.strip()}", 3, "cut off", "19"),
    ("a.json", f"[{GOOD},\n{LAST[:-5]}", 3, "cut off", "1"),
    ("a.json", f"[{GOOD}{LAST}]", 2, "comma is missing", "1"),
    ("a.csv", 'id,body\n1,"a\nb"\n2,b,c\n9,z\n', 4, "3 cells, the header 2", "19"),
    ("a.csv", "id,title,body\n1,a,a\n9,z,z\n2,b", 4, "2 of the header's 3 cells", "19"),
    ("a.csv", 'id,body\n1,a\n2,"cut\noff', 3, "never closed", "1"),
    ("a.csv", 'id,body\n1,a\n2,"open\n3,"c"\n9,z\n', 3, "to line 4 do not pair up", "19"),
    ("a.csv", JAPANESE + "2,途中で切れ".encode()[:-1], 3, "not valid UTF-8.*`encoding`", "1"),
    ("a.jsonl.gz", gzip.compress((GOOD + LAST).encode())[:-6], 3, "gzip file is cut off", "19"),
]


@pytest.mark.parametrize(("name", "content", "line", "cause", "kept"), BAD, ids=[case[3] for case in BAD])
def test_a_bad_row(save, name, content, line, cause, kept):
    path, said = save(name, content), []
    message = rf"{re.escape(str(path))}, line {line}: .*{cause}"
    with pytest.raises(InputError, match=message + ".*`skip_bad`"):
        list(read_documents(path))
    records = read_documents(path, ReadOptions(skip_bad=True, report=said.append))
    assert "".join(record.id for record in records) == kept
    assert sum(bool(re.match("Skipped " + message, text)) for text in said) == 1


def test_a_duplicate_in_another_file(save):
    with pytest.raises(InputError, match=r"b\.csv, line 2: .*duplicate of .*a\.jsonl, line 2"):
        list(read_documents([save("a.jsonl", GOOD + LAST), save("b.csv", "id,body\n9,x\n")]))


def test_duplicates_are_found_among_many_and_only_they():
    rows = [{"id": n, "body": "a"} for n in (*range(70_000), 12_345)]
    with pytest.raises(InputError, match=r"^record 70001: .*duplicate of record 12346 "):
        list(read_documents(rows))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"name": " ", "area": "京都"}, "it has no name"),
        ({"name": "a", "area": None}, "it has no area"),
        ({"name": "a", "area": "b", "lat": 135.7, "lon": 35.0}, "swapped"),
        ({"name": "a", "area": "b", "緯度": "#REF!", "lon": 35.0}, '緯度 is "#REF!"'),
        (7, "of type int"),
    ],
)
def test_a_bad_restaurant(row, cause):
    with pytest.raises(InputError, match=f"^record 2: .*{cause}"):
        list(read_restaurants([{"name": "a", "area": "b"}, row]))


@pytest.mark.parametrize("skip_bad", [False, True])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", ""), ("a.csv", "id,body\n"), ("a.json", "[]"), ("a.jsonl", "\n"), ("a.txt", "\ufeff")],
)
def test_an_empty_input_is_an_error(save, name, content, skip_bad):
    with pytest.raises(InputError, match=r"no (usable )?records"):
        list(read_documents(save(name, content), ReadOptions(skip_bad=skip_bad)))


def test_no_records_in_memory_and_an_empty_folder(tmp_path):
    for source in ([], tmp_path):
        with pytest.raises(InputError, match="holds no"):
            list(read_documents(source))


def test_a_missing_file_is_found_before_any_is_read(save, tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*typo\.csv: No such file"):
        next(read_documents([save("a.jsonl", GOOD), tmp_path / "typo.csv"]))


def test_files_of_other_kinds(save, workbook):
    whole = workbook(s=[["body"], ["a"]])
    for content, cause in [
        (whole[: len(whole) // 2], "cut off or damaged"),
        (b"\xd0\xcf\x11\xe0" + bytes(100), "cut off or damaged"),
        (b"%PDF-1.7\n", "is not text"),
    ]:
        with pytest.raises(InputError, match=cause):
            list(read_documents(save("a.xlsx", content)))


def test_messages_hold_no_control_characters():
    with pytest.raises(InputError) as raised:
        list(read_documents([{"\x1b[2J": 1, "a\nb": 2}]))
    assert str(raised.value).isprintable()
