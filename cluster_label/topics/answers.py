"""A file's rows as answers: what each says once markup, links and footers are gone, if it says anything."""

import re
import zlib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from cluster_label.errors import InputError
from cluster_label.files import ReadOptions, Record, Source, Upload, read_documents
from cluster_label.text import fold, readable
from cluster_label.topics.footers import find_footers, without_footers

Rows = Source | Iterable[str | None] | Iterable[Record]
"""A file or upload; a list of `Path`s; dicts, a DataFrame or records; or a list or Series of texts."""

BLANK, NON_ANSWER = -1, -2

_LINK = re.compile(
    r"(?:https?://|\bwww\.)[!-~]+|(?<![\w.+-])[\w.+-]{1,64}@[\w-]{1,64}(?:\.[\w-]{1,64})+", re.A
)
_MARKS = re.compile(r"[\W_ー]+")
_LONGEST_NON_ANSWER = 60
_SAYS_NOTHING = re.compile(
    # 今のところ特に意見はありません, 思いつかない, わかりません
    r"(?:(?:今|いま)の(?:ところ|所)|現在|現時点で|現状|今回?|特に|とくに|特段|特別|特|別に|別段|何も|なにも|あまり|他に|ほかに"
    r"|これと[い言]って|意見|ご意見|要望|不満|コメント|回答|記[入載述]|該当|特記事項|理由|感想|問題|[はもが]|な)*"
    r"(?:[な無]し|[な無]い|ナシ|無|[あ有]りません|ございません|思い(?:つ|付|浮か|当た)(?:かない|きません|ばない|びません|らない|りません)"
    r"|(?:よく)?(?:わか|分か?|解|判)(?:らない|りません)|不明)(?:と思います|です|でした|かな|ね)*"
    r"|特に|とくに|別に|無回答|未回答|未記入|ノコメント|同上|以上(?:です)?|いいえ"
    r"|(?:no|none|nothing|nope|nil|null|nan?|notapplicable|notreally|notsure|noidea|idk|i?do(?:n|no)tknow|icantthinkofanything)"
    r"(?:really|much|else|more|further|other|comments?|suggestions?|complaints?|opinion|answer|thanks|thankyou"
    r"|toadd|tosay|inparticular|special|atall|atthistime|atthemoment|fornow|sofar|comestomind|(?:that)?icanthinkof)*"
    r"|\d*"
)


class Answers:
    """Equal answers share one text. The order of the texts does not depend on that of the rows."""

    def __init__(self, rows: Rows, read: ReadOptions, footers: Sequence[str] | None = None) -> None:
        """Without `footers`, they are looked for."""
        self.records = _records(rows, read)
        written = [f"{r.fields['title']}\n{r.fields['body']}".strip() for r in self.records]
        distinct = sorted(set(written))
        plain = [_LINK.sub(" ", readable(text)).strip() for text in distinct]
        self.footers = find_footers(dict.fromkeys(plain)) if footers is None else footers
        said = without_footers(plain, self.footers)
        self.texts = sorted(
            {text for text in said if not says_nothing(text)},
            key=lambda text: (zlib.crc32(text.encode(errors="replace")), text),
        )
        places = {text: place for place, text in enumerate(self.texts)}
        place_of = {a: places.get(b, NON_ANSWER if b else BLANK) for a, b in zip(distinct, said, strict=True)}
        self.of_row = np.array([place_of[text] for text in written], np.int64)
        """Each row's place among the texts, or BLANK, or NON_ANSWER."""
        self.repeats = np.bincount(self.of_row[self.of_row >= 0], minlength=len(self.texts))


def says_nothing(text: str) -> bool:
    """特になし, N/A, or marks alone."""
    letters = _MARKS.sub("", fold(text)) if len(text) <= _LONGEST_NON_ANSWER else None
    return letters is not None and _SAYS_NOTHING.fullmatch(letters) is not None


def _records(rows: Any, read: ReadOptions) -> list[Record]:
    if isinstance(rows, str | Path | Upload):
        return list(read_documents(rows, read))
    items = rows.to_dict("records") if hasattr(rows, "columns") else list(rows)
    if items and isinstance(items[0], Mapping | Path):
        return list(read_documents(items, read))
    return [item if isinstance(item, Record) else _record(place, item) for place, item in enumerate(items)]


def _record(place: int, text: object) -> Record:
    if text is None or str(text) in ("nan", "<NA>"):  # pandas' blank cells
        text = ""
    if not isinstance(text, str):
        raise InputError(f"Text {place} is {text!r:.60}. Expected a string.")
    return Record(str(place), {"title": "", "body": text}, f"text {place}", {"text": text})
