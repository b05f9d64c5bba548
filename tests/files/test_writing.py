import csv

import pytest

from cluster_label.errors import InputError
from cluster_label.files import write_csv


def cells(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_excel_gets_its_mark_and_line_ends(tmp_path):
    write_csv(path := tmp_path / "a.csv", ["本文", "x"], [["二行\nの, 文", None], ["😀", ["和食", 1]]])
    assert path.read_bytes() == '\ufeff本文,x\r\n"二行\nの, 文",\r\n😀,"[""和食"", 1]"\r\n'.encode()


@pytest.mark.parametrize(
    "text", ["=1+1", "+A1", "-1+1", "@SUM(A1)", " =1", "\t=1", "＝1", "-2-cmd|x", "- 箇条書き"]
)
def test_formulas_stay_text(tmp_path, text):
    write_csv(path := tmp_path / "a.csv", [text], [[text]])
    assert cells(path) == [["'" + text]] * 2


@pytest.mark.parametrize("value", [-3, -0.25, -1e-9, "-3", "-1,200.5", "-5%", "+7", "-", "a=b"])
def test_numbers_and_plain_text_are_unharmed(tmp_path, value):
    write_csv(path := tmp_path / "a.csv", ["x"], [[value]])
    assert cells(path)[1] == [str(value)]


def test_a_failure_leaves_the_old_file(tmp_path):
    def rows():
        yield ["new"]
        raise KeyboardInterrupt

    (path := tmp_path / "a.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write_csv(path, ["x"], rows())
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_and_the_rights_are_kept(tmp_path):
    (path := tmp_path / "a.csv").touch(0o600)
    (link := tmp_path / "link.csv").symlink_to(path)
    write_csv(link, ["x"], [[1]])
    assert cells(path) == [["x"], ["1"]]
    assert path.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize(
    ("name", "cause"), [("no/a.csv", "Cannot write .*No such file"), ("a.xlsx", r"a\.csv")]
)
def test_a_path_that_cannot_serve(tmp_path, name, cause):
    with pytest.raises(InputError, match=cause):
        write_csv(tmp_path / name, ["x"], [])
