"""The fields of other people's indices that have a type to count, sort or range by."""

from cluster_label.documents.filters import BOOLEAN, DATE, KEYWORD, NUMBER, Field
from cluster_label.facets.corpus.capabilities import DATE_TYPES, KEYWORD_TYPES, NUMBER_TYPES, Capabilities

_KINDS = {NUMBER: NUMBER_TYPES, DATE: DATE_TYPES, BOOLEAN: {"boolean"}, KEYWORD: KEYWORD_TYPES}


def typed_fields(capabilities: Capabilities) -> dict[str, Field]:
    """A text field goes by its keyword sub-field. Indices that disagree on a field's kind leave it out."""
    fields = {}
    for name in capabilities:
        if capabilities.is_sub_field(name):
            continue
        keywords = [mapped.name for mapped in capabilities.sub_fields(name) if mapped.type in KEYWORD_TYPES]
        # Others, such as `section.lower`, may have changed the value.
        keywords.sort(key=lambda path: not path.endswith((".keyword", ".raw")))
        usable = (
            Field(path, kind, bool(capabilities.nested_parents(name)))
            for path in (name, *keywords)
            for kind, types in _KINDS.items()
            if capabilities.types(path) <= types and all(its.is_aggregatable for its in capabilities[path])
        )
        if field := next(usable, None):
            fields[name] = field
    return fields
