"""What offices write under a table: notes, sources and totals."""

import re
from collections.abc import Callable, Iterable, Iterator

from cluster_label.files.headers import is_figure
from cluster_label.files.table import Cells, filled
from cluster_label.files.values import is_unknown

_NOTE = re.compile(
    r"[※＊*]|[(（【\[]?(注|注意|注記|出典|出所|資料|備考|参考|作成|凡例|(?i:notes?|sources?))\s*\d*\s*([)）】\]:：.．]|$)"
)
_REMARK = re.compile(r"[。:：]|\w \w+ \w+\.$|現在|時点|^以上$|^[(（]|^(?i:exported|generated|printed)")
_TOTAL = re.compile(r"(合\s*計|総\s*計|小\s*計|計|総数|(grand |sub)?totals?)[:：]?", re.IGNORECASE)


def without_footnotes(
    rows: Iterable[Cells], names: list[str], is_text: Callable[[int], bool], left_out: list[int]
) -> Iterator[Cells]:
    """The rows without totals, and without the notes and empty rows after the last record.

    `is_text` tells the position of the records' own text, which may well stand alone in a row.
    `left_out` gets the lines. A row that only looks like a note, with records below it, is kept.
    """
    held: list[tuple[int, list[str]]] = []
    is_below, width = False, filled(names)
    for line, cells in rows:
        if isinstance(cells, list):
            texts = [cell for cell in map(str.strip, cells) if cell]
            if texts and _is_total(texts):
                left_out.append(line)
                continue
            # A note may have a second cell, as in 出典 | 商工課.
            if len(texts) == 1 or (len(texts) == 2 and width > 2):
                at = next(at for at, cell in enumerate(cells) if cell.strip())
                is_apart, is_marked = bool(held), bool(_NOTE.match(texts[0]))
                if width <= 1 or is_text(at):
                    is_note = is_marked and is_apart
                else:
                    is_note = is_marked or (is_apart and len(texts) == 1 and bool(_REMARK.search(texts[0])))
                if is_note or (is_below and len(texts) == 1 and width > 1):
                    is_below = True
                    held.append((line, cells))
                    continue
            if not texts:
                held.append((line, []))
                continue
        yield from held
        held.clear()
        is_below = False
        yield line, cells
    left_out.extend(line for line, cells in held if cells)


def _is_total(texts: list[str]) -> bool:
    figures = [text for text in texts[1:] if not is_unknown(text)] if _TOTAL.fullmatch(texts[0]) else []
    return bool(figures) and all(map(is_figure, figures))
