"""What people really bring passes. What is past a limit is refused within a cap on memory and time."""

import gzip
import io
import json
import subprocess
import sys
import zipfile

import pytest

from cluster_label.errors import InputError
from cluster_label.files import read_documents

CAPPED_READER = """
import resource, sys
sys.modules["numpy"] = None  # openpyxl would import it, and it reserves address space for every core.
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
if sys.platform == "linux":
    resource.setrlimit(resource.RLIMIT_AS, (500_000_000, 500_000_000))
from cluster_label.errors import InputError
from cluster_label.files import read_documents
try:
    for _ in read_documents(sys.argv[1]):
        pass
except InputError as error:
    print(error)
"""


def refusal(path):
    return subprocess.check_output([sys.executable, "-c", CAPPED_READER, path], text=True)


def nested(levels):
    return '{"body": "a", "x": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"


def test_large_real_records_pass(save):
    body = "長い本文、" * 400_000
    row = {"body": body} | {f"c{n}": "x" for n in range(4_999)}
    csv = ",".join(row) + "\n" + ",".join(row.values())
    for source in (save("a.csv", csv), save("a.jsonl", json.dumps(row, ensure_ascii=False)), [row]):
        assert [record.columns for record in read_documents(source)] == [row]
    assert next(read_documents(save("a.json", json.dumps([row], ensure_ascii=False)))).columns == row


@pytest.mark.parametrize("form", ["{}", "[{}]"])
def test_nesting_is_limited_at_fifty(save, form):
    assert len(list(read_documents(save("a.json", form.format(nested(50)))))) == 1
    with pytest.raises(InputError, match="50 levels"):
        list(read_documents(save("a.json", form.format(nested(51)))))


def test_records_in_memory_have_the_same_limits():
    circle = {"body": "a"}
    circle["self"] = circle
    wide = {"body": "a"} | dict.fromkeys(range(5_000))
    for row, limit in [(circle, "50 levels"), (wide, "5,000 columns"), ({"body": "a" * 10**7}, "10,000,000")]:
        with pytest.raises(InputError, match=limit):
            list(read_documents([row]))


PAST_A_LIMIT = {
    "line.jsonl": (lambda: '{"body": "' + "あ" * 30_000_000, "10,000,000 characters"),
    "item.json": (lambda: '[{"body": "' + "a" * 30_000_000, "10,000,000 characters"),
    "cell.csv": (lambda: 'id,body\n1,"' + ("a" * 99 + "\n") * 300_000, "10,000,000 characters"),
    "page.md": (lambda: "a\n" * 15_000_000, "10,000,000 characters"),
    "deep.jsonl": (lambda: nested(1_000_000), "50 levels"),
    "deep.json": (lambda: "[" * 1_000_000, "50 levels"),
    "header.csv": (lambda: "id,body" + ",c" * 1_000_000 + "\n", "5,000 columns"),
    "row.csv": (lambda: "id,body\n1,a" + ",c" * 1_000_000 + "\n", "5,000 columns"),
    "keys.jsonl": (lambda: json.dumps(dict.fromkeys(range(300_000), "a")), "5,000 columns"),
    "bomb.csv.gz": (
        lambda: gzip.compress("本文\n".encode()) + gzip.compress(b"\n" * 10**7) * 500,
        "200 times",
    ),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_file_past_a_limit(save, name):
    content, limit = PAST_A_LIMIT[name]
    path = save(name, content())
    assert f"limit of {limit}" in refusal(path)
    path.unlink()


SHEETS = {
    "200 times": lambda: b"<row>" + b"<c/>" * 5_000_000 + b"</row>",
    "5,000 columns": lambda: b'<row r="3"><c r="XFD3"><v>1</v></c></row>',
    "1,048,576 rows": lambda: b'<row r="2000000000"><c><v>1</v></c></row>',
}


@pytest.mark.parametrize("limit", SHEETS)
def test_a_workbook_past_a_limit(save, workbook, limit):
    source = zipfile.ZipFile(io.BytesIO(workbook(s=[["body"], ["a"]])))
    path = save("a.xlsx", b"")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for part in source.namelist():
            target.writestr(
                part, source.read(part).replace(b"</sheetData>", SHEETS[limit]() + b"</sheetData>")
            )
    assert f"limit of {limit}" in refusal(path)
