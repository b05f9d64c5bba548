"""Words that say nothing of a topic in any collection. They stay searchable, but are never features."""

# In Sudachi's normal forms.
JAPANESE_FORMAL_NOUNS = frozenset(
    """
    事 こと 物 もの 為 ため 時 とき 所 ところ 方 ほう 訳 筈 侭 内 うち 他 ほか 通り 際 旨 度 毎 後 前 上 下 中 間 頃
    場合 以下 以上 以外 以内 以降 以前 以後 以来 当該 前記 上記 下記 後述 前述 同様 同上 全て 多く 一部 一方
    今回 前回 次回 当時 現在 当初 今後 その後 結果 最初 最後 自身 自体 それぞれ 其々 一つ 幾つ 次 別 等 など
    御座 お願い 宜しく 皆様 皆さん
    """.split()  # noqa: SIM905
)
# These attach to any noun without making a new term.
JAPANESE_LOOSE_AFFIXES = frozenset(
    "各 同 本 当 約 両 御 達 共 ら さん 様 氏 君 ちゃん さ 付き 向け 済み".split()
)  # noqa: SIM905

_ENGLISH_GRAMMAR = """
    about above across after again against all almost along already also although always am among an and another
    any anyone anything are aren around as at away be became because become becomes been before behind being below
    best better between beyond both but by came can cannot come comes could couldn did didn do does doesn doing
    don done down during each eg either else enough etc even ever every everyone everything few for from further
    get gets getting give given gives go goes going got had hadn has hasn have haven having he her here hers herself
    him himself his how however ie if in include included includes including inside instead into is isn it its
    itself just know known least less let like likely ll made make makes making many may maybe me might more most
    much must my myself near need needs neither never next no none nor not nothing now off often on once one only
    onto or other others our ours ourselves out over own per perhaps please provide provided provides quite rather
    re really said same say says see seem seems seen several shall she should shouldn since so some someone
    something sometimes still such take takes than that the their theirs them themselves then there therefore
    these they this those though three through throughout thus to today together too toward towards two under
    unless until up upon us use used uses using various ve versus very via vs want was wasn way we well were weren
    what whatever when where whereas whether which while who whom whose why will with within without won would
    wouldn yes yet you your yours yourself yourselves
"""
_WEB_BOILERPLATE = """
    amp asp aspx browse click com contact copyright edu faq faqs find gov gt homepage href htm html http https
    inc info latest learn llc login lt ltd nbsp offer offers official org page pages pdf php quot read reserved
    site sites view visit webpage website websites welcome www
"""
ENGLISH_STOPWORDS = frozenset((_ENGLISH_GRAMMAR + _WEB_BOILERPLATE).split())
