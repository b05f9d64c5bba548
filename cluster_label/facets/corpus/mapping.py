"""Which parts of a hit are its title and its body."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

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

    @property
    def fields(self) -> list[str]:
        return list(dict.fromkeys(source.partition(".")[2] for source in (*self.title, *self.content)))

    def texts(self, hits: Sequence[Mapping[str, Any]], request: Mapping[str, Any]) -> list[tuple[str, str]]:
        """Each hit's title and body. Line breaks between the pieces keep a phrase from spanning two."""
        tags = re.compile("|".join([r"</?em(?: class=\"hlt\d+\")?>", *_tags(request.get("highlight"))]))

        def read(hit: Mapping[str, Any], sources: Sequence[str]) -> str:
            pieces = []
            for source in sources:
                kind, _, name = source.partition(".")
                if kind == "_source":
                    pieces += _values(hit.get(kind), name)
                elif kind == "fields":
                    pieces += _values(hit.get(kind), name)[:1]
                else:
                    pieces += [tags.sub("", fragment) for fragment in _values(hit.get(kind), name)]
            return "\n".join(pieces)

        return [(read(hit, self.title), read(hit, self.content)) for hit in hits]


def _values(value: Any, path: str) -> list[str]:
    """The texts at a dotted path, which a source may spell as nested objects or as a name with dots."""
    if isinstance(value, list):
        return [text for item in value for text in _values(item, path)]
    if not isinstance(value, dict):
        return [] if path or value is None else [str(value)]
    return [
        text
        for name, inner in value.items()
        if path == name or path.startswith(f"{name}.")
        for text in _values(inner, path[len(name) + 1 :])
    ]


def _tags(highlight: Any) -> Iterator[str]:
    """The marks that the request asks the engine to put around matches, as patterns."""
    if isinstance(highlight, list):
        for item in highlight:
            yield from _tags(item)
    elif isinstance(highlight, dict):
        for name, value in highlight.items():
            yield from (
                map(re.escape, filter(None, _values(value, "")))
                if name in ("pre_tags", "post_tags")
                else _tags(value)
            )
