"""Which parts of a hit are its title and its body."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from cluster_label.errors import InputError, check_range

_KINDS = ("_source", "highlight", "fields")


@dataclass(frozen=True)
class FieldMapping:
    """Sources as Carrot2's plugin names them: `_source.NAME`, `highlight.NAME` or `fields.NAME`."""

    title: Sequence[str] = ()
    content: Sequence[str] = ()

    def __post_init__(self) -> None:
        check_range("The number of mapped fields", len(self.title) + len(self.content), 1, 20)
        for source in (*self.title, *self.content):
            kind, _, name = source.partition(".")
            if kind not in _KINDS or not name or re.search(r"[*,^]", name):
                raise InputError(
                    f"Cannot read the field {source!r}. Write _source.NAME, highlight.NAME or fields.NAME, "
                    "with one field's full name."
                )

    @classmethod
    def of_fields(cls, title: str | None, body: str | None) -> Self | None:
        """From the names of fields. Commas separate several, for indices that differ."""
        sources = [
            [f"_source.{name.strip()}" for name in names.split(",")] if names else []
            for names in (title, body)
        ]
        return cls(*sources) if title or body else None

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(map(field_of, (*self.title, *self.content))))

    @property
    def main_fields(self) -> list[str]:
        """Those of the body, or else of the title."""
        return list(map(field_of, self.content or self.title))

    def read(
        self, hits: Sequence[Mapping[str, Any]], request: Mapping[str, Any]
    ) -> list[dict[str, list[str]]]:
        """For each hit, the pieces of text that it has for each source."""
        tags = re.compile("|".join([r"</?em(?: class=\"hlt\d+\")?>", *_tags(request.get("highlight"))]))

        def pieces(hit: Mapping[str, Any], source: str) -> list[str]:
            kind, _, name = source.partition(".")
            values = values_at(hit.get(kind), name)
            if kind == "highlight":
                values = [tags.sub("", fragment) for fragment in values]
            elif kind == "fields":
                values = values[:1]
            return values or values_at(hit.get("_source"), name)

        return [{source: pieces(hit, source) for source in (*self.title, *self.content)} for hit in hits]


def field_of(source: str) -> str:
    return source.partition(".")[2]


def values_at(value: Any, path: str) -> list[str]:
    """The texts at a dotted path, which a source may spell as nested objects or as a name with dots.

    What is left of the path at a text names a sub-field, such as `ja` of `body.ja`, which has the same text.
    """
    if isinstance(value, list):
        return [text for item in value for text in values_at(item, path)]
    if not isinstance(value, dict):
        return [] if value is None else [str(value)]
    if path in value and not isinstance(value[path], dict):
        value = {path: value[path]}  # `fields` may list a text under both names
    return [
        text
        for name, inner in value.items()
        if path == name or path.startswith(f"{name}.")
        for text in values_at(inner, path[len(name) + 1 :])
    ]


def _tags(highlight: Any) -> Iterator[str]:
    """The marks that the request asks the engine to put around matches, as patterns."""
    if isinstance(highlight, list):
        for item in highlight:
            yield from _tags(item)
    elif isinstance(highlight, dict):
        for name, value in highlight.items():
            yield from (
                map(re.escape, filter(None, values_at(value, "")))
                if name in ("pre_tags", "post_tags")
                else _tags(value)
            )
