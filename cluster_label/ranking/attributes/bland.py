"""Words that suit almost any listing. Two items may share one, but that is no reason to give.

They go by spelling, since a ranking has no dictionary.
"""

from functools import cache

from cluster_label.text import fold_name
from cluster_label.text.word_lists import listed

_OF_LISTINGS = """
    店 お店 当店 店舗 店内 店頭 各店 屋 処 館 当館 館内 施設 物件 商品 品 料理 客 お客 お客様 お客さん 皆様
    近く 近い 周辺 付近 一角 先 前 中 内 口 各種 多数 普段 使い 用意 完備 営業 値段 価格 料金 注文
    人気 評判 定評 自慢 おすすめ オススメ お勧め お薦め 目当て 魅力 充実 満足 完全 一番 ほとんど 最高 最適
    良い よい いい 良く よく 多い 多く 少ない ない なく 無い すごい うれしい 嬉しい ありがたい ふさわしい
    美味しい おいしい 美味しく おいしく うまい 旨い
    restaurant spot venue location establishment facility property customer guest food offer available
    good great nice best fine excellent popular recommended many various
"""


def is_bland(spelling: str) -> bool:
    folded = fold_name(spelling)
    return folded in _words() or folded.removesuffix("s") in _words()


@cache
def _words() -> frozenset[str]:
    return frozenset(map(fold_name, [*listed("stopwords/general"), *_OF_LISTINGS.split()]))
