"""Carrot2's word and label filters: exact strings, globs over words, and regular expressions.

Patterns run on RE2, whose time is linear in the text, so none can hang the service.
"""

import re
from collections.abc import Callable, Sequence
from typing import Any

import re2
from pydantic import BaseModel, ConfigDict

from cluster_label.documents.lexicon import Lexicon, analyzer_for
from cluster_label.errors import InputError, check_range
from cluster_label.text import fold

MAX_PATTERN_CHARACTERS = 20_000
_MAX_PROGRAM_BYTES = 1 << 20
_WORD = r"(?:[^ ]+ )"
_WILDCARDS = {"*": f"{_WORD}*", "*?": f"{_WORD}*", "+": f"{_WORD}+", "+?": f"{_WORD}+", "?": _WORD}
_GLOB_TOKEN = re.compile(r""""(?P<double>[^"]+)"|'(?P<single>[^']+)'|(?P<bare>\S+)""")


class Dictionary(BaseModel):
    model_config = ConfigDict(extra="forbid")

    exact: list[str] = []
    glob: list[str] = []
    regexp: list[str] = []


Test = Callable[[str], bool]


def label_filter(dictionaries: Sequence[Dictionary]) -> Test | None:
    """Carrot2 tests a label as it shows it, "Data Mining", so entries may be written that way too."""
    if (matches := matcher(dictionaries)) is None:
        return None
    return lambda label: any(map(matches, {label, _capitalised(label)}))


def word_filter(dictionaries: Sequence[Dictionary]) -> Test | None:
    """Carrot2 tests each word in lower case, and lets no phrase begin or end with one that matches."""
    if (matches := matcher(dictionaries)) is None:
        return None
    exact = {text for dictionary in dictionaries for text in dictionary.exact}

    def is_ignored(text: str) -> bool:
        words = [word.surface for word in analyzer_for(Lexicon()).words(text) if word.surface.strip()]
        ends = {*words[:1], *words[-1:], *([] if " " in text else [text])}
        return not exact.isdisjoint({text, text.lower(), *ends}) or any(matches(end.lower()) for end in ends)

    return is_ignored


def _capitalised(label: str) -> str:
    return " ".join(word.capitalize() if word.islower() else word for word in label.split(" "))


def matcher(dictionaries: Sequence[Dictionary]) -> Test | None:
    """Whether an exact entry or a glob matches all of a text, or a regular expression any part of it."""
    exact = {text for dictionary in dictionaries for text in dictionary.exact}
    globs = [glob for dictionary in dictionaries for glob in dictionary.glob]
    regexps = [regexp for dictionary in dictionaries for regexp in dictionary.regexp]
    if not (exact or globs or regexps):
        return None
    size = sum(len(pattern) + 1 for pattern in globs + regexps)
    check_range("The number of characters in globs and regular expressions", size, 0, MAX_PATTERN_CHARACTERS)
    any_regexp = _any_of(regexps, re2.Set.SearchSet)
    any_glob = _any_of([_glob_pattern(glob) for glob in globs], re2.Set.FullMatchSet)

    def matches(text: str) -> bool:
        return bool(
            text in exact
            or (any_regexp and any_regexp.Match(text))
            or (any_glob and any_glob.Match(_spaced(text)))
        )

    return matches


def _any_of(patterns: list[str], new_set: Callable[[Any], Any]) -> Any:
    if not patterns:
        return None
    options = re2.Options()
    options.log_errors, options.never_capture, options.max_mem = False, True, _MAX_PROGRAM_BYTES
    combined = new_set(options)
    for pattern in patterns:
        try:
            combined.Add(pattern)
        except re2.error:
            raise InputError(
                f"The regular expression {pattern!r:.100} is not in RE2's syntax, "
                "which has no look-around or back-references."
            ) from None
    try:
        combined.Compile()
    except re2.error:
        raise InputError("The dictionary's patterns are too complex. Use fewer or shorter ones.") from None
    return combined


def _spaced(text: str) -> str:
    """The text's shortest words, each followed by a space, which is what a glob is matched against."""
    words = (part for word in analyzer_for(Lexicon()).words(text) for part in word.parts or (word,))
    return "".join(f"{surface} " for word in words if (surface := word.surface.strip()))


def _glob_pattern(glob: str) -> str:
    """Wildcards stand for whole words. Quotes make a word case-sensitive, and a backslash escapes."""
    tokens = list(_GLOB_TOKEN.finditer(glob))
    if all(token[0] in _WILDCARDS for token in tokens):
        raise InputError(f"The glob {glob!r:.100} needs a word besides its wildcards.")
    parts = []
    for token in tokens:
        if token[0] in _WILDCARDS:
            parts.append(_WILDCARDS[token[0]])
        elif token["bare"]:
            parts.append(f"(?i:{_literal(fold(_unescaped(token[0])))})")
        else:
            parts.append(_literal(token["double"] or token["single"]))
    return "".join(parts)


def _unescaped(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word)


def _literal(text: str) -> str:
    """Japanese has no spaces, so a word of a glob may span several of the label's words."""
    return " ?".join(map(re2.escape, re.findall(r"[A-Za-z]+|\S", text))) + " "
