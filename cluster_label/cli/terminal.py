"""What commands share in talking to a terminal. Results go to standard output, all else to standard error."""

import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import typer

from cluster_label.errors import InputError

if TYPE_CHECKING:
    from cluster_label.engine import Engine
    from cluster_label.files import ReadOptions

# Control characters, and those that reverse the direction of the text after them.
_UNSAFE = r"\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff"
# The library's messages name an option as Python does: "the option `skip_bad`" is --skip-bad here.
_OPTION = re.compile(r"[Tt]he option `(\w+)`(?:, as(?= ))?")
_FLAGS = {"columns": "column", "filters": "filter", "excluded_labels": "exclude-label"}
_FLAGS |= {"allowed_origins": "allow-origin", "allowed_hosts": "allow-host"}


def printable(text: object) -> str:
    """Users' text on one line, unable to command the terminal."""
    return re.sub(f"[{_UNSAFE}]+", " ", str(text))


def cut_to(text: str, cells: int) -> str:
    """Users' text in at most so many cells of the terminal, where a kanji takes two."""
    from rich.cells import cell_len, set_cell_size

    text = printable(text[: 2 * cells]).strip()
    return text if cell_len(text) <= cells else set_cell_size(text, cells - 1).rstrip() + "…"


def _as_flag(option: re.Match[str]) -> str:
    return "--" + _FLAGS.get(option[1], option[1].replace("_", "-"))


def say(message: str) -> None:
    message = _OPTION.sub(_as_flag, message)
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr, flush=True)


def print_json(value: Any) -> None:
    import orjson

    text = orjson.dumps(value, option=orjson.OPT_INDENT_2 | orjson.OPT_SERIALIZE_NUMPY).decode()
    escaped = re.sub(f"(?!\n)[{_UNSAFE}]", lambda match: f"\\u{ord(match[0]):04x}", text)
    typer.echo(escaped.encode())  # JSON is UTF-8 whatever the terminal's encoding


def open_engine(url: str | None) -> "Engine":
    from cluster_label.engine import connect

    return connect(url, progress=say)


def split_pairs(option: str, pairs: list[str] | None) -> list[tuple[str, str]]:
    """The values of a repeatable NAME=VALUE option."""
    split = [re.split("[=＝]", pair, maxsplit=1) for pair in pairs or ()]
    for parts in split:
        if len(parts) != 2 or not parts[0].strip():
            raise InputError(f"{option} takes NAME=VALUE, not {'='.join(parts)!r}.")
    return [(name.strip(), value) for name, value in split]


@contextmanager
def progress_bars() -> Iterator[Callable[[str], Callable[[float], None]]]:
    """Gives a function that makes a bar with a title. A bar shows once it is first told its share done."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True)
    with Progress(
        console=console, transient=True, disable=not console.is_terminal, redirect_stdout=False
    ) as progress:

        def add_bar(title: str) -> Callable[[float], None]:
            task = progress.add_task(title, total=1, visible=False)
            return lambda share: progress.update(task, completed=share, visible=True)

        yield add_bar


def read_options(
    column: list[str] | None,
    encoding: str | None,
    skip_bad: bool,
    progress: Callable[[float], None] | None = None,
    area: str | None = None,
) -> "ReadOptions":
    from cluster_label.files import ReadOptions

    return ReadOptions(dict(split_pairs("--column", column)), encoding, area, skip_bad, say, progress)


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"
