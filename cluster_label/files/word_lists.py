"""Plain lists, such as stop words."""

from pathlib import Path

from cluster_label.errors import InputError
from cluster_label.files.sources import as_input_error
from cluster_label.files.streams import TextFile
from cluster_label.files.table import numbered


def read_entries(path: str | Path) -> list[tuple[str, str]]:
    """Each line that is neither blank nor a # comment, with where it stands."""
    name, entries = str(path), []
    place = numbered(name, "line")
    with as_input_error(name), Path(path).open("rb", buffering=0) as file:
        text = TextFile(file, name, None)
        for number, line in text.lines(place):
            if fault := text.undecodable(line):
                raise InputError(f"{place(number)}: {fault.partition(';')[0]}. Save the file as UTF-8.")
            if line.strip() and not line.lstrip().startswith("#"):
                entries.append((line.strip(), place(number)))
    return entries
