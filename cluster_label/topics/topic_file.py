"""The topics file: TOML that a person can read and edit. A wrong edit is told with its line and cause."""

import json
import math
import re
import tomllib
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NoReturn

from cluster_label.errors import InputError
from cluster_label.topics.saved import MAX_LENGTH, MAX_TOPICS, MAX_WORDS, Definition, SavedTopics

FORMAT = 1
MAX_BYTES = 4 << 20
_WORDS_ON_A_LINE = 6
_WEIGHED = re.compile(r"(.*?)\s*[=＝]\s*([^=＝]*)", re.DOTALL)
_HOW_TO_EDIT = """\
# Topics, for: cluster-label cluster FILE --topics THIS_FILE
# A row joins the topic whose words in it weigh most, if together they reach its threshold.
# 各行は、含む語の重みの合計が最も大きいトピックに入ります（合計が threshold 以上のとき）。
#
# Rename  名前の変更   Change name or theme.            name や theme を書き換える。
# Merge   統合         Give two topics the same name.   name を同じにする。
# Delete  削除         Remove its [[topic]] block.      [[topic]] のまとまりを消す。
# Add     追加         Write a block like this one. A word without "=weight" weighs 1.
#                      下の形で書く。「=重み」のない語の重みは 1。
#   [[topic]]
#   name = "Wi-Fi"
#   words = ["Wi-Fi", "無線LAN", "電波=0.5"]
#   always = ["フリーWi-Fi"]   # a row with this phrase always joins   この語句があれば必ず入る
#   never = ["電波時計"]       # a row with this phrase never joins    この語句があれば入らない
"""


def write_topics(saved: SavedTopics, proposed: Sequence[Definition] = ()) -> str:
    lines = [_HOW_TO_EDIT, f"format = {FORMAT}"]
    if saved.footers:
        lines += ["", "# Sentences that are no part of an answer. 回答から除く定型文。"]
        lines.append(_array("footers", map(_quoted, saved.footers), 1))
    if saved.user_words:
        pairs = (f"[{_quoted(word)}, {_quoted(normal)}]" for word, normal in saved.user_words)
        lines += ["", "# The user dictionary. ユーザー辞書。", _array("user_words", pairs, 1)]
    for definition in saved.definitions:
        lines += _block(definition)
    for definition in proposed:
        lines += [
            *_block(definition),
            "proposed = true  # Remove this line to use it. この行を消すと使われます。",
        ]
    return "\n".join(lines) + "\n"


def _block(definition: Definition) -> list[str]:
    words = (_quoted(f"{word}={weight:g}") for word, weight in definition.words.items())
    return [
        "",
        "[[topic]]",
        f"name = {_quoted(definition.name)}",
        f"theme = {_quoted(definition.theme)}",
        *["near_copies = true"] * definition.near_copies,
        f"threshold = {definition.threshold:g}",
        f"always = [{', '.join(map(_quoted, definition.always))}]",
        f"never = [{', '.join(map(_quoted, definition.never))}]",
        _array("words", words, _WORDS_ON_A_LINE),
    ]


def _array(key: str, values: Iterable[str], on_a_line: int) -> str:
    listed = list(values)
    lines = (", ".join(listed[start : start + on_a_line]) for start in range(0, len(listed), on_a_line))
    return f"{key} = [\n" + "".join(f"  {line},\n" for line in lines) + "]"


def _quoted(text: str) -> str:
    """JSON's strings are TOML's, but for one character."""
    return json.dumps(text.encode(errors="replace").decode(), ensure_ascii=False).replace("\x7f", "\\u007f")


def load_topics(path: str | Path) -> SavedTopics:
    try:
        with Path(path).open("rb") as file:
            return read_topics(file.read(MAX_BYTES + 1), str(path))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}.") from error


def read_topics(content: bytes | str, name: str = "The topics file") -> SavedTopics:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name} is larger than a topics file may be: {MAX_BYTES >> 20} MB.")
    try:
        text = content.decode() if isinstance(content, bytes) else content
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8. Save the file as UTF-8.") from None
    return _Reader(re.sub("\r\n?", "\n", text.removeprefix("\ufeff")), name).read()


