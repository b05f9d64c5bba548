"""Hard line wraps and invisible characters, which PDFs, mails and web pages leave inside words.

Text is analysed without them, and they are then put back so that every word keeps its place:

    text       確定申⏎告の医療費⏎控除
    analysed   確定申告 | の | 医療費 | 控除
    mended     確定申⏎告 | の | 医療費 | ⏎ | 控除

A line break between two words may end an item of a list as well. A search runs across it, a feature does not.
"""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import replace
from itertools import accumulate, groupby

from cluster_label.text import english
from cluster_label.text.spelling import fold_spelling
from cluster_label.text.words import LINE_WRAP, NUMERAL, Word, located, mark

# Soft hyphens, zero-width spaces and variation selectors.
_INVISIBLE = "\u00ad\u200b\u2060\ufeff\ufe00\ufe01\U000e0100-\U000e01ef"
_INVISIBLES = re.compile(f"[{_INVISIBLE}][{_INVISIBLE}]*")  # a leading class is sought much faster than +
_INSIDE_A_SENTENCE = re.compile(r"\n(?<![。\n]\n)")
_NEW_LINE = r"[ \t]{0,3}\r?\n[ \t]{0,40}"  # not a blank line, nor the full-width indent of a paragraph
_LETTER = r"[\w\u2e80-\u2fd5]"  # radicals are symbols to Unicode
_BREAKS = re.compile(
    rf"(?=[{_INVISIBLE}\r\n \t-])(?:"
    rf"[{_INVISIBLE}]+(?:(?<=\u00ad){_NEW_LINE})?"
    rf"|(?<=[a-z])(?P<hyphen>-){_NEW_LINE}(?=(?P<rest>[a-z]{{1,30}}))"
    # Two lines of one character each are a list, like 男⏎女. Between Latin words, a line break is a space.
    rf"|(?<={_LETTER})(?!(?<![^\n].){_NEW_LINE}.\r?$)(?:(?<![!-~]){_NEW_LINE}|{_NEW_LINE}(?![!-~]))(?={_LETTER}))",
    re.MULTILINE,
)
_LAST_WORD = re.compile(r"[A-Za-z]*\Z")
_LONGEST_HALF = 30

Break = tuple[int, str]  # a place in the text without breaks, and what stood there


def without_breaks(text: str, *, wraps: bool = True) -> tuple[str, list[Break]]:
    pattern = _BREAKS if wraps and "\n" in text and _INSIDE_A_SENTENCE.search(text) else _INVISIBLES
    if pattern is _INVISIBLES and (text.isascii() or not pattern.search(text)):
        return text, []
    kept, breaks, taken, length = [], [], 0, 0
    for found in pattern.finditer(text):
        start = found.start() + (found.lastgroup == "rest" and not _parts_one_word(found))
        kept.append(text[taken:start])
        length, taken = length + start - taken, found.end()
        breaks.append((length, text[start:taken]))
    return "".join([*kept, text[taken:]]), breaks


def unbroken(spelling: str) -> str:
    """A word or compound as a text spells it, without the line wraps and invisible characters inside."""
    if spelling.isalnum():  # as nearly all are
        return spelling
    lines = [line.strip() for line in without_breaks(spelling)[0].split("\n")]
    return (" " if spelling.isascii() else "").join(filter(None, lines))


def fold_name(name: str) -> str:
    """The same for every spelling of a name, however it is spaced."""
    return fold_spelling("".join(unbroken(name).split()))


def with_breaks(words: list[Word], breaks: list[Break], analyse: Callable[[str], list[Word]]) -> list[Word]:
    """Put the breaks back among the words of the text without them."""
    if not words:
        return [mark(text) for _, text in breaks]
    ends = list(accumulate([len(word.surface) for word in words]))
    mended: list[Word] = []
    taken = 0
    for number, its_breaks in groupby(breaks, lambda found: bisect_left(ends, found[0])):
        word, start = words[number], ends[number] - len(words[number].surface)
        wrap: list[Word] = []
        for place, text in reversed(list(its_breaks)):  # from the end, so that the earlier places still hold
            if place == ends[number] and "\n" in text and word.key and not wrap:
                wrap = [mark(text, LINE_WRAP)]
            else:
                word = _with_break(word, place - start, text)
        mended += words[taken:number] + (_by_lines(word, analyse) if _is_guessed(word) else [word]) + wrap
        taken = number + 1
    return mended + words[taken:]


def _with_break(word: Word, place: int, text: str) -> Word:
    parts = [
        _with_break(part, place - start, text) if start < place <= end or place == start == 0 else part
        for start, end, part in located(word.parts)
    ]
    return replace(word, surface=word.surface[:place] + text + word.surface[place:], parts=tuple(parts))


def _is_guessed(word: Word) -> bool:
    """Whether no known word spans its line break. Sudachi joins any unknown katakana: ダム⏎マリアナ."""
    if "\n" not in word.surface or not word.pos or word.lemma or word.kind == NUMERAL:
        return False
    return not any(part.lemma and "\n" in part.surface.rstrip() for part in word.parts)


def _by_lines(word: Word, analyse: Callable[[str], list[Word]]) -> list[Word]:
    first, *rest = re.split(f"({_NEW_LINE})", word.surface)
    words = analyse(first)
    for wrap, line in zip(rest[::2], rest[1::2], strict=True):
        words += [mark(wrap, LINE_WRAP), *analyse(line)]
    return words


def _parts_one_word(hyphen: re.Match[str]) -> bool:
    """infor-⏎mation loses its hyphen, and open-⏎source keeps it."""
    first_half = _LAST_WORD.findall(hyphen.string, max(hyphen.start() - _LONGEST_HALF, 0), hyphen.start())[0]
    return english.usual_class(first_half.lower() + hyphen["rest"]) is not None
