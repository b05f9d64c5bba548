"""The phrases of a text that could name a topic.

Each word gets a letter, and patterns read the letters:

    駅前  の  駐車場  が  とても  少なく  て  困る
     N    o     N     g     r       P     t    P

gives the names 駅前, 駐車場 and 駅前の駐車場, and the statements 駐車場が少ない and 駅前の駐車場が少ない.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from cluster_label.text import Word, words
from cluster_label.topics.roles import Role, listed, role_of

_NAME = r"x?N(?:[xNsj]{0,4}[Ns])?"
_NAMES = re.compile(rf"(?<![dxNsj])({_NAME})(?![xNsSj])(?=(?:o({_NAME})(?![xNsSj]))?)")
_STATEMENTS = re.compile(
    rf"(?<![dxNsj])(?=(?P<owner>{_NAME}o)?(?P<subject>{_NAME})"
    # A subject may stand some way from its predicate: 来客数は前年より減っている.
    r"(?:(?P<particle>g)(?:[-r,Ndxsjoit_]{0,10}?[-r,it_])??|(?P<case>[hi]g?)[r,]{0,3})"
    r"(?P<lead>N(?=P))?(?P<predicate>[PB]|N(?=[St.]|$))(?P<tail>[SBt]*))"
)
_PARTICLES = {"が": "g", "は": "g", "も": "g", "を": "h", "に": "i", "で": "i", "へ": "i", "の": "o"}
_BARE_PREDICATES = {"有る", "無い", "欲しい", "成る", "出来る"}
_WISHES = {"欲しい", "下さる", "たい"}
# What follows a predicate and changes what it says. The label ends with the last of these.
_TELLING = {
    *_WISHES,
    "ない",
    "無い",
    "ず",
    "居る",
    "おる",
    "難い",
    "辛い",
    "にくい",
    "づらい",
    "易い",
    "やすい",
    "過ぎる",
}
_TELLING |= {"れる", "られる", "成る", "出来る"}
ENGLISH_PARTICLES = {"up", "out", "off", "back"}
_ENGLISH_BREAKS = {"and", "but", "or", "so", "i", "that", "when", "if", "how", "what", "why"}
_LONGEST_ENGLISH, _MOST_ENGLISH_WORDS = 6, 3


class Phrase(NamedTuple):
    keys: tuple[str, ...]  # of its names and predicate
    mood: str  # empty for a name. Phrases with the same keys and mood say the same.
    text: str
    query: tuple[str, ...]  # what its AND query looks for


class Phrases:
    def __init__(self) -> None:
        self._letters: dict[int, str] = {}  # by the identity of a word, which the corpus keeps alive

    def of(self, text: Sequence[Word]) -> list[Phrase]:
        known = self._letters
        letters = "".join([known.get(id(word)) or known.setdefault(id(word), _letter(word)) for word in text])
        if any(word.pos and word.key for word in text):
            letters = _as_japanese(letters)
            return [*_names(text, letters), *_statements(text, letters)] or list(_remarks(text, letters))
        return list(_english(text, letters.replace("E", "N")))


def query_of(label: Sequence[Word]) -> list[str]:
    """What the AND query for a label looks for: 駐車場 and 少ない for 駐車場が少ない."""
    letters = "".join(map(_letter, label))
    letters = (
        _as_japanese(letters) if any(word.pos and word.key for word in label) else letters.replace("E", "N")
    )
    parts = [_spelt(label[slice(*found.span())]) for found in re.finditer(r"[dxNs]*N[xNsj]*|P", letters)]
    return parts or [_spelt(label)]


def _as_japanese(letters: str) -> str:
    """Among Japanese, Wi-Fi and Apple Pay are one name each, held together by j."""
    return re.sub("(?<=E)_(?=E)", "j", letters).replace("E", "N")


def _letter(word: Word) -> str:
    """N noun, x prefix, s suffix, d number, P predicate, B ある and the like, S する, t auxiliary,
    g, h, i and o particles, r adverb, E and w Latin words with and without meaning, _ space, a comma,
    a full stop for what ends a clause, and - for the rest."""
    role, (tag, subtag) = role_of(word), (word.pos or ("", ""))[:2]
    if not word.key:
        if word.kind in (words.SPACE, words.HYPHEN, words.APOSTROPHE):
            return "_"
        return "," if word.surface in "、，," else "."
    if word.key.isascii() and not word.is_users:
        return "E" if role == Role.NOUN else "d" if word.kind == words.NUMERAL else "w"
    if tag == "助詞":
        is_te = subtag == "接続助詞" and word.surface in "てで"
        if subtag == "接続助詞" and not is_te:
            return "."
        return "t" if is_te else _PARTICLES.get(word.key, "-")
    if word.key == "為る":
        return "S"
    if tag != "助動詞" and word.key in _BARE_PREDICATES:
        return "B"
    if (
        tag == "助動詞"
        or word.key in _TELLING
        or (tag == "動詞" and subtag == "非自立可能" and role == Role.NONE)
    ):
        return "t"
    if role == Role.AFFIX:
        return "x" if word.kind == words.PREFIX else "s"
    if word.kind == words.NUMERAL:
        return "d"
    if tag == "副詞":
        return "r"
    return {Role.NOUN: "N", Role.PREDICATE: "P"}.get(role, "-")


def _spelt(text: Sequence[Word]) -> str:
    return "".join([word.surface for word in text])


def _key(text: Sequence[Word]) -> str:
    return "".join([word.key for word in text])


def _names(text: Sequence[Word], letters: str) -> Iterator[Phrase]:
    surfaces, keys = [word.surface for word in text], [word.key for word in text]

    def name(start: int, end: int) -> Phrase:
        spelt = "".join(surfaces[start:end])
        return Phrase(("".join(keys[start:end]),), "", spelt, (spelt,))

    more, less = listed("more"), listed("less")
    for found in _NAMES.finditer(letters):
        start, end = found.span(1)
        yield (whole := name(start, end))
        if found[2]:
            yield _joined(whole, "の", name(*found.span(2)), mood="")
        # 物価上昇 and 物価の上昇 say what 物価が上昇 does.
        subject_end, last = (end, found.start(2)) if found[2] == "N" else (end - 1, end - 1)
        if subject_end > start and (keys[last] in more or keys[last] in less):
            yield _joined(name(start, subject_end), "が", name(last, last + 1), mood="fact")
        # 保育園 may name a topic in which all say 認可保育園 or 保育園不足.
        for cut in range(start + 1, end):
            if letters[cut] not in "sj" and letters[cut - 1] not in "xj":
                yield name(start, cut)
                yield name(cut, end)


def _joined(first: Phrase, particle: str, second: Phrase, mood: str) -> Phrase:
    return Phrase(
        first.keys + second.keys, mood, first.text + particle + second.text, first.query + second.query
    )


def _statements(text: Sequence[Word], letters: str) -> Iterator[Phrase]:
    for found in _STATEMENTS.finditer(letters):
        subject, tail = text[slice(*found.span("subject"))], text[slice(*found.span("tail"))]
        predicate, particle = (
            text[found.start("predicate")],
            _spelt(text[slice(*found.span("particle" if found["particle"] else "case"))]),
        )
        is_noun = found["predicate"] == "N"
        if is_noun and not "".join(predicate.pos[2:3]).startswith(("サ変", "形状詞")):
            continue  # only nouns such as 不足 and 不便 state something
        if predicate.key == "成る" or (particle == "で" and found["predicate"] == "B"):
            continue
        if found["lead"] and predicate.key not in ("良い", "悪い"):
            continue  # 気持ちよい is one predicate
        mood = _mood(predicate, tail)
        names = (
            [text[found.start("owner") : found.end("owner") - 1], subject] if found["owner"] else [subject]
        )
        if particle == "も" or (particle == "は" and mood.startswith("fact")):
            particle = "を" if mood.startswith("wish") and found["predicate"] != "B" else "が"
        spellings, ending = list(map(_spelt, names)), _ending(predicate, tail)
        if found["lead"]:
            ending = text[found.start("lead")].surface + ending
        sought = spellings if predicate.key == "有る" else [*spellings, predicate.lemma or predicate.surface]
        yield Phrase(
            (*map(_key, names), predicate.key), mood, "の".join(spellings) + particle + ending, tuple(sought)
        )


def _remarks(text: Sequence[Word], letters: str) -> Iterator[Phrase]:
    """Of an answer without a noun, such as 楽しかったです."""
    for found in re.finditer("(?:P|N(?=S))([SBt]*)", letters):
        predicate, tail = text[found.start()], text[slice(*found.span(1))]
        query = (predicate.lemma or predicate.surface,)
        yield Phrase((predicate.key,), _mood(predicate, tail), _ending(predicate, tail), query)


def _mood(predicate: Word, tail: Sequence[Word]) -> str:
    is_wish = any(word.key in _WISHES for word in (predicate, *tail))
    negations = sum(word.part_of_speech == "negation" for word in tail)
    return ("wish" if is_wish else "fact") + "-not" * (negations % 2)


def _ending(predicate: Word, tail: Sequence[Word]) -> str:
    """The predicate as a heading would end: 少ない for 少なくて, 増えている for 増えており."""
    telling = [place for place, word in enumerate(tail) if word.key in _TELLING]
    if not telling:
        return predicate.lemma or predicate.surface
    *before, last = predicate, *tail[: telling[-1] + 1]
    if last.key == "下さる" or last.surface == "ん":
        return _spelt([*before, last])
    if last.key == "ず":
        return re.sub("せ$", "し", _spelt(before)).replace("おら", "い") + "ない"
    return _spelt(before) + ("いる" if last.key in ("おる", "居る") else last.lemma or last.surface)


def _english(text: Sequence[Word], letters: str) -> Iterator[Phrase]:
    """Up to three words that carry meaning, with the grammar between them: card hasn't arrived."""
    places = [place for place, letter in enumerate(letters) if letter != "_"]
    for at, start in enumerate(places):
        if letters[start] != "N":
            continue
        following = places[at : at + _LONGEST_ENGLISH + 1]
        sought: list[Word] = []
        mood = ""
        for place, after in zip_longest(following[:_LONGEST_ENGLISH], following[1:]):
            word = text[place]
            if letters[place] not in "Nw" or word.key in _ENGLISH_BREAKS:
                break
            is_particle = word.key in ENGLISH_PARTICLES and letters[place - 2 : place] == "N_"
            if word.part_of_speech == "negation" or word.key == "t":
                mood = "fact-not"
            elif letters[place] == "w" and not is_particle:
                mood = mood or "fact"
            else:
                sought.append(word)
                if letters[place] == "N" and word.part_of_speech == "verb":
                    mood = mood or "fact"
                if after is None or text[after].key not in ENGLISH_PARTICLES:  # "top" is half of "top up"
                    is_bare = len(sought) == 1 and (word.awkward or word.part_of_speech != "noun")
                    spelt = _in_lower_case(text[start : place + 1], start)
                    keys, query = tuple(w.key for w in sought), tuple(w.surface for w in sought)
                    yield Phrase(keys, "fact" if is_bare else mood, spelt, query)
                if len(sought) == _MOST_ENGLISH_WORDS:
                    break


def _in_lower_case(phrase: Sequence[Word], start: int) -> str:
    """A capital that only opens the text goes."""
    spelt = _spelt(phrase)
    return spelt[0].lower() + spelt[1:] if start == 0 and spelt[1:].islower() else spelt
