"""scripts/make-collection, on made-up files in the shapes that the collections are published in."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "make-collection"


@pytest.fixture
def make(tmp_path):
    def run(collection, files):
        for name, content in files.items():
            (path := tmp_path / "source" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
        out = tmp_path / "data" / "made.jsonl.gz"
        command = [sys.executable, SCRIPT, collection, out, "--source", tmp_path / "source"]
        if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
            return done.stderr
        return list(map(json.loads, gzip.decompress(out.read_bytes()).splitlines()))

    return run


def test_jaquad(make, tmp_path):
    def part(title, *pairs):
        paragraphs = [{"context": text, "qas": [{"question": asked, "id": "x"}]} for text, asked in pairs]
        return {"version": "JaQuAD-version-0.1.0", "data": [{"title": title, "paragraphs": paragraphs}]}

    files = {
        "data/train/jaquad_train_0000.json": part("彗星", ("尾がある。", "何がある?")),
        "data/dev/jaquad_dev_0000.json": part("灯台", ("岬に立つ。", "どこに?"), ("夜に光る。", "いつ?")),
    }
    assert make("jaquad", files) == [
        {"id": "jaquad-1", "title": "", "body": "岬に立つ。", "categories": ["灯台"]},
        {"id": "jaquad-2", "title": "", "body": "夜に光る。", "categories": ["灯台"]},
        {"id": "jaquad-3", "title": "", "body": "尾がある。", "categories": ["彗星"]},
    ]
    questions = map(json.loads, (tmp_path / "data" / "made.questions.jsonl").read_bytes().splitlines())
    assert {row["query"]: row["id"] for row in questions} == {
        "どこに?": "jaquad-1",
        "いつ?": "jaquad-2",
        "何がある?": "jaquad-3",
    }


ARTICLES = """
<P>　　　<B><A NAME="1001">第一章　総則</A></B>
<P>
<DIV class="arttitle"><A NAME="1002">（目的）</A>
</DIV><DIV class="item"><B>第一条</B>
<A NAME="1003"></A>
　この法律は、<A HREF="/cgi-bin/idxrefer.cgi?H_FILE=%8f&ANCHOR_F=" TARGET="inyo">岬法第二条</A>
の灯台を守る。
</DIV>
<DIV class="item"><B><A NAME="1004">２</A>
</B>
　灯台は、次のものとする。
<DIV class="number"><B><A NAME="1005">一</A>
</B>
　白いもの<BR>赤いもの
</DIV>
</DIV>
<P>
<DIV class="item"><B><A NAME="1006">第一条の二</A>
</B>
　夜は点灯する。
</DIV>
<P>
<DIV class="item"><B>第二条</B>
　朝は消灯する。
</DIV>
<P>
<DIV class="item"><B>第三条</B>
　昼は休む。
</DIV>
"""
FEE = "灯台の見学の手数料は、一人につき三百円とする。"


def test_laws(make):
    def page(title, provisions):
        return f"""<HTML>\n<HEAD>\n<TITLE>{title}</TITLE>\n</HEAD>\n<BODY>\n
<B>{title}<BR>\n（平成元年四月一日法律第一号）</B><BR><BR><A NAME="9000"></A>
<BR>　内閣は、これを制定する。<BR><BR>{provisions}
<BR><A NAME="5000"></A>　　　<A NAME="5001"><B>附　則</B></A>
<P><DIV class="item"><B>１</B>\n　公布の日から施行する。\n</DIV>\n</BODY>\n</HTML>""".encode("cp932")

    pages = {
        "a" * 128: page("灯台法", ARTICLES),
        "b" * 128: page("手数料令", f"<P>\n　{FEE}\n<TABLE><TR><TD>第一欄</TD></TR>\n</TABLE>"),
        "c" * 128: page("長い令", f"<P>\n　{FEE * 30}"),
        "d" * 128: page("短い令", "<P>\n　削除"),
    }
    listed = "".join(f"{name}\t名（平成元年）\t{subject}\n" for subject in ("海運", "観光") for name in pages)
    files = {f"data2/html/{name}.html": content for name, content in pages.items()}
    first, second, third = make("laws", files | {"data2/downloaded": listed.encode()})
    assert first == {
        "id": "a" * 12,
        "title": "灯台法",
        "body": "この法律は、岬法第二条の灯台を守る。\n２　灯台は、次のものとする。\n一　白いもの\n赤いもの\n"
        "夜は点灯する。\n朝は消灯する。",
        "categories": ["海運"],
    }
    assert (second["body"], third["body"]) == (FEE, FEE * 21)  # 21 sentences of 23 characters fit in 500


def test_watchers(make):
    def month(id, trade):
        return [{"id": id, "地域": "東北", "業種・職種": trade, "追加説明及び具体的状況の説明": "客が多い。"}]

    files = {
        "data/current/202407.json": month("a", "一般小売店［花］（店長）"),
        "data/current/202408.json": month("b", "タクシー運転手"),
        "data/current/202409.json": month("c", "百貨店（店長）"),
    }
    assert make("watchers", files) == [
        {"id": "a", "body": "客が多い。", "業種": "一般小売店"},
        {"id": "b", "body": "客が多い。", "業種": "タクシー運転手"},
    ]


def test_entree_keeps_the_intents_out_of_the_features(make, tmp_path):
    tags = ["Thai", "Romantic", "Good Decor", "$15-$30", "Dancing", "Picnics", "Seafood"]
    files = {f"data/{city}.txt": b"" for city in ("atlanta", "chicago", "los_angeles", "new_york")} | {
        "data/features.txt": "".join(f"{number:03}\t{tag}\n" for number, tag in enumerate(tags)).encode(),
        "data/boston.txt": b"0000012\tThe Lamp\t006 000 001 002 003 004 005\n",
    }
    assert make("entree", files) == [
        {
            "id": "boston-12",
            "name": "The Lamp",
            "area": "boston",
            "categories": ["Seafood", "Thai"],
            "genre": "Seafood, Thai",
            "description": "Dancing; Picnics",
            "budget": 22.5,
        }
    ]
    judgements = (tmp_path / "data" / "made.judgements.tsv").read_text()
    assert judgements == "intent\tid\tgrade\nRomantic\tboston-12\t1\n"


def test_the_wrong_folder_is_named(make, tmp_path):
    assert "source has no data2/downloaded" in make("laws", {})
    assert not (tmp_path / "data").exists()
