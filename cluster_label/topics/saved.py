"""Topics as they are kept: names, themes and weighted words, which a person may edit."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from cluster_label.errors import InputError, NotFoundError

MAX_TOPICS, MAX_WORDS, MAX_LENGTH = 1_000, 50_000, 200


@dataclass(frozen=True)
class Definition:
    """A text joins the definition whose words in it weigh most. Those of one name are one topic."""

    name: str
    theme: str = ""
    """Empty for a topic that is its own theme."""
    words: Mapping[str, float] = field(default_factory=dict)
    threshold: float = 0.0
    """What a text's words must weigh together."""
    always: Sequence[str] = ()
    never: Sequence[str] = ()
    near_copies: bool = False


@dataclass(frozen=True)
class SavedTopics:
    """Each edit returns new topics."""

    definitions: Sequence[Definition]
    footers: Sequence[str] = ()
    """Sentences that are no part of an answer."""
    user_words: Sequence[tuple[str, str]] = ()
    """The user dictionary: spellings and their normal forms."""

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(definition.name for definition in self.definitions))

    def renamed(self, name: str, new_name: str) -> Self:
        """If a topic has the new name already, the two are merged."""
        new_name = " ".join(new_name.split())
        if not 0 < len(new_name) <= MAX_LENGTH:
            raise InputError(f"A topic's name must have from 1 to {MAX_LENGTH} characters.")
        theme = self._first(name).theme
        if new_name in self.names:
            theme = self._first(new_name).theme
        elif theme == name and sum(d.theme == theme and d.name != name for d in self.definitions) == 0:
            theme = new_name  # a topic that is its own theme stays so
        edited = [replace(d, name=new_name, theme=theme) if d.name == name else d for d in self.definitions]
        return replace(self, definitions=edited)

    def merged(self, name: str, into: str) -> Self:
        return self.renamed(name, self._first(into).name)

    def in_theme(self, name: str, theme: str) -> Self:
        self._first(name)
        edited = [
            replace(d, theme=" ".join(theme.split())) if d.name == name else d for d in self.definitions
        ]
        return replace(self, definitions=edited)

    def without(self, name: str) -> Self:
        self._first(name)
        return replace(self, definitions=[d for d in self.definitions if d.name != name])

    def added(self, definition: Definition) -> Self:
        return replace(self, definitions=[*self.definitions, definition])

    def _first(self, name: str) -> Definition:
        for definition in self.definitions:
            if definition.name == name:
                return definition
        raise NotFoundError(f"There is no topic named {name!r:.60}.")
