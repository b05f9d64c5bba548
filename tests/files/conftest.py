import io

import openpyxl
import pytest


@pytest.fixture
def save(tmp_path):
    """save("a.csv", text or bytes) writes a file and returns its path."""

    def write(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return path

    return write


@pytest.fixture(scope="session")
def workbook():
    """workbook(Sheet1=rows, ...) gives the bytes of an .xlsx file. `edit` may change the workbook first."""

    def build(edit=None, **sheets):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for title, rows in sheets.items():
            sheet = book.create_sheet(title)
            for row in rows:
                sheet.append(row)
        if edit:
            edit(book)
        book.save(data := io.BytesIO())
        return data.getvalue()

    return build
