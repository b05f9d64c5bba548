"""A hit's title and the best passages of its body, as HTML with the query's words marked."""

import re
from bisect import bisect_left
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
LONGEST_LATIN_WORD = 20
ANALYSED_FOR_FRAGMENTS, ANALYSED_FOR_WHOLE_TEXT = 12, 300

_SENTENCE_END = re.compile(r"[。！？\n]\s*|[.!?]\s+")
_CLAUSE_END = re.compile(r"[、，\s]+")
_LATIN_TAIL = re.compile(r"(?<![A-Za-z])[A-Za-z]+\Z")
_NEEDS_ESCAPING = re.compile("[&<>\"']")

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
        left = marks[bisect_left(marks, (first,)) :]
        if not left or len(self._tags) == 1:
            return [self._around(text, first, *(left[0][:2] if left else (first, first)))]
        passages: list[tuple[int, int]] = []
        while left and len(passages) < MAX_FRAGMENTS:
            start, end = self._around(text, first, *self._richest(left[:MARKS_WEIGHED])[:2])
            shown = {phrase for place, _, phrase in left if start <= place < end}
            left = [(place, stop, phrase) for place, stop, phrase in left if phrase not in shown]
            passages.append((start, end))
        (start, end), *others = sorted(passages)
        if others and end >= others[0][0]:
            return [(start, max(end, others[0][1]))]
        return [(start, end), *others]

    def _richest(self, marks: list[Mark]) -> Mark:
        """The first of the marks that have the most different phrases close behind them."""
        reach = self._size * (1 - LEAD)

        def phrases_behind(mark: Mark) -> int:
            return len({phrase for start, _, phrase in marks if 0 <= start - mark[0] < reach})

        return max(marks, key=phrases_behind)

    def _around(self, text: str, first: int, mark_start: int, mark_end: int) -> tuple[int, int]:
        """Begins at a sentence if it can, or else at a clause, and ends outside a Latin word."""
        start = max(first, min(mark_start - int(self._size * LEAD), len(text) - self._size))
        if start > first:
            before = (text, start, mark_start)
            if boundary := _SENTENCE_END.search(*before) or _CLAUSE_END.search(*before):
                start = boundary.end()
        end = min(len(text), max(start + self._size, mark_end))
        if "A" <= text[end : end + 1] <= "z":
            cut = _LATIN_TAIL.search(text, max(mark_end, end - LONGEST_LATIN_WORD), end)
            end = cut.start() if cut else end
        return start, end

    def _as_html(self, text: str, start: int, end: int, marks: list[Mark]) -> str:
        safe = escape if _NEEDS_ESCAPING.search(text, start, end) else str
        pieces: list[str] = []
        done, last_tag = start, None
        for first, last, phrase in marks:
            if first >= end:
                break
            if last > done:
                tag, marked = self._tags[phrase], safe(text[max(done, first) : min(last, end)])
                if first <= done and tag == last_tag:  # 通勤 and 手当 are one mark
                    pieces[-1:] = marked, f"</{tag}>"
                else:
                    pieces += f"{safe(text[done:first])}<{tag}>{marked}", f"</{tag}>"
                done, last_tag = last, tag
        return "".join(pieces) + safe(text[done:end])
