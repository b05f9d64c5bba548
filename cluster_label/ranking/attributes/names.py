"""Which words of a name are clues to what it names.

寿司 and 珈琲 are. 哲, ばし, 本店 and the town of a branch are scraps: rare, and so heavy in tf-idf, but
shared only by chance.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from cluster_label.text import Analyzer, words

# "丸の内ブリックスクエア店" after a space, or in brackets. 喫茶店 and its like tell what the place is.
_BRANCH = re.compile(r"(?<=\S)[\s(（【\[]+[^\s(（【\[]*(?<!喫茶|料理|専門|珈琲|菓子)店[\s)）】\]]*$")
_BRANCH_WORDS = frozenset(
    [
        "店",
        "本店",
        "支店",
        "総本店",
        "分店",
        "本家",
        "総本家",
        "本舗",
        "本館",
        "別館",
        "新館",
        "駅",
        "駅前",
        "東口",
        "西口",
        "南口",
        "北口",
    ]
)
_SHORT_KANA = re.compile("[ぁ-ゟ]{1,2}")
_LONGEST_NAME = 200
COMMON_HOLDERS = 5  # a word in this many names is a kind of place, such as 食堂


def name_words(analyzer: Analyzer, name: str) -> list[tuple[str, str]]:
    """The normal form and spelling of each word that is neither a proper name nor part of a branch's."""
    found = analyzer.words(_BRANCH.sub("", name[:_LONGEST_NAME]))
    common = [word for word in found if word.kind != words.PROPER_NOUN and word.key not in _BRANCH_WORDS]
    return [
        (key, spelling)
        for key, spelling in analyzer.content_words(common)
        # ばし may be read as 橋, but すし is 寿司.
        if not (_SHORT_KANA.fullmatch(spelling) and (len(key) == 1 or _SHORT_KANA.fullmatch(key)))
    ]


def clues(names: Sequence[Sequence[str]], kinds: Sequence[set[str]], described: set[str]) -> set[str]:
    """The words of `names` that the collection bears out. `kinds` has each item's categories.

    A clue is a word that other fields use too (`described`), or that many names have, or whose few names are
    mostly of one category. For a single character, such as 哲 or 麺, being common is not enough.
    """
    holders = defaultdict(list)
    for row, name in enumerate(names):
        for word in set(name):
            holders[word].append(row)

    def is_clue(word: str, rows: list[int]) -> bool:
        if word in described:
            return True
        tally = Counter(kind for row in rows for kind in kinds[row])
        agree = max(tally.values(), default=0) > len(rows) / 2
        if len(word) == 1:
            return agree and len(rows) >= COMMON_HOLDERS
        return agree or not tally or len(rows) >= COMMON_HOLDERS

    return {word for word, rows in holders.items() if is_clue(word, rows)}
