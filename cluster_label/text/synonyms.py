"""A word list's equivalents, which all take the key of one of them.

The pairs 友人,友達 and 親友,友人 make one group. It goes by keys, so ともだち belongs to it as well.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

from cluster_label.text.dictionary import UserWord
from cluster_label.text.words import FUNCTION_WORD, LATIN_GRAMMAR, OTHER_CONTENT, Word, normal_form, terms_of


class Synonyms:
    def __init__(self, user_words: Sequence[UserWord], usual_words: Callable[[str], list[Word]]) -> None:
        self._groups: dict[str, list[str]] = {}  # by each member's key. The first stands for all.
        self._terms: dict[str, str] = {}
        for spelling, normal in user_words:
            if spelling != normal:
                kept, added = (self._group(usual_words(text)) for text in (normal, spelling))
                if kept is not added and kept[0] and added[0]:
                    kept += added
                    self._groups.update(dict.fromkeys(added, kept))
        self._groups = {key: group for key, group in self._groups.items() if len(group) > 1}

    def __bool__(self) -> bool:
        return bool(self._groups)

    def equivalents(self, key: str) -> list[str]:
        """The keys that the words of its group would have without the list."""
        return self._groups.get(key, [])

    def applied(self, word: Word) -> Word:
        if word.key in self._groups and word.kind not in LATIN_GRAMMAR:  # "it" is no synonym of IT
            key = self._groups[word.key][0]
            # A verb is in no span otherwise, and so 購入 would not find 買った.
            tag = OTHER_CONTENT if word.kind == FUNCTION_WORD else word.tag
            return replace(word, key=key, terms=self._terms[key], tag=tag, is_users=True, is_synonym=True)
        if any(part.key in self._groups for part in word.parts):
            parts = tuple(map(self.applied, word.parts))
            return replace(word, key=normal_form(parts), terms=terms_of(parts), parts=parts)
        return word

    def _group(self, words: list[Word]) -> list[str]:
        key = normal_form(words)
        self._terms.setdefault(key, terms_of(words))
        return self._groups.setdefault(key, [key])
