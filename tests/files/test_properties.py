"""Seeded property tests: what is written is read back, and any input gives records or InputError."""

import contextlib
import csv
import gzip
import io
import json

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, read_documents, read_restaurants

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=120)
TRICKY = [*",;|\t\n\"' \\{}[]:0aé", "本文", "ダム", "😀", "\u3000", "\u2028", "\x1b", "id", "body"]
texts = st.lists(st.sampled_from(TRICKY) | st.characters(codec="utf-8", min_codepoint=32), max_size=8).map(
    "".join
)
any_texts = texts | st.text(st.sampled_from("a\0\r\ud800\udfff"), max_size=4)
keys = (
    st.sampled_from(["id", "body", "title", "name", "area", "lat", "lon", "tags", "cluster_label"])
    | any_texts
)
values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**70), 2**70) | st.floats() | any_texts,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(any_texts, inner, max_size=3),
    max_leaves=5,
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


def check_guarantees(source):
    for read in (read_documents, read_restaurants):
        records = []
        with contextlib.suppress(InputError):
            records.extend(read(source, ReadOptions(skip_bad=True)))
        assert len({record.id for record in records}) == len(records)
        for record in records:
            assert 0 < len(record.id.encode()) <= 512
            assert not {"id", "cluster_label"} & set(record.fields)
            assert (
                orjson.loads(orjson.dumps(record.fields)) == record.fields
            )  # No NaN, surrogate or huge integer.


@seeded
@given(
    rows=st.lists(st.tuples(texts, texts), min_size=1, max_size=6),
    separator=st.sampled_from(",\t;|"),
    ending=st.sampled_from(["\n", "\r\n"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_table_is_read_back(folder, rows, separator, ending, quoting, encoding):
    writer = csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=ending, quoting=quoting)
    writer.writerows([("id", "title", "body"), *((f"0{n}", *row) for n, row in enumerate(rows))])
    (path := folder / "a.csv").write_bytes(text.getvalue().encode(encoding))
    assert [(record.id, record.fields) for record in read_documents(path)] == [
        (f"0{n}", {"title": title.strip(), "body": body.strip()}) for n, (title, body) in enumerate(rows)
    ]


@seeded
@given(st.lists(st.tuples(any_texts, values), min_size=1, max_size=4), st.sampled_from([None, 1]))
def test_json_lines_arrays_and_memory_agree(folder, pairs, indent):
    # Through JSON once, which joins two surrogates that make a pair.
    rows = json.loads(json.dumps([{"body": body, "extra": extra} for body, extra in pairs]))
    (lines := folder / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    (array := folder / "a.json").write_text(json.dumps(rows, indent=indent))
    results = [[(r.id, r.fields) for r in read_documents(source)] for source in (rows, lines, array)]
    assert len(results[0]) == len(rows)
    assert results[0] == results[1] == results[2]


@seeded
@given(st.lists(st.dictionaries(keys, values, max_size=5), max_size=4))
def test_any_records_keep_the_guarantees(folder, rows):
    rows = [{"name": "a", "area": "b", **row} for row in rows]
    (path := folder / "a.jsonl").write_text("\n".join(map(json.dumps, rows)))
    check_guarantees(rows)
    check_guarantees(path)


@seeded
@given(
    st.lists(texts.map(str.encode) | st.binary(max_size=4), max_size=8).map(b"".join),
    st.sampled_from([b"", b"name,area\n", b'[{"name":', b"\xff\xfe", b"\x1f\x8b", b"PK\x03\x04"]),
    st.sampled_from(["a.csv", "a.json", "a.txt", "a.md"]),
)
def test_any_bytes_keep_the_guarantees(folder, data, start, name):
    (path := folder / name).write_bytes(start + data)
    check_guarantees(path)


@seeded
@given(st.lists(st.sampled_from(["駅", "店", "なし"]), min_size=1, max_size=8), st.randoms())
def test_made_ids_do_not_depend_on_the_order(bodies, random):
    def read(order):
        return {record.id: record.fields for record in read_documents([{"body": body} for body in order])}

    assert len(read(bodies)) == len(bodies)
    assert read(bodies) == read(random.sample(bodies, len(bodies)))


@pytest.mark.parametrize(("name", "pack"), [("a.json", bytes), ("a.json.gz", gzip.compress)])
def test_a_cut_at_any_byte_is_noticed(folder, name, pack):
    data = pack(json.dumps([{"id": n, "body": "text"} for n in range(3)]).encode())
    for length in range(len(data)):
        (path := folder / name).write_bytes(data[:length])
        with pytest.raises(InputError):
            list(read_documents(path))
