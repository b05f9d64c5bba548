"""The words of the report and the workbook, in both languages."""

import re

from cluster_label.errors import InputError
from cluster_label.topics.results import Topics
from cluster_label.topics.segments import NO_VALUE, OTHER_VALUES

_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")
_SAMPLED = 200

_WORDS = {
    "title": ("Topics of the answers", "自由回答のトピック分析"),
    "rows": ("Rows", "全行"),
    "answers": ("Answers", "有効回答"),
    "topics": ("Topics", "トピック"),
    "topic": ("Topic", "トピック"),
    "themes": ("Themes", "テーマ"),
    "theme": ("Theme", "テーマ"),
    "ungrouped": ("In no topic", "該当なし"),
    "non_answers": ("Non-answers", "「特になし」など"),
    "blank": ("Blank", "空欄"),
    "count": ("Count", "件数"),
    "share": ("Share", "割合"),
    "second": ("As second topic", "副トピックとして"),
    "concordance": ("Concordance ratio", "一致率"),
    "keywords": ("Keywords", "キーワード"),
    "typical": ("Typical answers", "代表的な回答"),
    "near_copies": ("near-copies", "ほぼ同文"),
    "all": ("All", "全体"),
    "significant": ("Significant difference", "有意差"),
    "findings": ("Main findings", "主な結果"),
    "largest": ("The largest topics are {}.", "件数が多いトピックは、{}です。"),
    "named": ("“{}” ({})", "「{}」（{}）"),
    "and": (", ", "、"),
    "higher": (
        "{column} {segment}: “{topic}” is {share}, against {rest} in the others.",
        "{column}が「{segment}」の回答では、「{topic}」が {share} を占めます（それ以外では {rest}）。",
    ),
    "no_differences": ("By {}, no difference is significant.", "{}別では、有意な差はありません。"),
    "one_segment": ("All answers have the same {}: {}.", "{}は、すべての回答で「{}」です。"),
    "overview": ("Overview", "全体像"),
    "overview_note": (
        "Area is the number of answers, and colour the theme.",
        "面積は件数、色はテーマを表します。",
    ),
    "sizes": ("Answers by topic", "トピック別の件数"),
    "sizes_note": (
        "The dark bar counts each answer once. The light bar adds those that have it as their second topic.",
        "濃い棒は各回答を主トピックで1回だけ数えた件数、薄い棒は副トピックとして触れた件数です。",
    ),
    "by": ("By {}", "{}別"),
    "by_note": (
        "Per cent of each column's answers. ▲ and ▼ mark a share that is significantly higher or lower "
        "than in the other columns.",
        "数字は各列の有効回答に占める割合（%）です。▲▼は、他の列より有意に高い・低いことを表します。",
    ),
    "trends": ("Trends: {}", "推移（{}）"),
    "trends_note": (
        "Share of each period's answers: the topics that changed significantly, then the largest. "
        "Each chart starts at 0.",
        "各期間の有効回答に占める割合です。有意に変化したトピック、件数の多いトピックの順に示します。縦軸は0からです。",
    ),
    "proposed": ("Possible new topics", "新しいトピックの候補"),
    "proposed_note": (
        "Found among the answers that fit no saved topic. They are not counted above.",
        "保存済みのトピックに当てはまらない回答から見つかりました。上の集計には含みません。",
    ),
    "method": ("How to read this report", "集計方法"),
    "method_note": (
        "Answers were assigned to topics automatically, by their words, so some will be misplaced. "
        "Shares are of the answers, without blank rows and non-answers. Differences are tested by "
        "Fisher's exact test, at a false discovery rate of 5% for each table.",
        "回答は含まれる語によって自動で分類しており、誤りを含むことがあります。割合の分母は、空欄と「特になし」などを除いた"
        "有効回答です。差の検定には Fisher の正確確率検定を用い、表ごとに偽発見率を5%に抑えています。",
    ),
    "nothing": ("No topics were found.", "トピックは見つかりませんでした。"),
    NO_VALUE: (NO_VALUE, "（空欄）"),
    OTHER_VALUES: (OTHER_VALUES, "（その他）"),
}
_LANGUAGES = ("en", "ja")


def wording(topics: Topics, language: str | None) -> dict[str, str]:
    """In that language, or else in the answers'. The key "language" has its code."""
    if language is None:
        texts = (f"{record.fields['title']}{record.fields['body']}" for record in topics.records)
        sample = [text for text in texts if text][:_SAMPLED]
        language = "ja" if 2 * sum(bool(_JAPANESE.search(text)) for text in sample) > len(sample) else "en"
    if language not in _LANGUAGES:
        raise InputError(f"The language must be ja or en, not {language!r:.20}.")
    return {"language": language, **{key: both[_LANGUAGES.index(language)] for key, both in _WORDS.items()}}


def segment_names(segments: list[str], words: dict[str, str]) -> list[str]:
    return [words[name] if name in (NO_VALUE, OTHER_VALUES) else name for name in segments]
