"""English parts of speech: a word's usual one from WordNet, then settled by its neighbours.

    text      The Bank of England reviews the updated search engines
    tags      t   B    g  m       b       t   k       b      e
    settled   t   m    g  m       h       t   q       e      e

`words.py` names the classes. A space is a word of its own, and is left out here.
"""

import re
from functools import cache
from itertools import pairwise

from cluster_label.text.word_lists import listed
from cluster_label.text.words import (
    ADVERB,
    AMPERSAND,
    BEFORE_VERB,
    DETERMINER,
    GERUND,
    HYPHEN,
    LATIN_NAME,
    LATIN_STOPWORD,
    LATIN_WORD,
    LETTER,
    MODIFIER,
    NOUN_OR_VERB,
    OF,
    PARTICIPLE,
    POSSESSIVE,
    SPACE,
    VERB,
    VERB_OR_NOUN,
)

_SECTIONS = {  # of the table, in its order
    "[adjective]": MODIFIER,
    "[adverb]": ADVERB,
    "[noun]": LATIN_WORD,
    "[noun-or-verb]": NOUN_OR_VERB,
    "[participle]": PARTICIPLE,
    "[verb]": VERB,
    "[verb-or-noun]": VERB_OR_NOUN,
}
_VERBS = (NOUN_OR_VERB, VERB_OR_NOUN, VERB)
_ENDINGS = ("ies", "ied", "es", "s", "ed", "ing", "er", "est")
_INFLECTION = re.compile(rf"(\w{{2,}}?)({'|'.join(_ENDINGS)})")

_NOUNS = LATIN_WORD + LATIN_NAME + NOUN_OR_VERB
_EITHER = NOUN_OR_VERB + VERB_OR_NOUN
_ARTICLES = DETERMINER + LETTER  # "a" is a letter
_NOMINAL = LATIN_WORD + NOUN_OR_VERB + MODIFIER + PARTICIPLE + GERUND
_CAPITALISED = (_NOMINAL + VERB_OR_NOUN).upper()


def _rule(classes: str, *, after: str = "", before: str = "") -> str:
    """A word of these classes, after a word of those and a space, before a space and that pattern."""
    return f"[{classes}]" + f"(?<=[{after}]{SPACE}.)" * bool(after) + f"(?={SPACE}{before})" * bool(before)


def _rules(*rules: tuple[str, str]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), becomes) for pattern, becomes in rules]


_NAME_RULES = _rules(
    (_rule(VERB_OR_NOUN.upper(), after=BEFORE_VERB), VERB),  # How to Run
    (f"[{_CAPITALISED}](?<=[a-zA-Z{AMPERSAND}][{SPACE}{HYPHEN}].)", LATIN_NAME),  # inside a sentence
    (
        _rule(_NOMINAL.upper(), before=f"(?:[{OF}{AMPERSAND}]{SPACE}(?:{DETERMINER}{SPACE})?)?{LATIN_NAME}"),
        LATIN_NAME,
    ),
    (_rule(LETTER.upper(), after=LATIN_NAME), LATIN_NAME),  # Mac OS X
)
_VERB_RULES = _rules(
    (_rule(_EITHER, after=BEFORE_VERB), VERB),  # to search
    (_rule(_EITHER + GERUND, before=f"[{_ARTICLES}]{SPACE}"), VERB),  # search the web
    (
        _rule(NOUN_OR_VERB, after=_NOUNS, before=f"{MODIFIER}{SPACE}[{_NOUNS}]"),
        VERB,
    ),  # it supports large files
    (_rule(VERB_OR_NOUN, after=_ARTICLES + MODIFIER + OF + POSSESSIVE), LATIN_WORD),  # a long run
    (_rule(VERB_OR_NOUN, before=OF), LATIN_WORD),
    (f"[{VERB_OR_NOUN}{VERB}{ADVERB}](?={HYPHEN}[{_NOMINAL}])", MODIFIER),  # open-source
    (f"{VERB_OR_NOUN}(?!{SPACE})", LATIN_WORD),  # disk drives.
    (_rule(GERUND, before=f"[{LATIN_NAME}{MODIFIER}]"), VERB),  # parsing XML
    (_rule(GERUND, after=_ARTICLES + MODIFIER + _NOUNS), LATIN_WORD),  # XML parsing
    (_rule(PARTICIPLE, after=_NOUNS), VERB),  # a tool called make
    (f"{PARTICIPLE}(?=[{SPACE}{HYPHEN}][{_NOUNS}{MODIFIER}])", MODIFIER),  # distributed systems
    # "of" holds a name together, and parts other nouns: Bank of England, but a set of tools.
    (f"{OF}(?!(?<={LATIN_NAME}{SPACE}.){SPACE}(?:{DETERMINER}{SPACE})?{LATIN_NAME})", LATIN_STOPWORD),
)
_OTHERWISE = str.maketrans({NOUN_OR_VERB: LATIN_WORD, VERB_OR_NOUN: VERB, PARTICIPLE: VERB, GERUND: VERB})


def tag(surface: str, plain: str, kind: str) -> str:
    """A Latin word's class, before its neighbours are known. `plain` is in lower case, without accents."""
    if kind == LETTER:
        return LETTER.upper() if surface.isupper() and plain not in ("a", "i") else LETTER
    if kind != LATIN_WORD:
        return kind
    if surface.islower():
        return usual_class(plain) or LATIN_WORD
    # A word that WordNet lacks is a name if it has a capital, and so is one like iPod or RAM.
    usual = usual_class(plain) if surface.istitle() else None
    return usual.upper() if usual else LATIN_NAME


def settled(tags: str) -> str:
    for pattern, becomes in _NAME_RULES:
        tags = pattern.sub(becomes, tags)
    tags = tags.lower()
    for pattern, becomes in _VERB_RULES:
        tags = pattern.sub(becomes, tags)
    return tags.translate(_OTHERWISE)


def usual_class(word: str) -> str | None:
    """Of a word in lower case, inflected or not. None if WordNet lacks it."""
    listed_class = _table().get
    own = listed_class(word)
    if not (word.endswith(_ENDINGS) and (inflected := _INFLECTION.fullmatch(word))):
        return own
    stem, ending = inflected.groups()
    bases = [stem + "y"] if ending in ("ies", "ied") else [stem] if ending == "s" else [stem + "e", stem]
    bases += [stem[:-1]] * (stem[-1] == stem[-2] and not ending.endswith("s"))  # running
    classes = list(filter(None, map(listed_class, bases)))
    if ending.endswith("s"):
        return own or next((found for found in classes if found in (LATIN_WORD, *_VERBS)), None)
    if ending in ("er", "est"):
        return own or (MODIFIER if MODIFIER in classes else None)
    if set(classes).isdisjoint(_VERBS):
        return own
    if ending == "ing":
        return NOUN_OR_VERB if own == LATIN_WORD else GERUND if own in (None, MODIFIER) else own
    return PARTICIPLE if own in (None, MODIFIER) else own


@cache
def _table() -> dict[str, str]:
    entries, table = listed("tables/english-words"), {}
    starts = [*map(entries.index, _SECTIONS), len(entries)]
    for its_class, (start, end) in zip(_SECTIONS.values(), pairwise(starts), strict=True):
        table.update(dict.fromkeys(entries[start + 1 : end], its_class))
    return table
