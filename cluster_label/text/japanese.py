"""A Japanese word's classes, from what Sudachi says of it."""

import re

from cluster_label.text import words
from cluster_label.text.spelling import VARIANTS, fold, usual_ga, usual_kanji
from cluster_label.text.word_lists import listed
from cluster_label.text.words import HIRAGANA, PartOfSpeech, Word

COMMON_NOUN = ("名詞", "普通名詞", "一般", "*", "*", "*")

# Words that say nothing of a topic in any collection. They stay searchable, but are never features.
_FORMAL_NOUNS = frozenset(listed("stopwords/japanese-nouns"))
_LOOSE_AFFIXES = frozenset(listed("stopwords/japanese-affixes"))
_LOOSE_ENDINGS = {"中", "後", "前", "時", "等", "側", "内", "外", "上", "間", "済み", "向け", "以上", "以下"}
_ERAS = ("明治", "大正", "昭和", "平成", "令和")
_DATE = re.compile(rf"(?:{'|'.join(_ERAS)})?[\d元〇一二三四五六七八九十]+(?:年度?|月|日)")
_SEPARATORS = re.compile(r"[\s・=]")
_PLAIN = re.compile("[ぁ-ゖァ-カキ-グゲ-ヴー一-鿿]+")  # without ガ, ケ and ヶ
_STEM = re.compile("[一-鿿].{0,3}[ぁ-ゟ]")
_MARKS = {
    "・": words.MIDDLE_DOT,
    " ": words.SPACE,
    "-": words.HYPHEN,
    "'": words.APOSTROPHE,
    "’": words.APOSTROPHE,
}
_GRAMMAR_TAGS = {
    **dict.fromkeys(("を", "に", "と", "が"), words.BEFORE_CLAUSE_VERB),
    **dict.fromkeys(("為る", "出来る"), words.SURU),
    **dict.fromkeys(("は", "」", "』"), words.TOPIC_MARK),
    "&": words.AMPERSAND,
}
_NEGATIONS = {"ない", "無い", "ず", "まい", "なし", "無し"}
_LIGHT_VERBS = {"為る", "居る", "有る", "成る"}
_PARTS_OF_SPEECH: dict[str, PartOfSpeech] = {
    "名詞": "noun",
    "動詞": "verb",
    "形容詞": "adjective",
    "形状詞": "adjective",
    "副詞": "adverb",
}


def japanese_word(
    surface: str, normal_form: str, pos: tuple[str, ...], parts: tuple[Word, ...] = (), *, folds: bool = True
) -> Word:
    """Without `folds`, variant kanji and the ヶ of names stay as they are."""
    spelt, folded = _spellings(surface, folds)
    if not any(map(str.isalnum, spelt)):
        plain = fold(surface)
        return words.mark(surface, _MARKS.get(plain, words.PUNCTUATION), _GRAMMAR_TAGS.get(plain, ""))
    key = (folded if normal_form == surface else _spellings(normal_form, folds)[1]) or surface
    if folded == "が" != spelt:  # in an unknown name. It joins two nouns, and ends no feature.
        return Word(surface, folded, folded, words.OTHER_CONTENT, folded, tag=words.ADVERBIAL_NOUN, pos=pos)
    terms = key
    if parts:
        terms = words.terms_of(parts) or key
        key, folded = words.normal_form(parts) or key, "".join([part.folded for part in parts]) or folded
    kind = _kind(spelt, key, pos)
    return Word(
        *(surface, key, folded, kind, terms, parts),
        tag=_tag(spelt, key, kind, pos),
        awkward=kind == words.NOUN and bool(parts) and parts[-1].key in _LOOSE_ENDINGS,
        part_of_speech=_part_of_speech(key, kind, pos),
        pos=pos,
    )


def _spellings(text: str, folds: bool) -> tuple[str, str]:
    """Folded but for the ヶ of a name, and wholly. Most words need none of it, and keep their one string."""
    if _PLAIN.fullmatch(text) and VARIANTS.keys().isdisjoint(text):
        return text, text
    # Alone, a name such as ペール・ラシェーズ may be split at its dot, and must still be the same.
    spelt = _SEPARATORS.sub("", fold(text))
    return (spelt := usual_kanji(spelt), usual_ga(spelt)) if folds else (spelt, spelt)


def _kind(spelt: str, key: str, pos: tuple[str, ...]) -> str:
    match pos[:3]:
        case ("名詞", "数詞", _):
            return words.NUMERAL
        case ("名詞" | "接頭辞" | "接尾辞", _, _) if key in _FORMAL_NOUNS:
            return words.OTHER_CONTENT
        case ("接頭辞" | "接尾辞", _, _) if key in _LOOSE_AFFIXES:
            return words.OTHER_CONTENT
        case ("名詞" | "記号", _, _) if len(spelt) == 1 and "ぁ" <= spelt <= "ヿ":
            return words.OTHER_CONTENT  # a stray kana: a list mark, or okurigana in the old style
        case ("名詞", _, _) if _DATE.fullmatch(spelt):  # the dictionary has many as names
            return words.OTHER_CONTENT
        case ("名詞", _, _) if key in _ERAS:
            return words.ADVERBIAL_NOUN
        case ("名詞", "固有名詞", _):
            return words.PROPER_NOUN
        case ("名詞", "普通名詞", "副詞可能"):
            return words.ADVERBIAL_NOUN
        case ("名詞", "普通名詞", "助数詞可能") | ("接尾辞", "名詞的", "助数詞"):
            return words.COUNTER
        case ("名詞", "普通名詞", _):
            return words.NOUN
        case ("接頭辞", _, _):
            return words.ORDINAL_PREFIX if key == "第" else words.PREFIX
        case ("接尾辞", "名詞的", "一般" | "サ変可能"):
            return words.SUFFIX
        case ("形状詞", "一般", _):
            return words.NA_ADJECTIVE
        case ("形容詞", "一般", _):
            return words.ADJECTIVE
    return words.FUNCTION_WORD if HIRAGANA.search(spelt) else words.OTHER_CONTENT


def _tag(spelt: str, key: str, kind: str, pos: tuple[str, ...]) -> str:
    if kind != words.FUNCTION_WORD:
        return kind
    if pos[:2] == ("動詞", "一般") and pos[5] == "連用形-一般" and _STEM.fullmatch(spelt):
        return words.VERB_STEM
    return _GRAMMAR_TAGS.get(key, kind)


def _part_of_speech(key: str, kind: str, pos: tuple[str, ...]) -> PartOfSpeech:
    if key in _NEGATIONS:
        return "negation"
    if kind == words.NUMERAL:
        return "number"
    if kind in (words.PREFIX, words.SUFFIX, words.COUNTER):
        return "noun"
    if key in _FORMAL_NOUNS or key in _LIGHT_VERBS or pos[1] == "助動詞語幹":
        return "grammar"
    return _PARTS_OF_SPEECH.get(pos[0], "grammar")
