"""A hit's title and the best passages of its body, as HTML with the query's words marked."""

import re
from collections.abc import Sequence
from html import escape

from cluster_label.documents.marks import Mark, Marker
from cluster_label.text import Analyzer
from cluster_label.text.mentions import Mentions

FRAGMENT_SIZE = 150
MAX_FRAGMENT_SIZE = 10_000
MAX_FRAGMENTS = 2
LEAD = 0.25  # the share of a fragment that may come before its first mark
MARKS_WEIGHED = 40  # in choosing a fragment
ANALYSED_FOR_FRAGMENTS, ANALYSED_FOR_WHOLE_TEXT = 12, 300

_SENTENCE_END = re.compile(r"[。！？\n]\s*|[.!?]\s+")
_CLAUSE_END = re.compile(r"[、，\s]+")
_LATIN_TAIL = re.compile(r"[A-Za-z]{1,20}\Z")

Highlight = dict[str, list[str]]


class Highlighter:
    """Puts <em> around `phrases` and <mark> around `labels`. A `fragment_size` of 0 keeps the body whole."""

    def __init__(
        self,
        analyzer: Analyzer,
        phrases: Sequence[str],
        labels: Sequence[str] = (),
        fragment_size: int = FRAGMENT_SIZE,
    ) -> None:
        most_analysed = ANALYSED_FOR_FRAGMENTS if fragment_size else ANALYSED_FOR_WHOLE_TEXT
        self._marker = Marker(analyzer, [*phrases, *labels], most_analysed)
        self._tags = ["em"] * len(phrases) + ["mark"] * len(labels)
        self._size = fragment_size

    def highlights(self, texts: Sequence[tuple[str, str]], stored: Sequence[Mentions]) -> list[Highlight]:
        """`stored` has each hit's known mentions. Without them, the same marks take longer to find."""
        found = []
        for (title, body), marks in zip(texts, self._marker.marks(texts, stored), strict=True):
            text, body_start = f"{title}\n{body}", len(title) + 1
            fragments = [
                "…" * (start > body_start) + self._as_html(text, start, end, marks) + "…" * (end < len(text))
                for start, end in self._passages(text, body_start, marks)
            ]
            found.append(
                {"title": [self._as_html(text, 0, len(title), marks)] if title else [], "body": fragments}
            )
        return found

    def _passages(self, text: str, first: int, marks: list[Mark]) -> list[tuple[int, int]]:
        """The passage with the most different phrases and, if others are left, the best one for those."""
        if not self._size or len(text) - first <= self._size:
            return [(first, len(text))] if first < len(text) else []
        passages: list[tuple[int, int]] = []
        left = [mark for mark in marks if mark.start >= first]
        while left and len(passages) < MAX_FRAGMENTS:
            start, end = self._around(text, first, self._richest(left[:MARKS_WEIGHED]))
            shown = {mark.phrase for mark in left if start <= mark.start < end}
            left = [mark for mark in left if mark.phrase not in shown]
            passages.append((start, end))
        passages.sort()
        if len(passages) > 1 and passages[0][1] >= passages[1][0]:
            return [(passages[0][0], max(passages[0][1], passages[1][1]))]
        return passages or [self._around(text, first, Mark(first, first, 0))]

    def _richest(self, marks: list[Mark]) -> Mark:
        """The first of the marks that have the most different phrases close behind them."""
        if len(self._tags) == 1:
            return marks[0]
        reach = self._size * (1 - LEAD)
        return max(
            marks, key=lambda a: len({b.phrase for b in marks if a.start <= b.start < a.start + reach})
        )

    def _around(self, text: str, first: int, mark: Mark) -> tuple[int, int]:
        """Begins at a sentence if it can, or else at a clause, and ends outside a Latin word."""
        start = max(first, min(mark.start - int(self._size * LEAD), len(text) - self._size))
        if start > first:
            before = (text, start, mark.start)
            if boundary := _SENTENCE_END.search(*before) or _CLAUSE_END.search(*before):
                start = boundary.end()
        end = min(len(text), max(start + self._size, mark.end))
        if "A" <= text[end : end + 1] <= "z" and (
            cut := _LATIN_TAIL.search(text, max(mark.end, end - 21), end)
        ):
            end = cut.start()
        return start, end

    def _as_html(self, text: str, start: int, end: int, marks: list[Mark]) -> str:
        pieces, done, last_tag = [], start, None
        for mark in marks:
            if mark.end > done and mark.start < end:
                tag, stop = self._tags[mark.phrase], min(mark.end, end)
                if mark.start <= done and tag == last_tag:  # 通勤 and 手当 are one mark
                    pieces[-1] = escape(text[done:stop])
                else:
                    pieces += [
                        escape(text[done : mark.start]),
                        f"<{tag}>",
                        escape(text[max(done, mark.start) : stop]),
                    ]
                pieces.append(f"</{tag}>")
                done, last_tag = stop, tag
        return "".join([*pieces, escape(text[done:end])])
