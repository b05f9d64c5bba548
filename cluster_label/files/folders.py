"""Text, Markdown and HTML files as one document each."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from cluster_label.errors import InputError
from cluster_label.files import limits, values
from cluster_label.files.streams import TextFile
from cluster_label.files.table import Row, Table

MARKDOWN = {".md", ".markdown"}
HTML = {".html", ".htm", ".xhtml"}
DOCUMENT_SUFFIXES = {".txt", *MARKDOWN, *HTML}
_FRONT_MATTER = re.compile(r"---\n(\w+:.*?)\n---[ \t]*(?:\n|\Z)", re.DOTALL)
_TITLE = re.compile(r"^title:(.*)", re.MULTILINE)
_HEADING = re.compile(r"\s*# +(.+)")


def files_in(folder: Path) -> Iterator[Path]:
    """All files below the folder in a fixed order, without hidden ones and Excel's lock files."""
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$", "__MACOSX")):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink():  # A link may lead in a circle.
            yield from files_in(path)


def document_table(
    name: str, folder: Path, paths: list[Path], encoding: str | None, notes: tuple[str, ...] = ()
) -> Table:
    """An id is the path from the folder's name on, so that files of one name in two folders stay apart."""
    done = 0

    def rows() -> Iterator[Row]:
        nonlocal done
        top = Path(folder.resolve().name)
        for done, path in enumerate(paths):
            try:
                yield done, _document(path, _spelt((top / path.relative_to(folder)).as_posix()), encoding)
            except OSError as error:
                yield done, f"it cannot be read ({error.strerror})"
            except InputError as error:
                yield done, str(error).removeprefix(str(path)).lstrip(": ").removesuffix(".")

    notes = ("took each file for a document", *notes)
    return Table(
        name, rows(), lambda index: _spelt(str(paths[index])), lambda: done / len(paths), notes=notes
    )


def _document(path: Path, id: str, encoding: str | None) -> dict[str, str] | str:
    with path.open("rb", buffering=0) as binary:
        file = TextFile(binary, str(path), encoding)
        body = file.open().read(limits.RECORD_CHARACTERS + 1)
    if len(body) > limits.RECORD_CHARACTERS:
        return limits.TOO_LONG
    title = ""
    if path.suffix.lower() in MARKDOWN:
        if front := _FRONT_MATTER.match(body):
            body = body[front.end() :]
            title = found[1].strip(" \"'") if (found := _TITLE.search(front[1])) else ""
        if not title and (heading := _HEADING.match(body)):
            title, body = heading[1], body[heading.end() :]
    elif path.suffix.lower() in HTML:
        from cluster_label.text import page_title  # Slow to import.

        title = page_title(body)  # The body keeps its markup, which the analysis reads as text.
    return (
        file.fault
        or file.undecodable(title + body)
        or {"id": id, "title": title or _spelt(path.stem), "body": body}
    )


def _spelt(name: str) -> str:
    """macOS stores が in file names as か and a mark, and a name may hold bytes of another encoding."""
    return unicodedata.normalize("NFC", values.clean(name))
