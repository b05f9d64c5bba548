"""Footers and greetings: sentences that many answers end or begin with, whatever else they say."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from itertools import combinations
from statistics import fmean

from cluster_label.text import fold

FEWEST_TEXTS, LEAST_SHARE = 3, 0.01
SHORTEST_FOOTER = 14  # letters; answers often end alike in fewer
LONGEST_PLAIN = 40  # more is a form letter to which people add a line, unless it speaks of the message itself
NEARLY_ALL = 0.85
ALIKE = 0.25  # the share of their letter triples that the rests of two texts have in common
_COMPARED = 20

# A line break inside a sentence parts it too, so a footer is found however its lines are wrapped.
_TAG = r"[（(【\[][^\n（(【\[]{1,20}[）)】\]][。.]?\s*\Z"  # （東京都） at the very end
_SENTENCE = re.compile(
    rf"[^\n]+?(?:[。！？]+[」）)]*|(?<![.!?])[.!?]++(?=\s)|$|(?=※|{_TAG}))\s*|\s+", re.MULTILINE
)
_OF_THE_MESSAGE = re.compile(
    "メール|メッセージ|フォーム|アンケート|[送配返受]信|転載|転送|投稿|受付|問い?合わ?せ|個人情報|機密|電話|世話に"
    "|e?mail|message|(?:this|web|contact|feedback)form|survey|sent(?:from|via|by)|reply|subscribe|confidential"
    "|copyright|rightsreserved|privacy|disclaimer|contactus"
)
_NO_LETTERS = re.compile(r"[\W\d_]+")  # a ticket's number and date differ each time


def find_footers(texts: Collection[str]) -> list[str]:
    """`texts` are distinct. Each sentence comes as it is first spelt."""
    keyed = [[key for key in map(_key, _SENTENCE.findall(text)) if key] for text in texts]
    counts = Counter(key for keys in keyed for key in set(keys))
    fewest = max(FEWEST_TEXTS, LEAST_SHARE * len(texts))
    holders = defaultdict(list)
    for keys in keyed:
        for key in {keys[0], keys[-1]} if len(keys) > 1 else ():
            if counts[key] >= fewest:
                holders[key].append(keys)
    footers: set[str] = set()
    for key, own in holders.items():
        # What is also said alone, or in the middle of a text, is something that people say.
        if len(own) >= max(fewest, NEARLY_ALL * counts[key]):
            footers |= _block(key, own, counts)
    spellings: dict[str, str] = {}
    for text, keys in zip(texts, keyed, strict=True):
        if any(key in footers and key not in spellings for key in keys):
            for sentence in _SENTENCE.findall(text):
                spellings.setdefault(_key(sentence), sentence.strip())
    return [sentence for key, sentence in spellings.items() if key in footers]


def without_footers(texts: Sequence[str], footers: Sequence[str]) -> Sequence[str]:
    keys = {_key(sentence) for footer in footers for sentence in _SENTENCE.findall(footer)} - {""}
    if not keys:
        return texts
    return ["".join(s for s in _SENTENCE.findall(text) if _key(s) not in keys).strip() for text in texts]


def _block(edge: str, holders: list[list[str]], counts: Counter[str]) -> set[str]:
    """The sentences that always come with this first or last one, if together they are a footer."""
    together = Counter(key for keys in holders for key in set(keys))
    block = {key for key, count in together.items() if count >= NEARLY_ALL * max(len(holders), counts[key])}
    letters = "".join(sorted(block))
    if len(letters) < SHORTEST_FOOTER and edge[0] != "(":
        return set()
    if len(letters) > LONGEST_PLAIN * (1 + letters.isascii()) and not _OF_THE_MESSAGE.search(letters):
        return set()
    sample = holders[:: len(holders) // _COMPARED + 1]
    rests = [_triples("".join(key for key in keys if key not in block)) for keys in sample]
    alike = fmean(len(a & b) / min(len(a), len(b)) if a and b else 1 for a, b in combinations(rests, 2))
    return block if alike < ALIKE else set()


def _key(sentence: str) -> str:
    letters = _NO_LETTERS.sub("", fold(sentence))
    return f"({letters}" if letters and sentence[0] in "（(【[" and re.match(_TAG, sentence) else letters


def _triples(letters: str) -> set[str]:
    size = 6 if letters.isascii() else 3  # Latin letters say half as much
    return {letters[start : start + size] for start in range(max(len(letters) - size + 1, bool(letters)))}
