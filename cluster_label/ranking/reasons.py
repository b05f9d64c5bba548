"""Why an item ranks where it does: a kind of statement with its values, and its sentence in each language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from cluster_label.errors import InputError

LANGUAGES = ("en", "ja")
MOST_VALUES = 4

_COMMA = {"en": ", ", "ja": "、"}
_CATEGORY = {"en": "category", "ja": "カテゴリ"}
_LIKE_EXAMPLES = {"en": "{}, like your examples", "ja": "選んだ例と同じく、{}"}
_EXAMPLES = {"en": ("some of your examples", "your examples"), "ja": ("選んだ例の一部", "選んだ例")}
SENTENCES = {
    "dearest": {"en": "among the dearest here", "ja": "エリア内で高価格帯"},
    "cheapest": {"en": "among the cheapest here", "ja": "エリア内で低価格帯"},
    "typical": {"en": "mid-priced for this area", "ja": "エリア内で中価格帯"},
    "similar_budget": {"en": "about the same budget as {examples}", "ja": "{examples}と予算が同程度"},
    "highest": {"en": "{field} among the highest here", "ja": "{field}がエリア内で大きいほう"},
    "lowest": {"en": "{field} among the lowest here", "ja": "{field}がエリア内で小さいほう"},
    "middle": {"en": "{field} in the middle for this area", "ja": "{field}がエリア内で中くらい"},
    "similar_number": {"en": "about the same {field} as {examples}", "ja": "{examples}と{field}が同程度"},
    "speciality": {"en": "local speciality: {values}", "ja": "この土地に多い：{values}"},
    "categories": {"en": "same {field} as {examples}: {values}", "ja": "{examples}と同じ{field}：{values}"},
    "words": {"en": "shared words: {values}", "ja": "共通する言葉：{values}"},
    "weak": {"en": "little in common with your examples", "ja": "選んだ例との共通点は少なめ"},
}
NOTES = {
    "names_only": {
        "en": "There are only names to rank by: no categories, texts or numbers.",
        "ja": "カテゴリ・文章・数値がないため、名前だけで並べています。",
    },
    "missing": {
        "en": "Passed over examples that do not exist: {}.",
        "ja": "存在しない例を除きました：{}。",
    },
    "past_the_end": {
        "en": "The page begins after the last hit.",
        "ja": "このページには該当するものがありません。",
    },
    "nothing": {
        "en": "Nothing is left to rank. Loosen any filters, or choose another area.",
        "ja": "該当するものがありません。条件をゆるめるか、別のエリアを選んでください。",
    },
}


@dataclass(frozen=True)
class Reason:
    kind: str  # a key of SENTENCES
    contribution: float
    values: Sequence[str] = ()  # the words or categories that it names
    like_examples: bool = False  # it holds for most of the liked examples, and not only for some
    field: str | None = None
    lang: str = "en"

    @property
    def text(self) -> str:
        template, lang = SENTENCES[self.kind][self.lang], self.lang
        sentence = template.format(
            field=_CATEGORY[lang] if self.field == "categories" else self.field,
            values=_COMMA[lang].join(self.values),
            examples=_EXAMPLES[lang][self.like_examples],
        )
        is_said = "{examples}" in template
        return _LIKE_EXAMPLES[lang].format(sentence) if self.like_examples and not is_said else sentence

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "lang"} | {"values": [*self.values]}


def checked_language(lang: str) -> str:
    """ "ja" for "ja-JP" or "ja_JP.UTF-8"."""
    if (code := _code(lang)) not in LANGUAGES:
        raise InputError(f"The language must be one of {', '.join(LANGUAGES)}, not {lang!r:.40}.")
    return code


def preferred_language(accept_language: str) -> str:
    """The best of ours by an Accept-Language header, such as "fr, ja;q=0.8, en;q=0.5". Else English."""
    ranges = re.findall(r"([A-Za-z0-9-]+)\s*(?:;\s*q=([01](?:\.[0-9]*)?))?", accept_language[:500])
    ours = [(_code(tag), float(quality or 1)) for tag, quality in ranges if _code(tag) in LANGUAGES]
    return max((pair for pair in ours if pair[1]), key=lambda pair: pair[1], default=(LANGUAGES[0], 0))[0]


def _code(tag: str) -> str:
    return re.split("[-_]", tag.strip().lower())[0]