class _Reader:
    def __init__(self, text: str, name: str) -> None:
        # A Japanese keyboard indents with wide spaces, which TOML does not take for spaces.
        self._text, self._name = re.sub(r"(?m)^[ \t　]+|[ \t　]+$", "", text), name
        self._lines = self._text.split("\n")
        self._starts = [n for n, line in enumerate(self._lines) if re.match(r"\[\[\s*topic\s*]]", line)]
        self._start = 0  # of the block that is being read

    def read(self) -> SavedTopics:
        top = self._parse()
        self._check_keys(top, ("format", "footers", "user_words", "topic"))
        if top.get("format", FORMAT) != FORMAT:
            self._fail("format", f"this version reads format {FORMAT}, not {top['format']!r:.20}")
        footers, pairs, blocks = (
            self._texts(top, "footers", math.inf),
            top.get("user_words", []),
            top.get("topic"),
        )
        if not isinstance(pairs, list) or not all(map(_is_user_word, pairs)):
            self._fail("user_words", 'user_words takes pairs such as ["友人", "友達"]')
        if not isinstance(blocks, list) or not blocks or not all(isinstance(block, dict) for block in blocks):
            self._fail("[topic]", "there is no topic. Each begins with the line [[topic]]")
        if len(blocks) > MAX_TOPICS:
            self._fail("[[topic]]", f"there may be at most {MAX_TOPICS:,} topics")
        definitions, words = [], 0
        for number, block in enumerate(blocks):
            self._start = self._starts[number] if len(self._starts) == len(blocks) else 0
            definition = self._definition(block)
            words += len(definition.words) + len(definition.always) + len(definition.never)
            if words > MAX_WORDS:
                self._fail("words", f"the topics may have at most {MAX_WORDS:,} words and phrases in all")
            if not self._switch(block, "proposed"):
                definitions.append(definition)
        return SavedTopics(definitions, footers, [(word, normal) for word, normal in pairs])

    def _parse(self) -> dict[str, Any]:
        try:
            return tomllib.loads(self._text)
        except RecursionError:
            raise InputError(f"{self._name}: brackets are nested too deeply.") from None
        except ValueError as error:
            found = re.search(r" \(at (?:line (\d+), .*|end of document)\)", str(error))
            number = int(found[1]) if found and found[1] else len(self._text.rstrip().split("\n"))
            cause, line = str(error)[: found.start() if found else None], self._lines[number - 1]
            if re.search("[“”「」＂，、［］＝　\xa0]", re.sub(r'"[^"]*"|#.*', "", line)):
                advice = "Quotes, commas, brackets and spaces outside a text must be the plain ASCII ones."
            elif "overwrite" in cause:
                advice = "A topic has each key once, and begins with the line [[topic]]."
            else:
                advice = (
                    'Texts stand in "quotes", and lists in [brackets] with commas. Check the line before too.'
                )
            raise InputError(f"{self._name}, line {number}: {cause}. {advice}") from None

    def _definition(self, block: dict[str, Any]) -> Definition:
        self._check_keys(
            block, ("name", "theme", "words", "threshold", "always", "never", "near_copies", "proposed")
        )
        name, theme = self._label(block, "name"), self._label(block, "theme")
        if not name:
            self._fail("name", 'this topic needs a name, as in name = "駐車場"')
        always, never = self._texts(block, "always"), self._texts(block, "never")
        if both := set(always) & set(never):
            self._fail("never", f'"{min(both)}" is in both always and never')
        words = self._words(block)
        if not words and not always:
            self._fail("words", f'"{name}" has neither words nor always, so no row could join it')
        threshold = self._number(block.get("threshold", 0), "threshold", "the threshold")
        if threshold < 0:
            self._fail("threshold", "the threshold cannot be negative")
        if not always and threshold > sum(max(weight, 0) for weight in words.values()) + 1e-6:
            self._fail("threshold", f'all the words of "{name}" together weigh less than its threshold')
        return Definition(name, theme, words, threshold, always, never, self._switch(block, "near_copies"))

    def _words(self, block: dict[str, Any]) -> dict[str, float]:
        if isinstance(block.get("words"), dict):
            block = {"words": [f"{word}={weight}" for word, weight in block["words"].items()]}
        words: dict[str, float] = {}
        for entry in self._texts(block, "words"):
            word, weight = found.groups() if (found := _WEIGHED.fullmatch(entry)) else (entry, 1)
            if (re.search("[,，、]", word) and not re.search(r"\d,\d", word)) or not re.search(r"\w", word):
                self._fail(entry, f'"{entry}" is not one word. Write each in its own quotes: "バス", "電車"')
            words[word] = max(
                self._number(weight, entry, f'the weight of "{word}"'), words.get(word, -math.inf)
            )
        return words

    def _number(self, value: Any, near: str, what: str) -> float:
        try:
            if not isinstance(value, bool) and abs(number := float(value)) <= 1_000:
                return number
        except (TypeError, ValueError, OverflowError):
            pass
        self._fail(near, f"{what} must be a number up to 1000, such as 0.5, not {value!r:.40}")

    def _label(self, block: dict[str, Any], key: str) -> str:
        if not isinstance(value := block.get(key, ""), str) or len(value) > MAX_LENGTH:
            self._fail(key, f"{key} must be a text in quotes, of at most {MAX_LENGTH} characters")
        return " ".join(value.split())

    def _texts(self, block: dict[str, Any], key: str, longest: float = MAX_LENGTH) -> list[str]:
        values = [block[key]] if isinstance(block.get(key), str) else block.get(key, [])
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            self._fail(key, f'{key} must be a list of texts in quotes, as in {key} = ["バス", "電車"]')
        for value in values:
            if not re.search(r"\w", value) or len(value) > longest:
                self._fail(key, f'"{value:.40}" in {key} has no letters, or more than {MAX_LENGTH}')
        return [value.strip() for value in values]

    def _switch(self, block: dict[str, Any], key: str) -> bool:
        if not isinstance(value := block.get(key, False), bool):
            self._fail(key, f"{key} must be true or false")
        return value

    def _check_keys(self, table: dict[str, Any], known: Sequence[str]) -> None:
        for key in table:
            if key not in known:
                close = get_close_matches(key.lower(), known, 1)
                advice = f"Did you mean {close[0]}?" if close else f"Here stand only {', '.join(known)}"
                self._fail(key, f'there is no key "{key:.40}". {advice}')

    def _fail(self, near: str, cause: str) -> NoReturn:
        """Blame the block's line that sets the key `near`, or else holds that text, or else its first."""
        end = next((start for start in self._starts if start > self._start > 0), len(self._lines))
        lines = [(n, self._lines[n]) for n in range(self._start, end) if not self._lines[n].startswith("#")]
        sets = (n for n, line in lines if re.match(rf"{re.escape(near)}\s*=", line))
        number = next(sets, next((n for n, line in lines if near in line), self._start))
        raise InputError(f"{self._name}, line {number + 1}: {cause}{'' if cause.endswith('?') else '.'}")


def _is_user_word(pair: Any) -> bool:
    return (
        isinstance(pair, list)
        and len(pair) == 2
        and all(
            isinstance(w, str) and w.strip() and len(w) <= 255 and w.replace("　", "").isprintable()
            for w in pair
        )
    )
