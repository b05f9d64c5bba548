"""What a hit is clustered by: its title and its body or, of a long body, the passages around the matches."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge

import numpy as np

from cluster_label.facets.remembered import mentions_of
from cluster_label.text import Analyzer, mentions
from cluster_label.text.mentions import Mentions

LONGEST_WHOLE_BODY = 1_000
PASSAGES, REACH = 3, 120  # characters on each side of a match
LEAD = 500  # stands in where only the title matched


@dataclass(slots=True)
class Summary:
    text: str  # the title, a line break and the body
    title_length: int
    mentions: Mentions


class Summariser:
    def __init__(self, analyzer: Analyzer, sought: Sequence[str]) -> None:
        self._analyzer = analyzer
        self._sought = sought
        self._keys = mentions.feature_keys(map(analyzer.normal_form, sought))

    def from_stored(self, title: str, body: str, found: Mentions) -> Summary:
        """Use the mentions that were found when the document was indexed."""
        if self._analyzer.format == 1:
            found = mentions.of_format_1(found)
        if len(body) > LONGEST_WHOLE_BODY:
            starts = mentions.starts(found) - len(title) - 1
            variants = starts[np.isin(mentions.keys(found), self._keys) & (starts >= 0)]
            ends, kept = starts + mentions.lengths(found), starts < 0
            for start, end in self._passages(body, sorted(variants.tolist())):
                kept |= (starts >= start) & (ends <= end)
            found = found[kept]
        return Summary(f"{title}\n{body}", len(title), found)

    def from_texts(self, texts: Sequence[tuple[str, str]]) -> list[Summary]:
        """Analyse titles and bodies now."""
        short = [(title[:LONGEST_WHOLE_BODY], self._shortened(body)) for title, body in texts]
        found = mentions_of(self._analyzer, short)
        return [
            Summary(f"{title}\n{body}", len(title), its)
            for (title, body), its in zip(short, found, strict=True)
        ]

    def _shortened(self, body: str) -> str:
        if len(body) <= LONGEST_WHOLE_BODY:
            return body
        return "\n".join(body[start:end] for start, end in self._passages(body))

    def _passages(self, body: str, other_matches: Sequence[int] = ()) -> list[tuple[int, int]]:
        passages: list[tuple[int, int]] = []
        covered = 0
        for place in merge(self._matches(body), other_matches):
            if place >= covered:
                passages.append((max(covered, place - REACH), covered := place + REACH))
                if len(passages) == PASSAGES:
                    break
        return passages or [(0, LEAD)]

    def _matches(self, body: str) -> Iterator[int]:
        if self._sought:
            # \b keeps "art" out of "party", and would find nothing in Japanese.
            patterns = (r"(?a:\b)" * phrase[0].isascii() + re.escape(phrase) for phrase in self._sought)
            yield from (match.start() for match in re.finditer("|".join(patterns), body, re.IGNORECASE))
